/** The folders, in a project or a home, under which hosts look for `skills/`. */
export const HOST_FOLDERS = ['.claude', '.agents', '.codex', '.gemini', '.github', '.copilot', '.cursor', '.opencode'];

/** Where hosts keep MCP servers, in a project or a home. */
export const SERVER_FILES = [
  '.mcp.json',
  '.claude.json',
  '.codex/config.toml',
  '.gemini/settings.json',
  '.copilot/mcp-config.json',
  '.cursor/mcp.json',
  '.vscode/mcp.json',
];

const HOSTS = HOST_FOLDERS.map((name) => `\\${name}`).join('|');
export const BUNDLE_PATH = new RegExp(`/(?:${HOSTS})/(skills|plugins|extensions)(?:/([^/]+)|$)`, 'i');

export function isAgentFile(path: string): boolean {
  return BUNDLE_PATH.test(path) || SERVER_FILES.some((name) => path.endsWith(`/${name}`));
}
