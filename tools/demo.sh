# shellcheck shell=bash
# `./dev demo`: the stress example and the console, meeting on a free port.

demo_query='int < 5'

has_display() {
  [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} || $OSTYPE == darwin* ]]
}

is_running() { kill -0 "$1" 2>/dev/null; }

stop_demo() {
  # shellcheck disable=SC2086  # Either may be empty.
  kill ${game_pid:-} ${console_pid:-} 2>/dev/null || true
  wait 2>/dev/null
  rm -f "$console_log"
}

# Starts a vitrine command that listens, and sets console_pid and address.
start_console() {
  console_log=$(mktemp)
  trap stop_demo EXIT
  "$@" --listen 127.0.0.1:0 2>>"$console_log" &
  console_pid=$!
  until address=$(sed -n 's/^listening on //p' "$console_log") && [[ $address ]]; do
    is_running "$console_pid" || fail "the console did not start: $(<"$console_log")"
    sleep 0.05
  done
}

demo_in_window() {
  local bin=$1
  start_console "$bin/vitrine" console
  say "close the window, or press x here, to stop"
  VITRINE_CONSOLE=$address "$bin/stress" -n 1000000 <&0 &
  game_pid=$!
  while is_running "$console_pid" && is_running "$game_pid"; do sleep 0.2; done
  local ended=$game_pid
  is_running "$console_pid" || ended=$console_pid
  wait "$ended" || fail "the demo ended with an error: $(<"$console_log")"
}

demo_in_terminal() {
  local bin=$1 file=build/demo.vsnap
  echo "\$ stress -n 1000000 &"
  echo "\$ vitrine capture -o $file"
  start_console "$bin/vitrine" capture -o "$file" --timeout 60
  VITRINE_CONSOLE=$address "$bin/stress" -n 1000000 </dev/null >>"$console_log" 2>&1 &
  game_pid=$!
  wait "$console_pid" || fail "the capture failed: $(<"$console_log")"
  kill "$game_pid"
  game_pid='' console_pid=''

  printf '\n$ vitrine info %s\n' "$file"
  "$bin/vitrine" info "$file"
  printf "\n\$ vitrine query %s '%s' --limit 10\n" "$file" "$demo_query"
  "$bin/vitrine" query "$file" "$demo_query" --limit 10
}
