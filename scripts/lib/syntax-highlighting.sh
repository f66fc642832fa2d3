# shellcheck shell=bash
# Debian 12 and Ubuntu 24.04 package KSyntaxHighlighting for Qt 5 only. Their source package builds for Qt 6 unpatched.

# Fetches the distribution's source package into $1, without root and without touching apt's configuration.
fetch_syntax_highlighting() {
  local work=$1 codename=$2
  mkdir -p "$work/lists/partial" "$work/cache" "$work/parts"
  # shellcheck disable=SC2016 # apt expands these fields
  local list_sources=(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)'
    'Created-By: Packages' "Codename: $codename")
  if [[ -z $("${list_sources[@]}") ]]; then
    say "refreshing apt's package lists, which needs root"
    as_root apt-get update -qq
  fi
  "${list_sources[@]}" | sort -u >"$work/sources.list"

  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source ksyntax-highlighting)
}

build_syntax_highlighting() {
  local prefix=$1 codename=$2 work=$1/work
  [[ -e $prefix/syntax-highlighting.done ]] && return
  say "building KSyntaxHighlighting for Qt 6 from the distribution's source package (once, about a minute)"
  rm -rf "$work"
  fetch_syntax_highlighting "$work" "$codename" >&2
  quietly cmake -G Ninja -S "$work"/ksyntax-highlighting-*/ -B "$work/build" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DKDE_INSTALL_LIBDIR=lib -DQT_MAJOR_VERSION=6 \
    -DBUILD_TESTING=OFF -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DNO_STANDARD_PATHS=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_Qt6{Quick,Widgets,PrintSupport}=ON
  quietly cmake --build "$work/build" --target install
  rm -rf "$work"
  touch "$prefix/syntax-highlighting.done"
}
