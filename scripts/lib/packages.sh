# shellcheck shell=bash
# Installs Debian packages that are missing. Root is used for apt-get and for nothing else.

say() { printf 'lanescope: %s\n' "$*" >&2; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "there is no sudo here. Run this as root, then start again: $*"
    return 1
  fi
}

install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "installing with apt-get, which needs root: ${missing[*]}"
  # One unreachable third-party repository fails the update, but not the installation.
  quietly as_root sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${missing[*]}"
}
