// Long kernels of different habits. It prints the name, the milliseconds and a checksum of each, or only of the one
// that the argument names.
#include <cstdio>
#include <cstring>
#include <vector>

#define KERNEL extern "C" __global__ void

constexpr unsigned table_size = 1 << 26;

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned mix(unsigned v) {
  v = (v ^ v >> 16) * 0x7feb352d;
  v = (v ^ v >> 15) * 0x846ca68b;
  return v ^ v >> 16;
}
__device__ float uniform(unsigned& state) { return ((state = mix(state + 1)) >> 8) * 0x1p-24F; }

// A tight loop of uneven length.
KERNEL escape(unsigned* out, const unsigned* /*table*/, int rounds) {
  const float cx = thread() % 1024 / 400.F - 2;
  const float cy = thread() / 1024 / 400.F - 1.28F;
  float x = 0;
  float y = 0;
  int n = 0;
  for (; n < rounds && x * x + y * y < 4; ++n) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[thread()] = n;
}

// Random branches and gathers.
KERNEL transport(unsigned* out, const unsigned* table, int rounds) {
  unsigned state = thread();
  float depth = 0;
  for (int particle = 0; particle < rounds; ++particle) {
    for (float cosine = 1;;) {
      depth -= cosine * logf(uniform(state) + 1e-7F) * (1 + table[state & 0xfffff] % 3);
      const float event = uniform(state);
      if (event < .02F) break;
      cosine = event < .6F   ? 2 * uniform(state) - 1
               : event < .8F ? sqrtf(uniform(state)) * cosf(depth)
                             : expf(-uniform(state)) / (1 + depth * depth);
    }
  }
  out[thread()] = __float_as_uint(depth);
}

// Bound by the latency of memory.
KERNEL gather(unsigned* out, const unsigned* table, int rounds) {
  unsigned sum = 0;
  unsigned at = mix(thread());
  for (int n = mix(thread()) % rounds; n > 0; --n) sum += at = table[(at + n + thread()) % table_size];
  out[thread()] = sum;
}

// Bound by bandwidth.
KERNEL stream(unsigned* out, const unsigned* table, int rounds) {
  unsigned sum = 0;
  for (int round = 0; round < rounds; ++round) {
    for (unsigned i = thread(); i < table_size; i += gridDim.x * blockDim.x) sum += table[i] ^ round;
  }
  out[thread()] = sum;
}

