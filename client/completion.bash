# Bash completion for all of the programs. It reads their own --help,
# so it knows every command, flag and choice that they do.

_blizzard_complete() {
  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} ask=("$1") pick
  # Bash makes three words of --format=json.
  if [[ $word == = ]]; then
    word=
  elif [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if [[ $word == -* ]]; then
    pick='s/^  (-h, ?)?(--[a-z-]+).*/\2/p'
  elif [[ $flag =~ ^--[a-z-]+$ ]]; then
    # The choices end a flag's help, which may start on the next line.
    pick="/^  $flag /{/  .*  /!N; s/ \(default\)//; s/.*: ([a-z_-]+(, [a-z_-]+)+)$/\1/p}"
  elif ((COMP_CWORD == 1)); then
    pick='s/^  ([a-z]+)  .*/\1/p; /^Usage:$/,/^$/s/^  blizzard-check ([a-z-]+) .*/\1/p'
  else
    COMPREPLY=()
    return
  fi
  [[ ${1##*/} != blizzard ]] || ((COMP_CWORD == 1)) || ask+=("${COMP_WORDS[1]}")
  mapfile -t COMPREPLY < <(
    compgen -W "$("${ask[@]}" --help 2>/dev/null | sed -nE "$pick" | tr , ' ')" -- "$word")
}

# With nothing else to offer, file names.
complete -o default -F _blizzard_complete blizzard blizzard-check blizzard-server blizzard-worker
