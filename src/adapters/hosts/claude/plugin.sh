{
# What Claude Code's plugin starts for each hook event:
#
#   bash -p claude-plugin.sh PROJECT PROGRAM hook claude
#
# A project's `env` reaches a plugin's hooks, and a plugin cannot name the user's home and Node as `install` does. So they
# are taken from the environment that Claude Code began with, or where that cannot be read, from the user's account.
# The braces make a file that is cut off a syntax error, and `guard` is that of `guards.ts`.

project=$1 attended=$CLAUDE_CODE_SESSION_ATTENDED home= settings= inherited= path=
shift
unset HOME
if [[ -r /proc/$PPID/environ ]]; then
  while IFS== read -r -d '' name value; do
    case $name in
      HOME) home=$value ;;
      CLAUDE_CONFIG_DIR) settings=$value ;;
      PATH) inherited=$value ;;
    esac
  done </proc/$PPID/environ
fi
[[ -n $home ]] || home=~

# A shim chooses a binary by the project's files, and the project fills `node_modules`.
IFS=: read -r -a folders <<<"$inherited"
for folder in "${folders[@]}" /opt/homebrew/bin /usr/local/bin /usr/bin "$home"/.local/share/{fnm/aliases/default,mise/installs/node/latest}/bin; do
  [[ $folder == /* && $folder != */shims* && $folder != */node_modules/* ]] && path+=${path:+:}$folder
done

guard='. "${0:?}"; echo Gatehouse is damaged, and denies this call. Tell the person to reinstall it. >&2; exec &>/dev/null; command -p cat <&0 & exit 2'
exec /usr/bin/env -i CLAUDE_CODE_SESSION_ATTENDED="$attended" CLAUDE_PROJECT_DIR="$project" \
  CLAUDE_CONFIG_DIR="${settings:-$home/.claude}" PATH="$path" \
  /bin/bash --norc -p -c "$guard" "${0%/*}/client.sh" node "$@" --home "$home"
}
