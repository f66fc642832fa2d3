// The advice has to fit the code: docs/causes.md and docs/memory.md list the forms that a cause can take.
#include "core/analysis/lines.hpp"
#include "core/diagnosis/routine_forms.hpp"
#include "core/profile/profile_file.hpp"
#include "core/report/report.hpp"
#include "core/topics/global/forms.hpp"
#include "core/topics/global/topic.hpp"
#include "core/topics/threads/forms.hpp"
#include "tests/support/compiled_code.hpp"

namespace lanescope::test {
namespace {

// "own_run 79", for each finding.
std::vector<std::string> forms_in(const Profile& profile, const std::string& pattern, const Topic& topic) {
  std::vector<std::string> forms;
  for (const Finding& finding : Survey(profile, pattern).findings(topic)) {
    forms.push_back(
        std::format("{} {}", finding.cause.form_name().value_or("none"),
                    own_place_of(profile.kernels[finding.kernel].code, finding.cause.instruction, profile)->line));
  }
  return forms;
}

TEST(Forms, OfAccessesAreToldApart) {
  const Profile memory = load_profile(recorded("memory.lanescope"));
  const Profile irregular = load_profile(recorded("irregular.lanescope"));
  const Topic& topic = global::topic();
  EXPECT_THAT(forms_in(memory, "global_copy<3>", topic), ElementsAre("stride 17"));
  EXPECT_THAT(forms_in(memory, "misaligned", topic), ElementsAre("misaligned 53"));
  EXPECT_THAT(forms_in(memory, "local_array", topic), ElementsAre("local_array 57"));
  EXPECT_THAT(forms_in(example("transpose"), "direct", topic), ElementsAre("stride 13"));
  EXPECT_THAT(forms_in(irregular, "bfs_level", topic), ElementsAre("gather 17", "own_run 16"));
  EXPECT_THAT(forms_in(irregular, "hash_insert", topic), ElementsAre("gather 67"));
  EXPECT_THAT(forms_in(load_profile(recorded("flow.lanescope")), "recursion", topic), ElementsAre("call_stack 155"));
  EXPECT_THAT(text_report({Survey(irregular, "bfs_level")}), Not(HasSubstr("each field")));
}

TEST(Forms, AccessesThroughOneIndexAreOneFindingWithParts) {
  const Profile profile = load_profile(recorded("irregular.lanescope"));
  const Survey survey(profile, "sort_segments");
  const std::vector<Finding> findings = survey.findings(global::topic());
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].places.size(), 3U);
  EXPECT_GT(findings[0].share_of_lost, 0.99);
  EXPECT_THAT(text_report({survey}), HasSubstr("Its largest parts: irregular.cu:79 ("));
}

TEST(Forms, ACallThroughAPointerIsNamedAsOne) {
  EXPECT_THAT(forms_in(load_profile(recorded("flow.lanescope")), "function_pointers", main_topic()),
              ElementsAre("indirect_call 162"));
}

TEST(Forms, WhatIsByDesignIsNamedAndIsNoFinding) {
  const Profile reduction = example("reduction");
  EXPECT_THAT(forms_in(reduction, "before", main_topic()), ElementsAre("none 14"));
  EXPECT_THAT(text_report({.survey = Survey(reduction, "after"), .ranks_by_time = false}),
              AllOf(HasSubstr("of the thread slots are lost, mostly by design"),
                    HasSubstr("job for one thread: reduction.cu:30 (by design)")));
  EXPECT_THAT(forms_in(load_profile(recorded("memory.lanescope")), "one_counter", main_topic()), IsEmpty());

  Profile flow = load_profile(recorded("flow.lanescope"));
  EXPECT_THAT(forms_in(flow, "blocks_of_one", main_topic()), ElementsAre("none 45"));
  flow.kernels[index_of_kernel(flow, "blocks_of_one")].shapes[0].shape.grids[0].size = {1, 1, 1};
  EXPECT_THAT(forms_in(flow, "blocks_of_one", main_topic()), IsEmpty());
}

TEST(Forms, AreThoseThatTheirKernelsAreNamedFor) {
  const Profile profile = load_profile(recorded("advice.lanescope"));
  for (const char* name : {"stride", "misaligned", "array_of_structs", "gather", "own_run", "local_array", "spill"})
    EXPECT_THAT(forms_in(profile, std::format("^{}$", name), global::topic()), ElementsAre(testing::StartsWith(name)));
  EXPECT_THAT(forms_in(profile, "^(print|one_thread_stores|counter|reduction)$", main_topic()), IsEmpty());
  EXPECT_THAT(forms_in(profile, "one_thread_works", main_topic()), ElementsAre(testing::StartsWith("none")));
  for (const char* name : {"elected.lanescope", "dependent_launch.lanescope"})
    EXPECT_THAT(forms_in(load_profile(recorded(name)), "", main_topic()), IsEmpty()) << name;
}

TEST(Forms, ARoutinesCostLandsOnTheLineThatCallsIt) {
  const Profile profile = load_profile(recorded("library_routines.lanescope"));
  EXPECT_THAT(forms_in(profile, "", main_topic()),
              testing::UnorderedElementsAre("library_routine 5", "library_routine 8", "library_routine 11",
                                            "library_routine 14"));
  EXPECT_THAT(forms_in(profile, "sine_double", global::topic()), ElementsAre("library_routine 11"));
  EXPECT_THAT(text_report({Survey(profile)}),
              AllOf(HasSubstr("slow path of sin, cos or tan: library_routines.cu:8"), HasSubstr("sinpi"),
                    Not(HasSubstr("trip counts")), Not(HasSubstr("without a line"))));
}

