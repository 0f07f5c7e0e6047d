// Bouncing particles: small structs passed by value, which a compiler must take
// apart to keep in registers. `scripts/demo` compiles this by default.

#include <stdio.h>

typedef struct {
  int x, y;
} Vec;

typedef struct {
  Vec position, velocity;
  unsigned bounces;
} Particle;

enum { PARTICLES = 64, STEPS = 100000, WALL = 1000 };

static Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y}; }

static Particle step(Particle p) {
  Vec next = add(p.position, p.velocity);
  if (next.x < 0 || next.x > WALL) {
    p.velocity.x = -p.velocity.x;
    p.bounces++;
  }
  if (next.y < 0 || next.y > WALL) {
    p.velocity.y = -p.velocity.y;
    p.bounces++;
  }
  p.position = add(p.position, p.velocity);
  return p;
}

int main(void) {
  Particle swarm[PARTICLES];
  for (int i = 0; i < PARTICLES; i++)
    swarm[i] = (Particle){{i * 13, i * 7}, {i % 9 + 1, i % 5 + 1}, 0};

  unsigned bounces = 0;
  unsigned distance = 0; // Computed round the loop, and never used.
  for (int i = 0; i < PARTICLES; i++) {
    Particle p = swarm[i];
    for (int t = 0; t < STEPS; t++) {
      p = step(p);
      distance = distance * 3 + (unsigned)p.position.x;
    }
    bounces += p.bounces;
  }
  printf("%u bounces\n", bounces);
  return 0;
}
