#include "tests/support/random_kernels.hpp"

#include <array>
#include <format>
#include <random>

#include "tests/support/recordings.hpp"

namespace lanescope::test {
namespace {

// In each, `#` becomes a small random number. random_kernels.cuh has what they use.
constexpr std::array anywhere{
    "v = mix(v + #);",
    "v ^= v >> #;",
    "v += v & # ? w : 7;",
    "if (v & #) w += v;",
    "w = w * # + v / (w % 13 + 1);",
    "f = sqrtf(fabsf(f) + #) / (v % 7 + 1);",
    "f += sinf(v % # == 0 ? v : 0.5f);",
    "w += static_cast<unsigned>(sqrt(static_cast<double>(v) + #));",
    "v += table[v % 4096];",
    "v += table[(thread * # + w % 2) % 4096];",
    "w += reinterpret_cast<const uint4*>(table)[(thread + v % #) % 1024].z + reinterpret_cast<const uint2*>(table)[v % "
    "9].y;",
    "w += fixed[(threadIdx.x * # + v % 2) % 256];",
    "w += static_cast<unsigned>(reinterpret_cast<const unsigned long long*>(fixed)[v % 128] >> #);",
    "own[threadIdx.x] += v;",
    "stack[v % 8] += w; v += stack[# % 8];",
    "w += first_of(v % 3 == 0 ? stack : v % 3 == 1 ? fixed + # : table + v % 99);",
    "atomicAdd(totals + v % #, w);",
    "atomicMax(sums + w % #, v);",
    "atomicAdd(totals + 63, 1);",
    "v += constants[w % 16] + variable;",
    "v = collatz(v % 50 + #) + w;",
    "w += fibonacci(v % 5);",
    "v = operations[w % 3](v) + #;",
    "v += v % 2 == 0 ? apply(Doubler(), w) : apply(Mixer(), w);",
};
// These need all threads of the block.
constexpr std::array together{
    "v += __shfl_xor_sync(~0U, w, #);",
    "w += __ballot_sync(~0U, v & #);",
    "{ const unsigned some = __ballot_sync(~0U, v & #); if (some >> threadIdx.x % 32 & 1) w += __shfl_sync(some, v, "
    "__ffs(some) - 1); }",
    "w += __popc(__match_any_sync(~0U, v % #));",
    "__syncthreads(); v += own[(threadIdx.x + #) % blockDim.x]; __syncthreads();",
    "w += __syncthreads_count(v % # == 0);",
    "__syncwarp();",
};

class Writer {
 public:
  explicit Writer(std::uint32_t seed) : random_(seed) {}

  std::string kernel(int number) {
    // Some keep so many values that 1,024 threads use all registers, or that no predicate is left.
    const int kept = number % 10 == 9 ? 24 + below(40) : 1;
    const int conditions = number % 5 == 3 ? 8 : 0;
    std::string body = statements(0, true, false);
    return std::format("KERNEL(k{}, {}, {}, {})\n", number, kept, conditions, body);
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }

 private:
  std::string filled(std::string_view text) {
    std::string result;
    for (const char letter : text) result += letter == '#' ? std::to_string(1 + below(15)) : std::string(1, letter);
    return result;
  }

  std::string condition() {
    return filled(std::array{"v & #", "w % # == 0", "threadIdx.x % 32 < #", "(v & 1) && w % 16 < #",
                             "threadIdx.x / 32 % 2 || v % 16 == #"}[below(5)]);
  }

  std::string statements(int depth, bool is_whole_block, bool in_loop) {
    std::string text;
    for (int count = (depth == 0 ? 4 : 1) + below(3); count > 0; --count)
      text += statement(depth, is_whole_block, in_loop) + ' ';
    return text;
  }

  std::string statement(int depth, bool is_whole_block, bool in_loop) {
    const auto inner = [&](bool whole, bool loops) { return "{ " + statements(depth + 1, whole, loops) + "}"; };
    std::string text;
    switch (depth >= 3 ? 9 : below(6 + 4 * depth)) {
      case 0:
        text = "if (" + condition() + ") ";
        text += inner(false, in_loop);
        return below(2) == 0 ? text : text + " else " + inner(false, in_loop);
      case 1:
        text = filled("for (int n = v % (# / 3 + 2); n > 0; --n) ");
        return text + inner(false, true);
      case 2:
        text = "for (int n = 0; n < 2 + blockIdx.x % 2; ++n) ";
        return text + inner(is_whole_block, false);
      case 3:
        text = "switch (v % 7) { ";
        for (int label = 0; label < 6; ++label) {
          text += std::format("case {}: {} ", label, statement(3, false, false));
          if (below(4) > 0) text += "break; ";
        }
        return text + "}";
      case 4:
        if (is_whole_block) return filled(together[below(together.size())]);
        if (in_loop) return "if (" + condition() + (number_is_odd() ? ") break;" : ") continue;");
        [[fallthrough]];
      default:
        return filled(anywhere[below(anywhere.size())]);
    }
  }

  bool number_is_odd() { return std::exchange(is_odd_, !is_odd_); }

  std::mt19937 random_;
  bool is_odd_ = false;
};

}  // namespace

std::string random_program(std::uint32_t seed, int kernels) {
  Writer writer(seed);
  std::string source = std::format("#include \"{}\"\n", in_project("tests/gpu/programs/random_kernels.cuh").string());
  std::string launches;
  for (int i = 0; i < kernels; ++i) {
    source += writer.kernel(i);
    const int threads = i % 10 == 9 ? 1024 : 32 << writer.below(3);
    launches += std::format("  run(k{}, {}, {});\n", i, threads == 1024 ? 1 : 1 + writer.below(3), threads);
  }
  return source + "int main() {\n" + launches + "}\n";
}

}  // namespace lanescope::test
