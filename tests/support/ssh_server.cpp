#include "tests/support/ssh_server.hpp"

#include <unistd.h>

#include <format>

#include "core/support/processes.hpp"
#include "core/support/text.hpp"

namespace lanescope::test {

std::optional<fs::path> set_up_ssh_server(const fs::path& home) {
  const std::optional<fs::path> ssh = find_executable("ssh", folders_in("PATH"));
  if (!ssh || !fs::exists("/usr/sbin/sshd")) return std::nullopt;
  if (geteuid() == 0) fs::create_directories("/run/sshd");
  std::string folder = fs::absolute(home).parent_path().parent_path() / "ssh";
  fs::create_directories(folder);
  fs::create_directories(home);
  for (const char* key : {"/host", "/user"})
    output_of({ssh->parent_path() / "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder + key});

  std::string variables = shell_words({"HOME=" + fs::absolute(home).string()});
  for (const char* name :
       {"PATH", "TMPDIR", "LD_LIBRARY_PATH", "LANESCOPE_COLLECTOR", "LANESCOPE_CUPTI", "LANESCOPE_NVDISASM"}) {
    if (const char* value = std::getenv(name)) variables += ' ' + shell_words({std::format("{}={}", name, value)});
  }
  replace_file(folder + "/shell", std::format("cd {}; exec env {} sh -c \"$SSH_ORIGINAL_COMMAND\"\n",
                                              shell_words({fs::absolute(home)}), variables));
  replace_file(folder + "/sshd_config", std::format("HostKey {0}/host\nAuthorizedKeysFile {0}/user.pub\nStrictModes "
                                                    "no\nUsePAM no\nLogLevel ERROR\nForceCommand sh {0}/shell\n",
                                                    folder));
  replace_file(folder + "/known_hosts", "gpu " + read_file(folder + "/host.pub"));
  replace_file(folder + "/config", std::format("ProxyCommand setsid /usr/sbin/sshd -i -f {0}/sshd_config\nIdentityFile "
                                               "{0}/user\nUserKnownHostsFile {0}/known_hosts\nBatchMode yes\n",
                                               folder));
  replace_file(folder + "/ssh",
               std::format("#!/bin/bash\necho $$ >{0}/pid\nexec {1} -F {0}/config \"$@\"\n", folder, ssh->string()));
  fs::permissions(folder + "/ssh", fs::perms::owner_all);
  return folder;
}

}  // namespace lanescope::test
