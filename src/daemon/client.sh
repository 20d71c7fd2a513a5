# What a host starts for each hook event, as Bash starts many times faster than Node:
#
#   bash -p client.sh NODE PROGRAM hook HOST [OPTION...]
#
# The daemon answers if it can. If not, the arguments are run as a command. If that fails too, the call is refused with
# exit status 2 and a message on standard error, which every host takes for a deny. `wire.ts` describes the exchange.

LC_ALL=C IFS= SECONDS=0
# In seconds: for all of it, which is under the timeout that hosts are given; and for a sign of life from the daemon.
time_limit=27 patience=2
# In bytes. Bash is slow with more, so a longer payload goes past the daemon.
longest=131072

trap '' PIPE
# Bash 3, which macOS has, can only read a byte at a time.
if [[ $BASH_VERSION > 4.1 ]]; then count=(-N); else count=(-d '' -n); fi

home=$HOME
for word; do
  [[ $previous == --home ]] && home=$word
  previous=$word
done
set -- "$@" --caller "$PPID"

answer() {
  [[ -z $1 ]] || printf '%s\n' "$1" || refuse 'its reply cannot be written'
  exit 0
}

refuse() {
  printf 'Gatehouse denies this call, because %s. Tell the person to run "gatehouse doctor".\n' "$1" >&2
  exit 2
}

# Whether this runs under `gatehouse run`, where any process could pose as the daemon. See `sandbox/channel.ts`.
is_confined() {
  local run
  for run in "$home"/.local/state/gatehouse/sandboxes/*.json; do
    [[ -f $run && ! -f ${run%json}mark ]] && return
  done
}

# Opens descriptor 3, and succeeds if what is at its other end has proved to be this user's daemon.
connect() {
  local file=$home/.local/state/gatehouse/daemon/address version pid port knock proof heard
  [[ -f $file && -O $file ]] && IFS=' ' read -r version pid port knock proof <"$file" &&
    [[ $version == 1 && -n $proof ]] && kill -0 "$pid" &&
    exec 3<>"/dev/tcp/127.0.0.1/$port" && printf '%s\n' "$knock" >&3 &&
    read -r -t $patience "${count[@]}" ${#proof} heard <&3 && [[ $heard == "$proof" ]]
}

# Sets `reply`, and fails if the daemon hands the call back, falls silent or dies.
ask_daemon() {
  local length=
  { export -p && printf '%s\0' '' $# "$@" "$payload"; } >&3 || return
  while [[ -z $length ]]; do
    ((SECONDS < time_limit)) && read -r -t $patience length <&3 || return
  done
  # The reply comes in one piece with its length, and a time limit would slow the reading of each byte.
  reply=
  [[ $length == 0 ]] || read -r "${count[@]}" "$length" reply <&3
}

pass_on_payload() {
  printf %s "$payload"
  ((${#payload} < longest)) || command -p cat
}

read -r "${count[@]}" $longest payload
if is_confined; then
  :
elif connect 2>/dev/null; then
  ((${#payload} < longest)) && ask_daemon "$@" 2>/dev/null && answer "$reply"
else
  set -- "$@" --start-daemon
fi
exec 3>&-
# The clock is read once: with a timeout of 0, `read` would succeed and read nothing.
(((time_left = time_limit - SECONDS) > 0)) || refuse 'it reached no verdict in time'

# The reply comes between two NULs, apart from any complaint, so that the host need not wait for Node to end.
exec 3< <(exec 2>&1; exec "$@" --framed < <(pass_on_payload))
read -r -d '' -t $time_left complaint <&3 && read -r -d '' -t $patience reply <&3 && answer "$reply"
kill -KILL $! 2>/dev/null
refuse "it failed (${complaint:-no verdict came})"
