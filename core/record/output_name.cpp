#include "core/record/output_name.hpp"

#include <unistd.h>

#include <format>
#include <random>

#include "core/profile/profile_file.hpp"
#include "core/spool/ranks.hpp"
#include "core/support/error.hpp"

namespace lanescope {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string value_of(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr)
    throw Error("The profile's name has %q{{{0}}}, but {0} is not set. Check that the launcher sets it.", variable);
  return value;
}

fs::path with_infix(fs::path path, const std::string& infix) {
  if (path.extension() == profile_extension) path.replace_extension();
  return path += std::format(".{}{}", infix, profile_extension);
}

// Counts can be recorded again, but not what the user has written on them.
fs::path name_without_notes(const fs::path& wanted) {
  fs::path path = wanted;
  for (int number = 2; has_notes(path); ++number) {
    path.replace_filename(std::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return path;
}

// The run may have taken hours, so any place is better than none.
fs::path save_somewhere(Profile& profile, const fs::path& wanted) {
  try {
    save_profile(profile, wanted);
    return wanted;
  } catch (const Error& error) {
    fs::path refuge =
        fs::temp_directory_path() / std::format("rescued-{:08x}{}", std::random_device()(), profile_extension);
    profile.run.problems.push_back(std::format("{} The profile went to {} instead.", error.what(), refuge.string()));
    save_profile(profile, refuge);
    return refuge;
  }
}

}  // namespace

fs::path default_profile_name(const fs::path& program) { return program.filename() += profile_extension; }

fs::path output_name(const fs::path& wanted, const fs::path& program) {
  std::string name = wanted.empty() ? default_profile_name(program).string() : "";
  bool is_own = false;
  for (std::string_view rest = wanted.native(); !rest.empty();) {
    std::size_t length = 2;
    if (rest.starts_with("%p") || rest.starts_with("%h")) {
      name += rest[1] == 'p' ? std::to_string(getpid()) : host_name();
      is_own = true;
    } else if (const std::size_t end = rest.find('}'); rest.starts_with("%q{") && end != std::string_view::npos) {
      name += value_of(std::string(rest.substr(3, end - 3)));
      length = end + 1;
      is_own = true;
    } else {
      name += rest.front();
      length = rest.starts_with("%%") ? 2 : 1;
    }
    rest.remove_prefix(length);
  }
  const std::optional<Rank> rank = is_own ? std::nullopt : own_rank();
  fs::path path = rank ? with_infix(name, std::format("rank{}", rank->number)) : fs::path(name);
  check_profile_replaceable(path);
  return path;
}

fs::path save_recording(Profile& profile, const fs::path& output, bool is_flawed) {
  return save_somewhere(profile,
                        name_without_notes(is_flawed && fs::exists(output) ? with_infix(output, "partial") : output));
}

}  // namespace lanescope
