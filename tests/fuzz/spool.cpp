// A process's checkpoint.
#include "core/profile/limits.hpp"
#include "core/record/recorded_profile.hpp"
#include "core/record/second_run.hpp"
#include "tests/fuzz/fuzzing.hpp"

void lanescope::test::fuzz(std::string_view bytes) {
  Spool spool = read_spool(as_file(bytes, fs::path("process") / spool::checkpoint_file).parent_path().parent_path());
  add_second_run(spool.sum, spool::Checkpoint(spool.sum));
  const Profile profile = recorded_profile(spool, {});
  check_profile(profile);
  if (!profile.kernels.empty()) use(profile);
}
