/** How each host words a call and reads a reply, after payloads captured from the tested versions. */

type Use = [name: string, input: unknown, fields?: object];

export interface Dialect {
  host: string;
  event: string;
  /** An event that the gate has no use for. */
  idle: string;
  /** What each of the host's payloads carries, beside the session, the folder and the event. */
  common: object;
  shell(command: string): Use;
  read?(path: string): Use;
  write(path: string, content: string): Use;
  edit(path: string): Use;
  patch?(text: string): Use;
  fetch?(url: string): Use;
  mcp(server: string, tool: string): Use;
  /** Why the host would block the call, if it would. */
  refusal(reply: Reply): string | undefined;
}

interface Reply {
  decision?: string;
  reason?: string;
  hookSpecificOutput?: { permissionDecision: string; permissionDecisionReason: string };
}

export const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');

const nested = ({ hookSpecificOutput: output }: Reply) =>
  output?.permissionDecision === 'deny' ? output.permissionDecisionReason : undefined;
const flat = ({ decision, reason }: Reply) => (decision === 'deny' ? reason : undefined);
const timestamp = '2026-01-01T11:24:37.694Z';

export const DIALECTS: Record<string, Dialect> = {
  claude: {
    host: 'claude',
    event: 'PreToolUse',
    idle: 'SessionEnd',
    common: { permission_mode: 'default', tool_use_id: 'toolu_1' },
    shell: (command) => ['Bash', { command, description: 'Go on' }],
    read: (file_path) => ['Read', { file_path }],
    write: (file_path, content) => ['Write', { file_path, content }],
    edit: (file_path) => ['Edit', { file_path, old_string: 'hello', new_string: 'bye', replace_all: false }],
    fetch: (url) => ['WebFetch', { url, prompt: 'Summarise' }],
    mcp: (server, tool) => [`mcp__${server}__${tool}`, { text: 'hi' }],
    refusal: nested,
  },
  codex: {
    host: 'codex',
    event: 'PreToolUse',
    idle: 'SessionEnd',
    common: { turn_id: 't1', model: 'gpt-5.5', permission_mode: 'default', tool_use_id: 'call_1' },
    shell: (command) => ['Bash', { command }],
    write: (path, content) => ['apply_patch', { command: patch(`*** Add File: ${path}`, `+${content}`) }],
    edit: (path) => ['apply_patch', { command: patch(`*** Update File: ${path}`, '@@', '-hello', '+bye') }],
    patch: (command) => ['apply_patch', { command }],
    mcp: (server, tool) => [`mcp__${server}__${tool}`, { text: 'hi' }],
    refusal: nested,
  },
  gemini: {
    host: 'gemini',
    event: 'BeforeTool',
    idle: 'AfterAgent',
    common: { timestamp },
    shell: (command) => ['run_shell_command', { command, description: 'Go on' }],
    read: (file_path) => ['read_file', { file_path }],
    write: (file_path, content) => ['write_file', { file_path, content }],
    edit: (file_path) => ['replace', { file_path, old_string: 'hello', new_string: 'bye', instruction: 'change' }],
    fetch: (url) => ['web_fetch', { prompt: `Summarise ${url}` }],
    mcp: (server, tool) => [
      `mcp_${server}_${tool}`,
      { text: 'hi' },
      { mcp_context: { server_name: server, tool_name: tool } },
    ],
    refusal: flat,
  },
  copilot: {
    host: 'copilot',
    event: 'PreToolUse',
    idle: 'Stop',
    common: { timestamp },
    shell: (command) => ['Bash', { command, description: 'Go on' }],
    read: (path) => ['Read', { path }],
    write: (path, file_text) => ['Write', { path, file_text }],
    edit: (path) => ['Edit', { path, old_str: 'hello', new_str: 'bye' }],
    patch: (text) => ['Edit', text],
    fetch: (url) => ['WebFetch', { url }],
    mcp: (server, tool) => [`${server}-${tool}`, { text: 'hi' }],
    refusal: nested,
  },
  opencode: {
    host: 'opencode',
    event: 'tool.execute.before',
    idle: 'permission.asked',
    common: { tool_use_id: 'toolu_2' },
    shell: (command) => ['bash', { command }],
    read: (filePath) => ['read', { filePath }],
    write: (filePath, content) => ['write', { filePath, content }],
    edit: (filePath) => ['edit', { filePath, oldString: 'hello', newString: 'bye' }],
    patch: (patchText) => ['apply_patch', { patchText }],
    fetch: (url) => ['webfetch', { url, format: 'text' }],
    mcp: (server, tool) => [`${server}_${tool}`, { text: 'hi' }, { mcp_servers: [server] }],
    refusal: flat,
  },
};
