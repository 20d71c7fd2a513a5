# What a host starts for each hook event, as Bash starts many times faster than Node:
#
#   bash -p client.sh NODE PROGRAM hook HOST [OPTION...]
#
# The daemon answers if it can. If not, the arguments are run as a command. If that fails too, the call is refused with
# exit status 2 and a message on standard error, which every host takes for a deny. `wire.ts` describes the exchange.

# `daemon` is absent, barred, knocked or proved.
LC_ALL=C IFS= SECONDS=0 home=$HOME daemon=absent nul=
trap '' PIPE
for word; do
  [[ $previous == --home ]] && home=$word
  previous=$word
done
state=$home/.local/state/gatehouse

# Under `gatehouse run`, any process could pose as the daemon. See `sandbox/channel.ts`.
for run in "$state"/sandboxes/*.json; do
  [[ -f $run && ! -f ${run%json}mark ]] && daemon=barred
done

# The knock goes out first, so that the daemon wakes while Bash reads on. Bash cannot limit the time to connect.
[[ $daemon == absent && -f $state/daemon/address && -O $state/daemon/address ]] && {
  IFS=' ' read -r version pid port knock proof <"$state/daemon/address" && [[ $version == 1 && -n $proof ]] &&
    kill -0 "$pid" && exec 3<>"/dev/tcp/127.0.0.1/$port" && printf '%s\n' "$knock" >&3 && daemon=knocked
} 2>/dev/null

# In seconds: for all of it, which is under the timeout that hosts are given; and for a sign of life from the daemon.
time_limit=27 patience=2
# In bytes. Bash is slow with more, so a longer payload goes past the daemon.
longest=131072
# Bash 3, which macOS has, can only read a byte at a time.
if [[ $BASH_VERSION > 4.1 ]]; then count=(-N); else count=(-d '' -n); fi
# Bash exports these by itself, and would send each in a piece of its own.
export -n OLDPWD PWD SHLVL
set -- "$@" --caller "$PPID"

refuse() {
  # A host may take a payload that cannot be written for a hook that is broken, and run the call.
  read -r -t $patience < <(exec 2>/dev/null; command -p cat >/dev/null; echo)
  printf 'Gatehouse denies this call, because %s. Tell the person to run "gatehouse doctor".\n' "$1" >&2
  exit 2
}

# Sets `reply` from descriptor 3, and fails if the sender hands the call back, falls silent or dies.
read_reply() {
  local length=
  while read -r -u 3 -t $patience length || return; do
    [[ -z $length ]] || break
    ((SECONDS < time_limit)) || return
  done
  # The reply comes in one piece with its length, and a time limit would slow the reading of each byte.
  reply=
  [[ $length == 0 ]] || read -r -u 3 "${count[@]}" "$length" reply
}

answer() {
  [[ -z $reply ]] || printf '%s\n' "$reply" || refuse 'its reply cannot be written'
  exit 0
}

ask_daemon() {
  read -r -u 3 -t $patience "${count[@]}" ${#proof} heard && [[ $heard == "$proof" ]] && daemon=proved &&
    [[ -z $nul ]] && ((${#payload} < longest)) && { export -p && printf '%s\0' '' $# "$@" "$payload"; } >&3 &&
    read_reply
}

if [[ $daemon == knocked ]]; then
  # Bash 3 stops at a NUL, which no variable can hold. What came before it must not pass for the payload.
  read -r "${count[@]}" $longest payload && ((${#payload} < longest)) && nul='\0'
  ask_daemon "$@" 2>/dev/null && answer
  exec 3>&-
  # The command gets what was read, and then any that was not.
  exec < <(exec 2>/dev/null; printf "%s$nul" "$payload"; [[ -z $nul ]] && ((${#payload} < longest)) || command -p cat)
fi
[[ $daemon == proved || $daemon == barred ]] || set -- "$@" --start-daemon

# The reply follows a NUL, apart from any complaint, so that the host need not wait for Node to end.
ask_command() {
  # The clock is read once: with a timeout of 0, `read` would succeed and read nothing.
  (((time_left = time_limit - SECONDS) > 0)) || refuse 'it reached no verdict in time'
  exec 3< <(exec "$@" --framed <&4 2>&1 4<&-)
  read -r -u 3 -d '' -t $time_left complaint && read_reply && answer
  kill -KILL $! 2>/dev/null
}

# These spare Node work that pays off only in a process that lives on. A Node that lacks one ends before it reads.
brief=(--no-rehash-snapshot --no-sparkplug --regexp-tier-up-ticks=100 --min-semi-space-size=4 --v8-pool-size=1)
node=$1
shift
exec 4<&0
ask_command "$node" "${brief[@]}" "$@"
[[ $complaint == *': bad option: --'* ]] && ask_command "$node" "$@"
refuse "it failed (${complaint:-no verdict came})"
