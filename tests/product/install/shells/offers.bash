# offers.bash SHARE LINE...: types each line into a real bash, and prints what it offers, then END.
share=$1
shift
{
  printf 'source %q\n' "$share/bash-completion/completions/vitrine"
  # shellcheck disable=SC2016  # For the other shell.
  echo 'show() { shift "$1"; for word; do [[ $word == "$typed" ]] || echo "$word"; done; echo END; }'
  for line; do
    eval "words=($line%)"
    # shellcheck disable=SC2154  # The line above sets it.
    printf 'typed=%q\n' "${words[-1]%\%}"
    # M-* inserts every completion, and C-a goes to the start of the line.
    printf '%s\e*\001show %d \n' "$line" "${#words[@]}"
  done
} | TERM=dumb INPUTRC=/dev/null bash --norc --noprofile -i
