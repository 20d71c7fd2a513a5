{ trap 'echo "${refusal:-Gatehouse is damaged.}" >&2; exec &>/dev/null 5>&-; command -p cat <&0 & exit 2' EXIT; }
{
# What a host starts for each hook event, as Bash starts many times faster than Node:
#
#   bash -p client.sh NODE PROGRAM hook HOST [OPTION...]
#
# The daemon answers if it can. If not, the arguments are run as a command. `wire.ts` describes the exchange.
#
# Any end but `finish` refuses the call, with exit status 2 and a message on standard error, which every host takes for a
# deny. The payload is read away, since a host may take one that it cannot write for a broken hook, and run the call.
# The braces start at the first byte, so that a file that is cut off is a syntax error. `hosts/guards.ts` covers an empty one.
#
# Some hosts run the call when their timeout ends a hook. So this process waits only in `read -t`. All else that can
# block (state files, the connection, the host's pipes) is left to a child, which is killed when its time is up.

LC_ALL=C IFS= SECONDS=0 home=$HOME
refusal='Gatehouse denies this call, because its hook was interrupted. Tell the person to run "gatehouse doctor".'
trap '' PIPE
for word; do
  [[ $previous == --home ]] && home=$word
  # A hook that waits for the person holds no call, and outlasts the time limits here and in the daemon.
  [[ $word == --wait ]] && trap - EXIT && exec "$@"
  previous=$word
done
state=$home/.local/state/gatehouse

# In seconds: for all of it, which is under the timeout that hosts are given; and for a sign of life from the daemon.
time_limit=27 patience=2
# In bytes. Bash is slow with more, so a longer payload goes past the daemon.
longest=131072
# Bash 3, which macOS has, can only read a byte at a time.
if [[ $BASH_VERSION > 4.1 ]]; then count=(-N); else count=(-d '' -n); fi
# Bash exports these by itself, and would send each in a piece of its own.
export -n OLDPWD PWD SHLVL
set -- "$@" --caller "$PPID" "--folder=$PWD"

finish() {
  trap - EXIT
  exit 0
}

refuse() {
  kill -KILL $! 2>/dev/null
  refusal="Gatehouse denies this call, because $1. Tell the person to run \"gatehouse doctor\"."
  exit
}

# `read` from descriptor 3, in the time that is left. With a timeout of 0, it would succeed and read nothing.
await() {
  (((time_left = time_limit - SECONDS) > 0)) || time_left=1
  read -r -u 3 -t $time_left "$@"
}

# Descriptor 5 is the host's standard output.
send_reply() {
  [[ -z $reply ]] || printf '%s\n' "$reply" >&5
}

# Connects descriptor 3 to the daemon and sends the client's secret. It prints `knocked` if it did, `barred` inside a
# sandbox, and `absent` if no daemon runs.
knock() {
  # Under `gatehouse run`, any process could pose as the daemon. See `sandbox/channel.ts`.
  for run in "$state"/sandboxes/*.json; do
    [[ -f $run && ! -f ${run%json}mark ]] && echo barred && return 1
  done
  [[ -f $state/daemon/address && -O $state/daemon/address ]] &&
    IFS=' ' read -r version pid port knock proof <"$state/daemon/address" && [[ $version == 1 && -n $proof ]] &&
    kill -0 "$pid" && exec 3<>"/dev/tcp/127.0.0.1/$port" && printf '%s\n' "$knock" >&3 && echo knocked && return
  echo absent
  return 1
}

# Sets `payload`, and fails if more is to come. No variable can hold a NUL, so another byte that JSON forbids stands for it.
read_payload() {
  # `read -N` is many times faster, but drops each NUL. That shows in Linux's count of the bytes that a process has read.
  if [[ $count == -N ]] && { read -r -N 999 before </proc/self/io; [[ $before == 'rchar: '[1-9]* ]]; }; then
    read -r -N $longest payload
    IFS=' ' read -r _ after </proc/self/io
    start=${before%%$'\n'*}
    ((after - ${start#* } - ${#before} > ${#payload})) && payload+=$'\2'
  elif read -r -d '' -n $longest payload && ((${#payload} < longest)); then
    payload+=$'\2'
    return 1
  fi
  ((${#payload} < longest))
}

# Sets `reply`, and fails if the daemon hands the call back, falls silent or dies.
ask_daemon() {
  { export -p && printf '%s\0' '' $# "$@" "$payload"; } >&3 || return
  length=
  while [[ -z $length ]]; do read -r -u 3 -t $patience length || return; done
  # The reply comes in one piece with its length, and a time limit would slow the reading of each byte.
  [[ $length == 0 ]] || read -r -u 3 "${count[@]}" "$length" reply
}

# After `knocked` it prints `answered`, or `unwritten` if the reply could not be written. If the daemon gave no reply, it
# prints whether that knew its own secret (`proved` or `unproved`), and then the whole payload for Node to read.
try_daemon() {
  knock || return
  read_payload && is_whole=yes
  daemon=unproved
  read -r -u 3 -t $patience "${count[@]}" ${#proof} heard && [[ $heard == "$proof" ]] && daemon=proved
  if [[ $daemon == proved && -n $is_whole ]] && ask_daemon "$@"; then
    send_reply && echo answered || echo unwritten
    return
  fi
  exec 3>&- 5>&-
  printf '%s\n%s' $daemon "$payload"
  [[ -n $is_whole ]] || command -p cat
}

is_whole= before= reply= daemon= complaint=
exec 4<&0 5>&1 || refuse 'its reply cannot be written'
exec 3< <(exec <&4 4<&- 2>/dev/null; try_daemon "$@")
read -r -u 3 -t $patience daemon || { kill -KILL $! 2>/dev/null; daemon=absent; }
if [[ $daemon == knocked ]]; then
  await daemon || refuse 'it reached no verdict in time'
  [[ $daemon == answered ]] && finish
  [[ $daemon == unwritten ]] && refuse 'its reply cannot be written'
  exec 4<&3
fi
[[ $daemon == proved || $daemon == barred ]] || set -- "$@" --start-daemon

# Node writes the reply to descriptor 5 and closes it. Then it prints a NUL, which ends any complaint, and `answered`.
# So the host need not wait for Node to end.
ask_command() {
  ((SECONDS < time_limit)) || refuse 'it reached no verdict in time'
  exec 3< <(exec "$@" --from-client <&4 2>&1 4<&-)
  await -d '' complaint && await outcome && [[ $outcome == answered ]] && finish
  kill -KILL $! 2>/dev/null
}

# These spare Node work that pays off only in a process that lives on. A Node that lacks one ends before it reads.
brief=(--no-rehash-snapshot --no-sparkplug --regexp-tier-up-ticks=100 --min-semi-space-size=4 --v8-pool-size=1)
node=$1
shift
ask_command "$node" "${brief[@]}" "$@"
[[ $complaint == *': bad option: --'* ]] && ask_command "$node" "$@"
refuse "it failed (${complaint:-no verdict came})"
}
