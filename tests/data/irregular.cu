// Five irregular kernels, as they are first written. With the argument "fixed", two of them follow Lanescope's advice.
// The inputs are generated. A second argument scales them.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <vector>

__global__ void bfs_level(const int* starts, const int* edges, int* depth, int level, int vertices) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= vertices || depth[vertex] != level) return;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
    const int next = edges[edge];
    if (depth[next] < 0) depth[next] = level + 1;
  }
}

struct Sphere {
  float3 centre;
  float radius;
  int material;
};
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 along(float3 from, float3 way, float t) {
  return {from.x + t * way.x, from.y + t * way.y, from.z + t * way.z};
}
__device__ float noise(unsigned& state) { return ((state = state * 1664525 + 1013904223) >> 8) / 8388608.0f - 1; }

__global__ void trace_rays(const Sphere* spheres, int count, float* image, int side) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = pixel * 9781;
  float3 from{0, 0, 0}, way{pixel % side / float(side) - 0.5f, pixel / side / float(side) - 0.5f, 1};
  float light = 1;
  for (int bounce = 0; bounce < 12; ++bounce) {
    way = along({0, 0, 0}, way, rsqrtf(dot(way, way)));
    float nearest = 1e9f;
    int hit = -1;
    for (int i = 0; i < count; ++i) {
      const float3 to = along(spheres[i].centre, from, -1);
      const float b = dot(to, way), gap = b * b - dot(to, to) + spheres[i].radius * spheres[i].radius;
      if (gap > 0) {
        const float t = b - sqrtf(gap);
        if (t > 0.001f && t < nearest) nearest = t, hit = i;
      }
    }
    if (hit < 0) break;
    from = along(from, way, nearest);
    const float3 normal = along({0, 0, 0}, along(from, spheres[hit].centre, -1), 1 / spheres[hit].radius);
    if (spheres[hit].material == 0) {
      way = along(way, normal, -2 * dot(way, normal));
    } else {
      way = along(normal, {noise(state), noise(state), noise(state)}, 0.9f);
      light *= 0.7f;
    }
  }
  image[pixel] = light;
}

__global__ void hash_insert(const unsigned* keys, unsigned* table, unsigned mask, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const unsigned key = keys[i];
  for (unsigned slot = key * 2654435761u & mask;; slot = (slot + 1) & mask) {
    const unsigned found = atomicCAS(table + slot, 0, key);
    if (found == 0 || found == key) break;
  }
}

__global__ void sort_segments(const int* starts, const int* order, int* values, int segments) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= segments) return;
  const int first = starts[order[i]], end = starts[order[i] + 1];
  for (int next = first + 1; next < end; ++next) {
    const int value = values[next];
    int place = next;
    for (; place > first && values[place - 1] > value; --place) values[place] = values[place - 1];
    values[place] = value;
  }
}

__global__ void neighbour_forces(const float2* at, const int* cell_starts, const int* members, const int* order,
                                 float* force, int cells) {
  const int i = order[blockIdx.x * blockDim.x + threadIdx.x];
  const float2 own = at[i];
  float sum = 0;
  for (int y = max(int(own.y) - 1, 0); y <= min(int(own.y) + 1, cells - 1); ++y) {
    for (int x = max(int(own.x) - 1, 0); x <= min(int(own.x) + 1, cells - 1); ++x) {
      for (int k = cell_starts[y * cells + x]; k < cell_starts[y * cells + x + 1]; ++k) {
        const float2 other = at[members[k]];
        const float square = (other.x - own.x) * (other.x - own.x) + (other.y - own.y) * (other.y - own.y);
        if (square < 1 && square > 0) sum += __expf(-square) * rsqrtf(square);
      }
    }
  }
  force[i] = sum;
}

template <typename T>
T* upload(const std::vector<T>& values) {
  T* copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

template <typename Launch>
void timed(const char* name, Launch launch) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  launch();
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, end);
  std::printf("%s: %.3f ms\n", name, milliseconds);
}

int main(int argc, char** argv) {
  const bool fixed = argc > 1 && std::string(argv[1]) == "fixed";
  const int side = argc > 2 ? std::atoi(argv[2]) : 128, n = side * side, blocks = n / 128, cells = side / 3;
  std::mt19937 random(1);
  const auto uniform = [&] { return (random() >> 8) / 16777216.0f; };
  std::vector<int> starts{0}, edges, depth(n, -1), order(n);
  for (int i = 0; i < n; ++i) starts.push_back(starts.back() + std::min(64, int(2 / (uniform() + 0.001f))));
  for (int i = 0; i < starts.back(); ++i) edges.push_back(random() % n);
  depth[0] = 0;
  int *on_starts = upload(starts), *on_edges = upload(edges), *on_depth = upload(depth);
  timed("bfs_level", [&] {
    for (int level = 0; level < 10; ++level) bfs_level<<<blocks, 128>>>(on_starts, on_edges, on_depth, level, n);
  });

  std::vector<Sphere> spheres;
  for (int i = 0; i < 40; ++i) spheres.push_back({{uniform() * 6 - 3, uniform() * 6 - 3, 4 + uniform() * 4}, 0.6f, i % 2});
  Sphere* on_spheres = upload(spheres);
  float* on_image = upload(std::vector<float>(n));
  timed("trace_rays", [&] { trace_rays<<<blocks, 128>>>(on_spheres, 40, on_image, side); });

  std::vector<unsigned> keys(n * 7 / 8);
  for (unsigned& key : keys) key = random() | 1u << 31;
  unsigned *on_keys = upload(keys), *on_table = upload(std::vector<unsigned>(n));
  timed("hash_insert", [&] { hash_insert<<<blocks, 128>>>(on_keys, on_table, n - 1, keys.size()); });

  const auto sort_order_by = [&](auto key) {
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return key(a) < key(b); });
  };
  std::iota(order.begin(), order.end(), 0);
  int* on_plain_order = upload(order);
  sort_order_by([&](int i) { return starts[i] - starts[i + 1]; });
  int* on_order = fixed ? upload(order) : on_plain_order;  // segments of one length to a warp
  timed("sort_segments", [&] { sort_segments<<<blocks, 128>>>(on_starts, on_order, on_edges, n); });

  std::vector<float2> at(n);
  std::vector<int> cell_starts(cells * cells + 1);
  const auto cell_of = [&](int i) { return int(at[i].y) * cells + int(at[i].x); };
  for (int i = 0; i < n; ++i) {
    at[i] = {std::pow(uniform(), 1.5f) * (cells - 0.01f), std::pow(uniform(), 1.5f) * (cells - 0.01f)};
    ++cell_starts[cell_of(i) + 1];
  }
  std::partial_sum(cell_starts.begin(), cell_starts.end(), cell_starts.begin());
  sort_order_by(cell_of);
  float2* on_at = upload(at);
  int *on_cells = upload(cell_starts), *on_members = upload(order);
  on_order = fixed ? on_members : on_plain_order;  // particles of one cell to a warp
  timed("neighbour_forces", [&] { neighbour_forces<<<blocks, 128>>>(on_at, on_cells, on_members, on_order, on_image, cells); });
  return cudaDeviceSynchronize() != cudaSuccess;
}
