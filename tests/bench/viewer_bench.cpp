// Times the viewer on synthetic profiles, which repeat the instructions and counts of a recorded example.
// `lanescope-bench --save FOLDER` writes them to files instead, to time whole commands on.
#include <benchmark/benchmark.h>

#include <QApplication>
#include <QScrollBar>
#include <random>

#include "core/profile/profile_file.hpp"
#include "ui/widgets/profile_page.hpp"

namespace lanescope {
namespace {

Profile synthetic_profile(std::size_t kernels, std::uint32_t instructions) {
  Profile profile = ui::open_profile(ui::examples().front().path)->profile;
  const Kernel model = profile.kernels.front();
  const std::uint32_t lines = instructions / 4;
  const std::string text = profile.sources[0].bytes.value();
  for (auto have = std::ranges::count(text, '\n'), each = have; have < lines; have += each)
    *profile.sources[0].bytes += text;

  std::mt19937 random(1);
  profile.kernels.clear();
  for (std::size_t k = 0; k < kernels; ++k) {
    Kernel& kernel = profile.kernels.emplace_back(Kernel{.symbol = "synthetic_" + std::to_string(k)});
    kernel.shapes.emplace_back().shape = model.shapes[0].shape;
    for (std::uint32_t line = 1; line <= lines; ++line) kernel.code.locations.push_back({0, line});
    std::uint64_t scale = 1;
    for (std::uint32_t i = 0; i < instructions; ++i) {
      const std::size_t from = i % model.code.size();
      if (from == 0) scale = 1 + random() % 1000;
      kernel.code.offsets.push_back(i * instruction_bytes);
      kernel.code.sass.push_back(model.code.sass[from]);
      kernel.code.location.push_back(static_cast<std::int32_t>(i / 4));
      for (const MetricName& name : metrics) {
        kernel.shapes[0].columns[name.metric].push_back(scale * model.shapes[0].columns[name.metric][from]);
      }
    }
  }
  return profile;
}

Profile profile_for(const benchmark::State& state) { return synthetic_profile(state.range(0), state.range(1)); }

void save(benchmark::State& state) {
  const Profile profile = profile_for(state);
  while (state.KeepRunning()) benchmark::DoNotOptimize(encode_profile(profile));
}

void open_and_draw(benchmark::State& state) {
  const std::string bytes = encode_profile(profile_for(state));
  while (state.KeepRunning()) {
    ui::ProfilePage page;
    page.resize(1440, 860);
    page.show_profile(std::make_shared<ui::OpenProfile>(decode_profile(bytes, "synthetic")));
    benchmark::DoNotOptimize(page.grab());
  }
}

// One frame after each action.
template <typename Action>
void time_frames(benchmark::State& state, Action action) {
  ui::ProfilePage page;
  page.resize(1440, 860);
  page.show_profile(std::make_shared<ui::OpenProfile>(profile_for(state)));
  page.show();
  QCoreApplication::processEvents();
  std::mt19937 random(2);
  while (state.KeepRunning()) {
    action(page, random);
    QCoreApplication::processEvents();
  }
}

void scroll(benchmark::State& state) {
  time_frames(state, [](QWidget& page, std::mt19937& /*random*/) {
    for (auto* pane : page.findChildren<ui::ListingView*>()) {
      QScrollBar& bar = *pane->verticalScrollBar();
      bar.setValue((bar.value() + 3) % bar.maximum());
    }
  });
}

void jump_to_any_instruction(benchmark::State& state) {
  time_frames(state, [](QWidget& page, std::mt19937& random) {
    auto* pane = page.findChild<ui::ListingView*>("SASS");
    Q_EMIT pane->row_chosen(static_cast<int>(random() % pane->listing()->size()));
  });
}

void sizes(benchmark::internal::Benchmark* timed) {
  timed->ArgNames({"kernels", "instructions"})->Args({10, 1000})->Args({1000, 1000})->Args({1, 200'000});
  timed->Unit(benchmark::kMillisecond)->UseRealTime();
}

BENCHMARK(save)->Apply(sizes);
BENCHMARK(open_and_draw)->Apply(sizes);
BENCHMARK(scroll)->Apply(sizes);
BENCHMARK(jump_to_any_instruction)->Apply(sizes);

}  // namespace
}  // namespace lanescope

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const QApplication application(argc, argv);
  if (argc == 3 && std::string_view(argv[1]) == "--save") {
    const std::filesystem::path folder = argv[2];
    lanescope::save_profile(lanescope::synthetic_profile(1000, 1000), folder / "many-kernels.lanescope");
    lanescope::save_profile(lanescope::synthetic_profile(1, 200'000), folder / "long-kernel.lanescope");
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
