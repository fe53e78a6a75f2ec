# offers.zsh SHARE LINE...: types each line into a real zsh, and prints what it offers, then END.
zmodload zsh/zpty
export SHARE=$1 ANSWERS=$HOME/answers TERM=dumb
shift
cat >$HOME/setup.zsh <<'SETUP'
fpath=($SHARE/zsh/site-functions $fpath)
autoload -U compinit && compinit -u -D
insert-all() { _main_complete; compstate[insert]=all; compstate[list]= }
zle -C insert-all complete-word insert-all
answer() {
  local typed=$BUFFER before=(${(z):-$BUFFER%})
  zle insert-all
  local after=(${(z)BUFFER})
  [[ $BUFFER == $typed ]] || print -rl -- ${${(Q)after[$#before,-1]}%=} >>$ANSWERS
  print END >>$ANSWERS
  BUFFER=
}
zle -N answer
bindkey -e '^T' answer
PS1='re''ady> '
SETUP
zpty shell zsh -f -i
zpty -w shell 'source $HOME/setup.zsh'
for line; do
  zpty -r shell _ '*ready> *'
  zpty -w shell $line$'\C-T'
done
zpty -w shell exit
zpty -r shell >/dev/null
cat $ANSWERS
