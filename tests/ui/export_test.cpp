// `lanescope export`, and the hand-over to the program with Qt in it.
#include "tests/ui/window_driver.hpp"

namespace lanescope::test {
namespace {

class Export : public Workspace {
 protected:
  Export() { fs::copy_file(recorded("zoo.lanescope"), "zoo.lanescope"); }

  [[nodiscard]] Outcome run_without_display(const std::string& arguments) const {
    return shell(
        "env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM -u QT_LOGGING_RULES -u XDG_RUNTIME_DIR LC_ALL=C "
        "lanescope " +
        arguments);
  }

  [[nodiscard]] QImage exported(const std::string& options) const {
    const Outcome outcome = run_without_display("export zoo.lanescope -o \"$PWD/out.png\" " + options);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out + outcome.err, "");
    return QImage::fromData(QByteArray::fromStdString(read_file("out.png")));
  }
};

TEST_F(Export, ShowsTheWorstLineWithKernelDeviceAndLegend) {
  const QImage picture = exported("");
  EXPECT_EQ(picture.text("Title"), "mandelbrot");
  EXPECT_THAT(picture.text("Description").toStdString(), AllOf(HasSubstr("(sm_90)"), HasSubstr("zoo.cu:76")));
  const QImage caption = picture.copy(0, 0, picture.width(), 80);
  const ui::Theme theme = ui::Theme::light();
  for (const QColor& color : {theme.working, theme.predicated_off, theme.inactive})
    EXPECT_GT(share_of(caption, color), 0.001);
}

TEST_F(Export, TakesAKernelOrLines) {
  EXPECT_EQ(exported("--kernel if_else").text("Title"), "if_else");
  EXPECT_EQ(exported("--lines zoo.cu:44-51").text("Title"), "uneven_loop");
  EXPECT_EQ(exported("--lines zoo/zoo.cu:54 --kernel calls_b").text("Title"), "calls_b");
  EXPECT_GT(exported("--lines zoo.cu:1-999").height(), 3 * exported("--lines zoo.cu:76").height());
}

TEST_F(Export, BadRequestsAreRefusedAndReplaceNothing) {
  replace_file("out.png", "earlier");
  const std::map<std::string, std::string> cases{
      {"export zoo.lanescope -o out.png --kernel nothing", "No kernel matches"},
      {"export zoo.lanescope -o out.png --lines zoo.cu", "SOURCE:FROM-TO"},
      {"export zoo.lanescope -o out.png --lines zoo.cu:9-3", "SOURCE:FROM-TO"},
      {"export zoo.lanescope -o out.png --lines oo.cu:1-9", "It has: zoo.cu, zoo_util.cuh"},
      {"export zoo.lanescope -o out.png --lines zoo.cu:1-9", "No chosen kernel has code"},
      {"export zoo.lanescope -o out.jpg", "End the name in .png"},
      {"export out.png -o out.png", "not a Lanescope profile"},
      {"view zoo.lanescope", "There is no display"},
  };
  for (const auto& [arguments, words] : cases) {
    const Outcome outcome = run_without_display(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << arguments;
  }
  EXPECT_EQ(read_file("out.png"), "earlier");
}

}  // namespace
}  // namespace lanescope::test
