# shellcheck shell=bash
# What the scripts that make recordings share. They need a GPU, nvcc and a finished build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
lanescope=$root/build/bin/lanescope
[[ -x $lanescope ]] || "$root/scripts/run" --version

nvcc() { "$root/scripts/nvcc" "$@"; }

# Copies files to a folder with a fixed name and goes there, so that no personal path ends up in a recording.
work_in() {
  work=/tmp/$1
  mkdir "$work"
  trap 'rm -rf "$work"' EXIT
  cp -r "${@:2}" "$work"
  cd "$work" || exit
}

# record PROFILE [OPTIONS] -- PROGRAM [ARGS]. The toolkit's headers are not ours to pass on, so they are left out.
record() {
  "$lanescope" record --sources-under . -o "$@"
}