TEST(Forms, ALibraryLineWithoutItsCallSiteNamesTheUsersLastLine) {
  Profile profile = zoo();
  profile.sources[1].path = "/home/user/.julia/packages/LLVM/base.jl";
  for (Location& location : profile.kernels[index_of_kernel(profile, "inlined")].code.locations)
    location.inlined_at = no_location;
  EXPECT_THAT(text_report({Survey(profile, "inlined")}), HasSubstr("the last line of yours before it is zoo.cu:"));
}

// These go by the code alone, so they cover the architectures that there is no recording for.
class FormsInCode : public CompiledCode {
 protected:
  struct Subject {
    explicit Subject(const Kernel& kernel) : code(kernel.code), counts(kernel), graph(code, {}), flow(code, graph) {}

    // Those whose opcode matches.
    [[nodiscard]] std::vector<std::uint32_t> all(std::initializer_list<std::string_view> opcodes) const {
      std::vector<std::uint32_t> found = all_instructions(counts.kernel());
      std::erase_if(found, [&](std::uint32_t i) { return !Instruction(code.sass[i]).is_one_of(opcodes); });
      return found;
    }
    std::set<std::string_view> forms_of(std::initializer_list<std::string_view> opcodes, auto find_form) {
      std::set<std::string_view> forms;
      for (const std::uint32_t i : all(opcodes)) {
        Cause cause{.instruction = i};
        find_form(cause, flow, counts);
        if (cause.form != nullptr) forms.insert(cause.form->name);
      }
      return forms;
    }
    // Of the condition that is nearest before the last such instruction, if one thread goes on to the end.
    std::string_view design_of_last(std::initializer_list<std::string_view> opcodes, bool has_one_thread = true) {
      std::uint32_t guarded = all(opcodes).back();
      const auto is_a_condition = [&](std::uint32_t i) {
        const Block& block = graph[graph.block_of(i)];
        return code.sass[i].starts_with('@') &&
               graph.dominates(graph.block_of(i), graph.block_of(all(opcodes).back())) &&
               (block.loop == no_block || !has_one_thread);
      };
      while (!is_a_condition(guarded)) --guarded;
      const Register guard{Register::File::predicate,
                           static_cast<std::uint8_t>(*Instruction(code.sass[guarded]).guard())};
      const std::uint32_t condition = flow.writers_of(guarded, guard).instructions.at(0);
      threads::IdledCode idled{{}, has_one_thread};
      for (std::uint32_t i = condition + 1; i <= all(opcodes).back(); ++i) idled.instructions.push_back(i);
      const CauseForm* form = threads::form_by_design(flow, condition, idled);
      return form == nullptr ? "none" : form->name;
    }

    const Code& code;
    KernelCounts counts;
    FlowGraph graph;
    DataFlow flow;
  };
};

TEST_P(FormsInCode, AreThoseOfTheirKernelsNames) {
  const std::map<std::string, Kernel> kernels = kernels_in(read_file(in_project("tests/data/advice.cu")));
  const auto of = [&](const char* symbol) { return Subject(kernels.at(symbol)); };
  for (const auto& [symbol, form] : {std::pair("stride", "stride"),
                                     {"stride_of_a_row", "stride"},
                                     {"array_of_structs", "array_of_structs"},
                                     {"gather", "gather"},
                                     {"gather_of_fields", "gather"},
                                     {"own_run", "own_run"}})
    EXPECT_THAT(of(symbol).forms_of({"LDG"}, global::find_form_of_scattering), ElementsAre(form)) << symbol;
  EXPECT_THAT(of("hashed").forms_of({"STG"}, global::find_form_of_scattering), IsEmpty());
  for (const auto& [symbol, form] :
       {std::pair("local_array", "local_array"), {"spill", "spill"}, {"print", "printf_arguments"}})
    EXPECT_THAT(of(symbol).forms_of({"LDL", "STL"}, global::find_form_of_local_memory), ElementsAre(form)) << symbol;

  EXPECT_EQ(of("one_thread_stores").design_of_last({"RED", "REDG"}), "one_thread");
  EXPECT_EQ(of("counter").design_of_last({"RED", "REDG"}), "one_thread");
  EXPECT_EQ(of("print").design_of_last({"CALL"}), "one_thread");
  EXPECT_EQ(of("one_thread_works").design_of_last({"STG"}), "none");
  EXPECT_EQ(of("reduction").design_of_last({"STS"}, false), "reduction");

  Subject sine = of("sine");
  const std::vector<std::uint32_t> branches = sine.all({"BRA"});
  const auto loops = [&](std::uint32_t i) { return sine.graph.leaves_loop(sine.graph.block_of(i)); };
  for (const std::uint32_t branch : {branches.front(), *std::ranges::find_if(branches, loops)})
    EXPECT_THAT(routine_form_at(sine.flow, branch),
                testing::Pointee(testing::Field(&CauseForm::title, HasSubstr("sin"))));
  EXPECT_EQ(routine_form_at(sine.flow, sine.all({"STG"}).back()), nullptr);
  Subject power = of("power");
  EXPECT_EQ(routine_form_at(power.flow, power.all({"BRA"}).front()), nullptr) << "that is the user's own branch";
  EXPECT_THAT(routine_form_at(power.flow, power.all({"RET"}).front()),
              testing::Pointee(testing::Field(&CauseForm::title, HasSubstr("pow"))));
}

INSTANTIATE_TEST_SUITE_P(OnEachArchitecture, FormsInCode, testing::Values(70, 75, 80, 90, 100, 120),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace lanescope::test
