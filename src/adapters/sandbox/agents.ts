import { basename } from 'node:path';

/** A folder of an agent. It is `base/name` in the home, unless the variable gives another base. */
export interface Folder {
  readonly variable: string;
  readonly base?: string;
  readonly name?: string;
}

/** What an agent itself needs inside the sandbox. Its subprocesses get all of it too. */
export interface Agent {
  /** Its own folders, which stay writable but for settings, hooks and instructions. */
  readonly folders: readonly Folder[];
  /** The files in those folders that instruct it in every project. */
  readonly instructions: readonly string[];
  /** How the paths of its settings in a project begin. */
  readonly inProject: readonly string[];
  /** The folders of a project from anywhere in which it loads code. */
  readonly loads?: readonly string[];
  /** The files that it writes at its start unless they exist, given the user's folder of settings. */
  needs?(config: string): string[];
  /** Its model and its sign-in. */
  readonly hosts: readonly string[];
  /** Those of them that do more, with the same login. */
  readonly wideHosts?: readonly string[];
  /** The variables that give its model another address. */
  readonly addresses: readonly string[];
  /** The variables that hold its login. */
  readonly keys: readonly string[];
}

const AGENTS = new Map<string, Agent>([
  [
    'claude',
    {
      folders: [{ variable: 'CLAUDE_CONFIG_DIR', base: '.claude' }],
      instructions: ['CLAUDE.md'],
      inProject: ['.claude/'],
      hosts: ['api.anthropic.com', 'claude.ai', 'platform.claude.com'],
      addresses: ['ANTHROPIC_BASE_URL'],
      keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
    },
  ],
  [
    'codex',
    {
      folders: [{ variable: 'CODEX_HOME', base: '.codex' }],
      instructions: ['AGENTS.md', 'AGENTS.override.md'],
      inProject: ['.codex/'],
      hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
      addresses: ['OPENAI_BASE_URL'],
      keys: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    },
  ],
  [
    'gemini',
    {
      folders: [{ variable: 'GEMINI_CLI_HOME', name: '.gemini' }],
      instructions: ['GEMINI.md'],
      inProject: ['.gemini/'],
      hosts: ['generativelanguage.googleapis.com', 'cloudcode-pa.googleapis.com', 'oauth2.googleapis.com'],
      addresses: ['GOOGLE_GEMINI_BASE_URL'],
      keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    },
  ],
  [
    'copilot',
    {
      folders: [{ variable: 'COPILOT_HOME', base: '.copilot' }],
      instructions: ['copilot-instructions.md'],
      inProject: ['.github/hooks', '.github/copilot/'],
      hosts: ['*.githubcopilot.com', 'api.github.com'],
      wideHosts: ['api.github.com'],
      addresses: ['COPILOT_PROVIDER_BASE_URL'],
      keys: ['COPILOT_GITHUB_TOKEN', 'COPILOT_PROVIDER_API_KEY'],
    },
  ],
  [
    'opencode',
    {
      // Its settings, plugins and instructions lie apart, in a folder that stays read-only.
      folders: [
        { variable: 'XDG_DATA_HOME', base: '.local/share', name: 'opencode' },
        { variable: 'XDG_STATE_HOME', base: '.local/state', name: 'opencode' },
      ],
      instructions: [],
      inProject: ['opencode.json'],
      loads: ['.opencode'],
      needs: (config) => [`${config}/opencode/.gitignore`, '.opencode/.gitignore'],
      // It works with any provider, so only its own service is opened unasked.
      hosts: ['opencode.ai', 'models.dev'],
      addresses: [],
      keys: ['OPENCODE_API_KEY'],
    },
  ],
]);

export function agentOf(program: string): Agent | undefined {
  return AGENTS.get(basename(program));
}
