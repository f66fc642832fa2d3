// Profiles from other people, and profiles for them. The oversized ones are synthetic.
#include <unistd.h>

#include <format>

#include "core/profile/limits.hpp"
#include "core/profile/profile_file.hpp"
#include "core/profile/zip_archive.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Untrusted : public Workspace {
 protected:
  // Under a cap on time and, where no sanitizer reserves terabytes, on memory.
  void expect_refusal(const std::string& bytes, const std::string& words) const {
    replace_file("p", bytes);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    const Outcome outcome = shell("lanescope report p");
#else
    const Outcome outcome = shell("ulimit -v 1000000 -t 20; lanescope report p");
#endif
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }

  static std::string zoo_with(const std::function<void(Profile&)>& change) {
    Profile profile = zoo();
    change(profile);
    return encode_profile(profile);
  }
};

TEST_F(Untrusted, PastALimitAProfileIsRefused) {
  const std::string whole = encode_profile(zoo());
  const std::string nested = std::string(100'000, '[') + std::string(100'000, ']');
  for (const char* entry : {"index.json", "notes.json", "kernels/0.json"})
    expect_refusal(pack_zip({{entry, nested}}, whole), "limit of 32 levels of nesting");
  expect_refusal(pack_zip({{"sources/0", std::string(max_entry_bytes + 1, ' ')}}, whole), "bytes in one entry");
  expect_refusal(zoo_with([](Profile& profile) { profile.sources.resize(max_sources + 1); }),
                 "limit of 20,000 sources");
  expect_refusal(zoo_with([](Profile& profile) { profile.notes.resize(max_notes + 1); }), "limit of 10,000 notes");
  expect_refusal(zoo_with([](Profile& profile) {
                   std::vector<Location>& locations = profile.kernels[0].code.locations;
                   while (locations.size() < 2000)
                     locations.push_back({0, 1, static_cast<std::int32_t>(locations.size() - 1)});
                 }),
                 "inlined calls");
}

TEST_F(Untrusted, CountsThatWouldWrapAreRefused) {
  expect_refusal(zoo_with([](Profile& profile) {
                   Column& warps = profile.kernels[0].shapes[0].columns[Metric::warp_instructions];
                   warps[0] = warps[1] = std::uint64_t{1} << 63;
                 }),
                 "for a sum of counts");
  std::string csv = read_file(recorded("zoo.ncu.csv"));
  replace_file("p.csv", csv.replace(csv.find(R"("8","256")"), 3, R"("18446744073709551615")"));
  EXPECT_THAT(shell("lanescope import p.csv").err, HasSubstr("for a sum of counts"));
}

TEST_F(Untrusted, ANumberThatDoesNotFitNeverBecomesAnother) {
  for (const char* line : {"4294967297", "-1", "1e99", "1.5"}) {
    const std::string notes = std::format(R"([{{"kernel":0,"file":0,"from":1,"to":{},"text":"a"}}])", line);
    expect_refusal(pack_zip({{"notes.json", notes}}, encode_profile(zoo())), "out of range");
  }
}

TEST_F(Untrusted, ANameThatDemanglesToTerabytesIsRefused) {
  std::string symbol = "_Z1f1AS_1PIS_S_E";
  for (const char step : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    symbol += std::format("S0_IS{0}_S{0}_E", step);
  expect_refusal(zoo_with([&](Profile& profile) { profile.kernels[0].symbol = symbol; }), "demangled names");
}

TEST_F(Untrusted, AFlipInTheNameOfTheNotesDoesNotDropThem) {
  std::string bytes = zoo_with([](Profile& profile) { profile.notes = {{0, 0, 1, 1, "mine"}}; });
  bytes[bytes.rfind("notes.json")] ^= 1;
  expect_refusal(bytes, "is damaged");
}

TEST_F(Untrusted, ASaveThatIsKilledOrFindsTheDiskFullLeavesTheOldFile) {
  fs::copy_file(recorded("zoo.lanescope"), "zoo");
  for (const char* how : {"", "trap '' XFSZ; "}) {
    for (const char* command : {"merge zoo zoo", "sources zoo --leave-out zoo.cu"}) {
      replace_file("old.lanescope", "earlier");
      EXPECT_NE(shell(std::format("{}ulimit -f 4 -c 0; lanescope {} -o old.lanescope", how, command)).status, 0);
      EXPECT_EQ(read_file("old.lanescope"), "earlier");
    }
  }
}

TEST_F(Untrusted, AReadOnlyFileIsNotReplaced) {
  fs::copy_file(recorded("zoo.lanescope"), "zoo");
  replace_file("old.lanescope", "earlier");
  fs::permissions("old.lanescope", fs::perms::owner_read);
  const std::string as_a_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-all " : "";
  if (shell(as_a_user + "test ! -w old.lanescope").status != 0) GTEST_SKIP() << "Root keeps its right to write here.";
  const Outcome refused = shell(as_a_user + "lanescope merge zoo zoo -o old.lanescope");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("Cannot write old.lanescope: Permission denied"));
  EXPECT_EQ(read_file("old.lanescope"), "earlier");
}

TEST_F(Untrusted, SourcesAreListedAndCanBeLeftOut) {
  fs::copy_file(recorded("zoo.lanescope"), "p");
  EXPECT_THAT(shell("lanescope sources p").out, testing::ContainsRegex("[0-9] bytes  /tmp/zoo/zoo_util.cuh"));
  EXPECT_THAT(shell("lanescope sources p --leave-out '*.cuh' -o q").out,
              HasSubstr("not stored  /tmp/zoo/zoo_util.cuh"));
  EXPECT_FALSE(ZipReader(read_file("q")).has("sources/1"));
  EXPECT_EQ(load_profile("q").kernels, zoo().kernels);
  EXPECT_EQ(shell("lanescope sources p --leave-out typo.cu -o r").status, 2);
}

TEST_F(Untrusted, NamesNeverSteerTheTerminal) {
  replace_file("p", zoo_with([](Profile& profile) {
                 const std::string text = "\x1b[2J\xe2\x80\xae\r";
                 profile.run = {{text}, text, text, text, 0, false, {text}};
                 profile.devices[0].name = profile.sources[0].path = text;
                 for (Kernel& kernel : profile.kernels) {
                   kernel.symbol += text;
                   kernel.unmeasured[text] = 1;
                   kernel.spread.add(Spread::of_one(text, 1, 1));
                   kernel.spread.add(Spread::of_one(text, 2, 0));
                 }
               }));
  fs::copy_file(recorded("zoo-debug.lanescope"), "q");
  for (const char* command :
       {"report p --sass", "report p --format csv", "report p --format json", "diff q p", "sources p",
        "check p --min-warp-efficiency 99 --baseline q", "merge p -o sum", "report p --kernel none"}) {
    const Outcome outcome = shell(std::string("lanescope ") + command);
    EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\r\xae"), std::string::npos) << command;
  }
}

}  // namespace
}  // namespace lanescope::test
