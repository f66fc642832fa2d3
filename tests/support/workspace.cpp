#include "tests/support/workspace.hpp"

#include <cstdlib>
#include <format>

#include "core/support/text.hpp"
#include "tests/support/ssh_server.hpp"

namespace lanescope::test {

Workspace::Workspace() {
  for (const char* folder : {"a földer", "tmp"}) fs::create_directory(root_.path() / folder);
  fs::current_path(root_.path() / "a földer");
  set_variable("TMPDIR", root_.path() / "tmp");
  set_variable("XDG_CACHE_HOME", root_.path() / "cache");
  set_variable("XDG_CONFIG_HOME", root_.path() / "settings");
  set_variable("PATH", std::format("{}:{}", program_folder().string(), std::getenv("PATH")));
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::current_path(original_folder_, ignored);
  for (const auto& [name, value] : original_variables_) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

void Workspace::set_variable(const std::string& name, const std::string& value) {
  const char* original = std::getenv(name.c_str());
  original_variables_.try_emplace(name, original == nullptr ? std::nullopt : std::optional<std::string>(original));
  setenv(name.c_str(), value.c_str(), 1);
}

Outcome Workspace::shell(const std::string& command) const {
  const std::string out = root_.path() / "out";
  const std::string err = root_.path() / "err";
  const std::string status =
      output_of({"/bin/sh", "-c", R"(timeout -k 5 100 bash -c "$1" >"$2" 2>"$3"; echo $?)", "sh", command, out, err});
  return {std::stoi(status), read_file(out), read_file(err)};
}

void Workspace::write_script(const fs::path& path, const std::string& commands) {
  replace_file(path, "#!/bin/bash\n" + commands + '\n');
  fs::permissions(path, fs::perms::owner_all);
}

void Workspace::fake_the_gpu() {
  const fs::path driver = program_folder().parent_path() / "fake-driver";
  set_variable("LD_LIBRARY_PATH", driver);
  set_variable("LANESCOPE_COLLECTOR", driver / "libcuda.so.1");
  set_variable("LANESCOPE_CUPTI", driver / "libcuda.so.1");
  set_variable("LANESCOPE_NVDISASM", root_.path() / "nvdisasm");
  write_script(root_.path() / "nvdisasm", shell_words({"cat", recorded("zoo.nvdisasm.txt")}));
  write_script("replay", shell_words({"cp", "-r", "--no-preserve=mode", recorded("spool/process")}) +
                             R"( "$LANESCOPE_SPOOL/$$")");
  set_variable("FAKE_LAUNCH", shell_words({fs::absolute("replay")}));
}

bool Workspace::offer_ssh_host() {
  const std::optional<fs::path> folder = set_up_ssh_server("home");
  if (folder) set_variable("PATH", std::format("{}:{}", folder->string(), std::getenv("PATH")));
  return folder.has_value();
}

std::string Workspace::nvcc() { return shell_words({in_project("scripts/nvcc")}); }

bool Workspace::has_nvcc() const { return shell(nvcc() + " --version").status == 0; }

bool Workspace::has_gpu() const { return shell("lanescope doctor").status == 0 && has_nvcc(); }

void Workspace::compile(const fs::path& source, const std::string& options) const {
  const Outcome built =
      shell(std::format("{} -arch=native {} {} -o program", nvcc(), options, shell_words({in_project(source)})));
  ASSERT_EQ(built.status, 0) << built.err;
}

}  // namespace lanescope::test
