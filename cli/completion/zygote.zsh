#compdef zygoted zygotectl zygote-init
# Completes the subcommands and options that the program's --help lists, and otherwise file names.

local -a subcommands known choices
subcommands=(${(f)"$($words[1] --help 2>/dev/null | sed -nE '/^Commands:/,/^$/ s/^  ([^ ]+) +/\1:/p')"})
known=(${subcommands%%:*})
local -a typed=(${words[2,CURRENT-1]})
local subcommand=${${typed:*known}[1]}

if [[ $PREFIX == -* ]]; then
  choices=(${(f)"$($words[1] $subcommand --help 2>/dev/null | sed -zE 's/\n {30}/  /g' |
    sed -nE 's/^  (-.,)?(--[a-z-]+)(.*  +(.*)|.*)/\2:\4/p')"})
  _describe option choices
elif [[ -z $subcommand && $#subcommands -gt 0 && $words[CURRENT-1] != --socket* ]]; then
  _describe command subcommands
elif [[ $words[CURRENT-1] == --shell ]]; then
  compadd bash fish sh zsh
elif [[ $subcommand == explain && $words[CURRENT-1] == (explain|--) ]]; then
  _command_names -e
elif [[ $words[CURRENT-1] == service ]]; then
  compadd list start stop restart status wait
elif [[ $subcommand == (logs|service) && $words[CURRENT-1] != --socket* ]]; then
  compadd -- ${(f)"$($words[1] service 2>/dev/null | sed '1d; s/ .*//')"}
else
  _files
fi
