export const HOST = 'claude';
/** Claude Code fills this in, in a hook's arguments. A project's `env` cannot change it. */
export const PROJECT_PLACEHOLDER = '${CLAUDE_PROJECT_DIR}';
/** `1` or `0` in a hook's environment. A project's `env` cannot change it either. */
export const ATTENDED = 'CLAUDE_CODE_SESSION_ATTENDED';
