# shellcheck shell=bash
# Completes the subcommands and options that the program's --help lists, and otherwise file names.

_zygote() {
  local program=$1 current=$2 word commands command='' words=''
  commands=$("$program" --help 2>/dev/null | sed -nE '/^Commands:/,/^$/ s/^  ([^ ]+).*/\1/p')
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ -z $command ]] && grep -qxF -e "$word" <<<"$commands"; then command=$word; fi
  done
  if [[ $current == -* ]]; then
    words=$("$program" ${command:+"$command"} --help 2>/dev/null | sed -nE 's/^  (-.,)?(--[a-z-]+).*/\2/p')
  elif [[ -z $command && $3 != --socket* ]]; then
    words=$commands
  elif [[ $3 == --shell ]]; then
    words='bash fish sh zsh'
  elif [[ $command == explain && ($3 == explain || $3 == --) ]]; then
    words=$(compgen -c -- "$current")
  elif [[ $3 == service ]]; then
    words='list start stop restart status wait'
  elif [[ ($command == logs || $command == service) && $3 != --socket* ]]; then
    words=$("$program" service 2>/dev/null | sed '1d; s/ .*//')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _zygote zygoted zygotectl zygote-init
