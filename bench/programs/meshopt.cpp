// Reorders, clusters, simplifies and encodes the triangles of a hilly terrain.
#include "driver.h"
#include "meshoptimizer.h"
#include <array>
#include <cstdio>
#include <vector>

template <class T>
static void print(const std::vector<T> &items, size_t count) {
  printf("%zu %08x\n", count, checksum(0, items.data(), count * sizeof(T)));
}

int main() {
  const unsigned side = 90, count = side * side, stride = 3 * sizeof(float);
  std::vector<std::array<float, 3>> points;
  std::vector<unsigned> mesh;
  for (unsigned i = 0; i < count; i++) {
    int x = i % side, y = i / side,
        hill = (x % 30 - 15) * (x % 30 - 15) + y % 44 * (44 - y % 44);
    points.push_back({float(x), float(y), (hill + random_below(8)) / 64.f});
    if (x && y)
      mesh.insert(mesh.end(),
                  {i, i - 1, i - side, i - 1, i - side - 1, i - side});
  }
  unsigned *corners = mesh.data();
  float *positions = points[0].data();
  const size_t size = mesh.size();
  meshopt_optimizeVertexCache(corners, corners, size, count);
  meshopt_optimizeOverdraw(corners, corners, size, positions, count, stride,
                           1.05f);
  meshopt_optimizeVertexFetch(positions, corners, size, positions, count,
                              stride);

  std::vector<meshopt_Meshlet> meshlets(
      meshopt_buildMeshletsBound(size, 64, 124));
  std::vector<unsigned> spare(size);
  std::vector<unsigned char> bytes(8 * size);
  print(meshlets, meshopt_buildMeshlets(meshlets.data(), spare.data(),
                                        bytes.data(), corners, size, positions,
                                        count, stride, 64, 124, 0.25f));
  print(spare, meshopt_simplify(spare.data(), corners, size, positions, count,
                                stride, size / 10, 1));

  size_t used =
      meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), corners, size);
  print(bytes, used);
  if (meshopt_decodeIndexBuffer(spare.data(), size, sizeof(unsigned),
                                bytes.data(), used))
    return 1;
  used = meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), positions,
                                    count, stride);
  print(bytes, used);
  return meshopt_decodeVertexBuffer(positions, count, stride, bytes.data(),
                                    used);
}
