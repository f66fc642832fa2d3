// `lanescope export`, and the hand-over to the program with Qt in it.
#include <QXmlStreamReader>

#include "core/profile/profile_file.hpp"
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

TEST_F(Export, CanLeaveOutTheHeaderAndThePanel) {
  const auto text_without = [&](const std::string& parts) {
    EXPECT_EQ(shell("lanescope export zoo.lanescope -o out.svg --without " + parts).err, "");
    const std::string svg = read_file("out.svg");
    return svg.substr(svg.find("</desc>"));
  };
  EXPECT_THAT(text_without("header"), AllOf(Not(HasSubstr("sm_90")), HasSubstr("threads work")));
  EXPECT_THAT(text_without("panel"), AllOf(HasSubstr("sm_90"), Not(HasSubstr("threads work"))));
}

TEST_F(Export, AndReportShowThePtx) {
  fs::copy_file(in_project("tests/data/format-1.lanescope"), "old.lanescope");
  EXPECT_THAT(shell("lanescope export old.lanescope -o out.svg --panes ptx").err, HasSubstr("no PTX lines"));
  EXPECT_EQ(shell("lanescope export zoo.lanescope -o out.svg --panes all").err, "");
  EXPECT_THAT(read_file("out.svg"), HasSubstr("setp"));
  EXPECT_THAT(shell("lanescope report zoo.lanescope --ptx --kernel uniform").out,
              testing::ContainsRegex(" 32 +[0-9]+ +st.global.f32 "));
  EXPECT_THAT(shell("lanescope report zoo.lanescope --ptx --kernel uniform --format json").out,
              testing::ContainsRegex(R"(st.global.f32[^"]*","offsets":.[0-9]+.,"warp_instructions":8,)"));
}

TEST_F(Export, TakesAScalePanesColumnsAndFolds) {
  EXPECT_GT(exported("--columns inactive,working").width(), exported("").width());
  EXPECT_LT(exported("--lines zoo.cu:1-999 --fold").height(), exported("--lines zoo.cu:1-999").height() / 3);
  EXPECT_EQ(exported("--scale 4").size(), exported("--scale 1").size() * 4);
  EXPECT_LT(exported("--panes sass").width(), exported("").width());
  EXPECT_GT(exported("--whole-kernel").height(), 3 * exported("").height());
}

TEST_F(Export, ShowsEachTopic) {
  EXPECT_THAT(exported("--show shared").text("Description").toStdString(), HasSubstr("2-way bank conflict"));
  EXPECT_THAT(exported("--kernel global_stride").text("Description").toStdString(), HasSubstr("Uses half"));
  ASSERT_EQ(run_without_display("export zoo.lanescope -o out.svg --show launch").err, "");
  EXPECT_THAT(read_file("out.svg"), HasSubstr("100% occupancy"));
}

TEST_F(Export, AnSvgHasRealTextInWhichNotesStayText) {
  ASSERT_EQ(
      run_without_display("export zoo.lanescope -o out.svg --note $'zoo.cu:48=<a> & [b,c]\\f' --note zoo.cu:48-49=x=y")
          .err,
      "");
  QXmlStreamReader svg(QByteArray::fromStdString(read_file("out.svg")));
  QString text;
  while (!svg.atEnd()) {
    if (svg.readNext() == QXmlStreamReader::Characters) text += svg.text();
  }
  EXPECT_FALSE(svg.hasError());
  EXPECT_THAT(text.toStdString(),
              AllOf(HasSubstr("uneven_loop"), HasSubstr("threadIdx"), HasSubstr("<a> & [b,c]"), HasSubstr("x=y")));
}

TEST_F(Export, AnSvgIsWellFormedWhateverTheProfileSays) {
  Profile profile = zoo();
  profile.run.problems = {"nvdisasm said: \x1b[31mfatal"};
  for (Kernel& kernel : profile.kernels) kernel.symbol += '\x01';
  for (SourceFile& source : profile.sources) source.path += '\x02';
  save_profile(profile, "odd.lanescope");
  ASSERT_EQ(run_without_display("export odd.lanescope -o out.svg").err, "");
  QXmlStreamReader svg(QByteArray::fromStdString(read_file("out.svg")));
  while (!svg.atEnd()) svg.readNext();
  EXPECT_FALSE(svg.hasError());
}

TEST_F(Export, TheWholeKernelIsCodeEvenIfTheFirstFindingIsAboutTheLaunch) {
  Profile profile = zoo();
  profile.kernels = {kernel_named(zoo(), "uniform")};
  for (Column& column : profile.kernels[0].shapes[0].columns.values)
    std::ranges::transform(column, column.begin(), [](std::uint64_t count) { return count << 20; });
  ASSERT_FALSE(Survey(profile).findings().at(0).topic->bar);
  save_profile(profile, "small.lanescope");
  ASSERT_EQ(run_without_display("export small.lanescope -o out.svg --whole-kernel").err, "");
  EXPECT_THAT(read_file("out.svg"), HasSubstr("EXIT"));
}

TEST_F(Export, ShowsAHundredNotesAndCountsTheRest) {
  Profile profile = zoo();
  for (int i = 0; i < 300; ++i)
    profile.notes.push_back(
        {static_cast<std::uint32_t>(index_of_kernel(zoo(), "mandelbrot")), 0, 76, 76, std::to_string(i)});
  save_profile(profile, "noted.lanescope");
  ASSERT_EQ(run_without_display("export noted.lanescope -o out.svg").err, "");
  EXPECT_THAT(read_file("out.svg"), HasSubstr("And 200 more notes."));
}

TEST_F(Export, APdfHasPagesAndFonts) {
  ASSERT_EQ(run_without_display("export zoo.lanescope -o out.pdf --whole-kernel").err, "");
  const QByteArray pdf = QByteArray::fromStdString(read_file("out.pdf"));
  EXPECT_EQ(pdf.count("/Type /Page\n"), 3);
  EXPECT_TRUE(pdf.contains("/ToUnicode"));
}

TEST_F(Export, BadRequestsAreRefusedAndReplaceNothing) {
  replace_file("out.png", "earlier");
  const std::map<std::string, std::string> cases{
      {"export zoo.lanescope -o out.png --kernel nothing", "No kernel matches"},
      {"export zoo.lanescope -o out.png --lines zoo.cu", "SOURCE:FROM-TO"},
      {"export zoo.lanescope -o out.png --lines zoo.cu:9-3", "SOURCE:FROM-TO"},
      {"export zoo.lanescope -o out.png --lines oo.cu:1-9", "It has: zoo.cu, zoo_util.cuh"},
      {"export zoo.lanescope -o out.png --lines zoo.cu:1-9", "No chosen kernel has code"},
      {"export zoo.lanescope -o out.png --note zoo.cu:48", "SOURCE:LINE=TEXT"},
      {"export zoo.lanescope -o out.png --note zoo.cu:48=a --lines zoo.cu:70-80", "would not be in the picture"},
      {"export zoo.lanescope -o out.png --scale 9", "--scale"},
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

TEST_F(Export, ADisplayThatCannotBeOpenedIsNamed) {
  const Outcome outcome = shell("QT_QPA_PLATFORM=missing lanescope view zoo.lanescope");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("The display cannot be opened"));
}

}  // namespace
}  // namespace lanescope::test
