# shellcheck shell=bash
# Runs the steps of .ci/run side by side. Each has a log, which is printed whole when the step ends.

# begin_steps FOLDER
begin_steps() {
  logs=$1
  rm -rf "$logs"
  mkdir "$logs"
  touch "$logs/summary"
  # A lane in the background ignores Ctrl-C.
  trap 'jobs -pr | xargs -r kill' EXIT
}

# Waits for the named steps to end, and succeeds if they all passed.
passed() {
  local name
  for name; do
    until grep -q "^$name " "$logs/summary"; do sleep 1; done
    grep -q "^$name  *passed " "$logs/summary" || return 1
  done
}

clock() { printf '%d:%02d' $(($1 / 60)) $(($1 % 60)); }

# step NAME NEEDED...: a failure stops only the steps that need this one.
step() {
  local name=$1 result=passed start TIMEFORMAT='%0U + %0S' cpu=0
  local command=(env --default-signal=INT nice -n "${niceness:-0}" bash .ci/run "$name")
  if passed "${@:2}"; then
    start=$SECONDS
    say "$(clock "$start") $name"
    cpu=$({ time "${command[@]}" </dev/null &>"$logs/$name.log"; } 2>&1) || result=FAILED
    flock "$logs" sed "s/^/$name| /" "$logs/$name.log"
  else
    start=$SECONDS result=blocked
  fi
  printf '%-16s %-8s %7s %7s %7s\n' "$name" "$result" "$(clock "$start")" "$(clock $((SECONDS - start)))" \
    "$(clock $((cpu)))" | tee -a "$logs/summary"
}

end_steps() {
  local name result
  wait
  # Services that cut a long output keep its end.
  while read -r name result _; do
    [[ $result != FAILED ]] || tail -n 40 "$logs/$name.log" | sed "s/^/$name| /"
  done <"$logs/summary"
  printf '\n%-16s %-8s %7s %7s %7s\n' STEP RESULT START TIME CPU
  cat "$logs/summary"
  say "$(clock "$SECONDS") in all; the logs are in $logs/"
  ! grep -qv ' passed ' "$logs/summary"
}
