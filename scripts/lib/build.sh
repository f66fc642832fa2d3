# shellcheck shell=bash
# What the scripts share: install what is missing, then build into build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
source "$root/scripts/lib/packages.sh"
source "$root/scripts/lib/syntax-highlighting.sh"
source "$root/scripts/lib/toolchain.sh"

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}

# Installs what the product needs, and the packages given as arguments.
install_dependencies() {
  require_toolchain
  if ! command -v apt-get >/dev/null; then
    [[ -d $root/build ]] || say "there is no apt-get here: install the libraries in docs/building.md yourself"
    return
  fi
  local codename packages=(libc6-dev ninja-build pkgconf qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev
    nlohmann-json3-dev libcli11-dev libedlib-dev libiberty-dev libprotozero-dev libsimdjson-dev libzip-dev libxxhash-dev fonts-dejavu-core "$@")
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  case $codename in
    bookworm | noble)
      install_packages "${packages[@]}" dpkg-dev extra-cmake-modules qt6-tools-dev qt6-l10n-tools
      build_syntax_highlighting "$root/build/deps" "$codename"
      ;;
    *) install_packages "${packages[@]}" libkf6syntaxhighlighting-dev ;;
  esac
}

test_packages=(libgtest-dev libgmock-dev libbenchmark-dev openssh-client openssh-server openmpi-bin)
# shellcheck disable=SC2034 # for the scripts that source this
lint_packages=(git clang-format-22 clang-tidy-22 shellcheck)

# Some tests need nvdisasm and cuobjdump, which a small toolkit lacks.
install_test_dependencies() {
  install_dependencies "${test_packages[@]}"
  local prefix=$root/build/deps/cuda-tools
  if hash nvdisasm cuobjdump 2>/dev/null || ! hash nvcc micromamba 2>/dev/null; then return; fi
  [[ -x $prefix/bin/cuobjdump ]] || quietly micromamba create -y -p "$prefix" -c conda-forge cuda-nvdisasm=13 cuda-cuobjdump=13
  PATH+=:$prefix/bin
}

# `build product` builds what a user needs, `build tests` the tests and benchmarks too.
build() {
  local options=() target=lanescope-product
  if [[ $1 == tests ]]; then
    install_test_dependencies
    target=all
    grep -qs '^LANESCOPE_TESTS:BOOL=ON' "$root/build/CMakeCache.txt" || options+=(-DLANESCOPE_TESTS=ON)
  else
    install_dependencies
  fi
  # A toolkit may have been installed since the last time.
  if command -v nvcc >/dev/null && ! grep -qs '^CUPTI_INCLUDE_DIR:PATH=/' "$root/build/CMakeCache.txt"; then
    options+=('-UCUDAToolkit*')
  fi
  if [[ ! -e $root/build/build.ninja || ${#options[@]} -gt 0 ]]; then
    cmake -S "$root" --preset default --log-level=NOTICE "${options[@]}" >&2
  fi
  if ! ninja -C "$root/build" -n "$target" | grep -q 'no work to do'; then
    cmake --build "$root/build" --target "$target" >&2
  fi
}