// Shared memory and barriers.
KERNEL tiles(unsigned* out, const unsigned* table, int rounds) {
  __shared__ float a[16][16];
  __shared__ float b[16][16];
  const int x = threadIdx.x % 16;
  const int y = threadIdx.x / 16;
  float sum = 0;
  for (int tile = 0; tile < rounds; ++tile) {
    a[y][x] = table[thread() + tile * 256] & 7;
    b[y][x] = table[threadIdx.x + tile * 512] & 3;
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[thread()] = sum;
}

__device__ __noinline__ unsigned collatz(unsigned v) { return v % 2 != 0 ? 3 * v + 1 : v / 2; }

// Tiny blocks and calls: the worst case.
KERNEL calls(unsigned* out, const unsigned* /*table*/, int rounds) {
  unsigned steps = 0;
  for (int round = 0; round < rounds; ++round) {
    for (unsigned v = (thread() + round) % 100000 + 1; v > 1; ++steps) v = collatz(v);
  }
  out[thread()] = steps;
}

// The kernels from here on were not looked at when the probes were tuned.

KERNEL gravity(unsigned* out, const unsigned* table, int rounds) {
  __shared__ float4 bodies[256];
  const auto body = [&](unsigned i) {
    return make_float4(table[i] & 255, table[i] >> 8 & 255, table[i] >> 16 & 255, 1);
  };
  const float4 own = body(thread());
  float3 pull{};
  for (int tile = 0; tile < rounds; ++tile) {
    bodies[threadIdx.x] = body(tile * 256 + threadIdx.x);
    __syncthreads();
    for (const float4 other : bodies) {
      const float3 to{other.x - own.x, other.y - own.y, other.z - own.z};
      const float inverse = rsqrtf(to.x * to.x + to.y * to.y + to.z * to.z + .01F);
      const float force = other.w * inverse * inverse * inverse;
      pull = {pull.x + to.x * force, pull.y + to.y * force, pull.z + to.z * force};
    }
    __syncthreads();
  }
  out[thread()] = __float_as_uint(pull.x + pull.y + pull.z);
}

// Descents of a tree whose keys are in the table.
KERNEL search(unsigned* out, const unsigned* table, int rounds) {
  unsigned found = 0;
  for (int query = 0; query < rounds; ++query) {
    const unsigned key = mix(thread() * rounds + query);
    for (unsigned node = 1; node < 1 << 22;) {
      const unsigned here = table[node];
      if ((here ^ key) % 64 == 0) {
        found += node;
        break;
      }
      node = 2 * node + (mix(key + node) < here ? 0 : 1);
    }
  }
  out[thread()] = found;
}

KERNEL stencil(unsigned* out, const unsigned* table, int rounds) {
  constexpr int side = 1024;
  const int x = thread() % side;
  const int y = thread() / side;
  unsigned sum = 0;
  for (int round = 0; round < rounds; ++round) {
    const unsigned* at = table + round % 64 * side * side + thread();
    sum = sum * 3 + 4 * *at - (x > 0 ? at[-1] : 0) - (x < side - 1 ? at[1] : 0) - (y > 0 ? at[-side] : 0) -
          (y < side - 1 ? at[side] : 0);
  }
  out[thread()] = sum;
}

struct Ball {
  float3 centre;

  // The distance along a ray from `from`, or a negative number.
  __device__ virtual float hit(float3 from, float3 way) const {
    const float3 to{centre.x - from.x, centre.y - from.y, centre.z - from.z};
    const float along = to.x * way.x + to.y * way.y + to.z * way.z;
    const float square = along * along - (to.x * to.x + to.y * to.y + to.z * to.z) + 1;
    return square < 0 ? -1 : along - sqrtf(square);
  }
};
struct Floor : Ball {
  __device__ float hit(float3 from, float3 way) const override {
    return way.y < 0 ? (centre.y - 9 - from.y) / way.y : -1;
  }
};

// Paths of uneven length, with a virtual call for each object.
KERNEL paths(unsigned* out, const unsigned* table, int rounds) {
  constexpr int objects = 64;
  __shared__ __align__(8) char storage[objects][sizeof(Floor)];
  __shared__ Ball* scene[objects];
  if (threadIdx.x < objects) {
    const unsigned v = table[threadIdx.x];
    scene[threadIdx.x] = v % 16 == 0 ? new (storage[threadIdx.x]) Floor : new (storage[threadIdx.x]) Ball;
    scene[threadIdx.x]->centre = {v % 13 - 6.F, v / 16 % 13 - 6.F, v / 256 % 13 - 6.F};
  }
  __syncthreads();
  unsigned state = thread();
  unsigned bounces = 0;
  for (int path = 0; path < rounds; ++path) {
    float3 from{};
    for (int depth = 0; depth < 8; ++depth, ++bounces) {
      float3 way{uniform(state) - .5F, uniform(state) - .5F, uniform(state) - .5F};
      const float scale = rnorm3df(way.x, way.y, way.z);
      way = {way.x * scale, way.y * scale, way.z * scale};
      float nearest = 99;
      for (const Ball* object : scene) {
        if (const float distance = object->hit(from, way); distance > .01F && distance < nearest) nearest = distance;
      }
      if (nearest == 99) break;
      from = {from.x + way.x * nearest, from.y + way.y * nearest, from.z + way.z * nearest};
    }
  }
  out[thread()] = bounces;
}

KERNEL hashes(unsigned* out, const unsigned* /*table*/, int rounds) {
  unsigned long long a = thread();
  unsigned long long b = 1;
  for (int round = 0; round < rounds; ++round) {
    a += b;
    b = (b << 13 | b >> 51) ^ a;
    a = (a << 32 | a >> 32) * 0x9e3779b97f4a7c15;
  }
  out[thread()] = a ^ b;
}

// Shared atomics.
KERNEL histogram(unsigned* out, const unsigned* table, int rounds) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    const unsigned v = table[(thread() + round * (1U << 20)) % table_size];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(bins + (v >> shift & 255), 1);
  }
  __syncthreads();
  out[thread()] = bins[threadIdx.x];
}

KERNEL fill(unsigned* table) { table[thread()] = mix(thread()); }

int main(int argc, char** argv) {
  struct Case {
    const char* name;
    void (*kernel)(unsigned*, const unsigned*, int);
    int rounds;
  };
  constexpr unsigned threads = 1 << 20;
  unsigned* out = nullptr;
  unsigned* table = nullptr;
  cudaMalloc(&out, threads * sizeof(unsigned));
  cudaMalloc(&table, table_size * sizeof(unsigned));
  fill<<<table_size / 256, 256>>>(table);
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);

  for (const auto& [name, kernel, rounds] : {Case{"escape", escape, 1500000},
                                             {"transport", transport, 300},
                                             {"gather", gather, 10000},
                                             {"stream", stream, 3000},
                                             {"tiles", tiles, 40000},
                                             {"calls", calls, 1500},
                                             {"gravity", gravity, 1200},
                                             {"search", search, 2000},
                                             {"stencil", stencil, 60000},
                                             {"paths", paths, 100},
                                             {"hashes", hashes, 400000},
                                             {"histogram", histogram, 60000}}) {
    if (argc > 1 && std::strcmp(argv[1], name) != 0) continue;
    kernel<<<threads / 256, 256>>>(out, table, 1);  // so that loading it is not timed
    cudaEventRecord(start);
    kernel<<<threads / 256, 256>>>(out, table, rounds);
    cudaEventRecord(end);
    std::vector<unsigned> results(threads);
    const cudaError_t error = cudaMemcpy(results.data(), out, threads * sizeof(unsigned), cudaMemcpyDeviceToHost);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, end);
    unsigned long long sum = 0;
    for (const unsigned result : results) sum = sum * 1000003 + result;
    std::printf("%s %.1f %016llx %s\n", name, milliseconds, sum, cudaGetErrorName(error));
  }
}
