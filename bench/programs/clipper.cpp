// Combines two layers of star-shaped polygons in four ways, then offsets and
// cleans one result.
#include "clipper.hpp"
#include "driver.h"
#include <cmath>
#include <cstdio>

using namespace ClipperLib;

static Paths stars(int count) {
  Paths layer(count);
  for (Path &star : layer) {
    int x = random_below(100000), y = random_below(100000),
        corners = 12 + random_below(40);
    for (int i = 0; i < corners; i++) {
      double radius = 3000 + random_below(2500), angle = 2 * M_PI * i / corners;
      star.emplace_back(x + cInt(radius * std::cos(angle)),
                        y + cInt(radius * std::sin(angle)));
    }
  }
  return layer;
}

static void print(const Paths &paths) {
  uint32_t sum = 0;
  for (const Path &path : paths)
    sum = checksum(sum, path.data(), path.size() * sizeof(IntPoint));
  printf("%zu %08x\n", paths.size(), sum);
}

int main() {
  Clipper clipper;
  clipper.AddPaths(stars(100), ptSubject, true);
  clipper.AddPaths(stars(100), ptClip, true);
  Paths result;
  for (ClipType operation : {ctXor, ctUnion, ctDifference, ctIntersection}) {
    clipper.Execute(operation, result, pftNonZero);
    print(result);
  }
  ClipperOffset offset(2, 10);
  offset.AddPaths(result, jtRound, etClosedPolygon);
  offset.Execute(result, 300);
  CleanPolygons(result, 5);
  print(result);
}
