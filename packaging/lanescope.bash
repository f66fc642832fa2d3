# shellcheck shell=bash
# Completion for lanescope. Commands, options and their choices are read from --help, so they are always the program's.

_lanescope() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices
  COMPREPLY=()
  [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" -- "* ]] && return
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -nE '/^(Subcommands|SUBCOMMANDS):/,/^$/s/^  ([a-z]+) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
  elif [[ $previous == --* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -F -- " $previous " | sed -nE 's/.*:\{(.*)\}.*/\1/p' | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lanescope lanescope
