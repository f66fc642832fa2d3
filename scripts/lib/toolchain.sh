# shellcheck shell=bash
# Debian 12's own compiler and CMake are too old, so the scripts do not install them, but say how to get newer ones.

# Whether version $1 is at least $2.
is_at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# conda-forge's GCC looks for headers and libraries only in a system root of its own.
flags_for_conda_gcc() {
  local system
  system=$(uname -m)-linux-gnu
  echo "--sysroot=/ -B/usr/lib/$system -idirafter /usr/include/$system -Wl,-rpath-link,/usr/lib/$system"
}

require_toolchain() {
  local gcc_version cmake_version
  gcc_version=$("${CXX:-c++}" -dumpfullversion 2>/dev/null || true)
  cmake_version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p' || true)
  is_at_least "$gcc_version" 16 && is_at_least "$cmake_version" 4.4 && return
  say "building needs GCC 16 and CMake 4.4. Found: GCC ${gcc_version:-none} (as ${CXX:-c++}), CMake ${cmake_version:-none}.
If your distribution has no such packages, get them from conda-forge, and start again:
  micromamba create -y -p ~/gcc16 -c conda-forge gxx=16 cmake=4.4
  export PATH=~/gcc16/bin:\$PATH CXXFLAGS='$(flags_for_conda_gcc)'"
  exit 2
}
