import { basename } from 'node:path';

/** What an agent itself needs inside the sandbox. Its subprocesses get all of it too. */
export interface Agent {
  /** Its own folder in the home, which stays writable but for settings, hooks and instructions. */
  readonly folder: string;
  /** The variable that moves that folder. */
  readonly folderVariable?: string;
  /** The files in that folder that instruct it in every project. */
  readonly instructions: readonly string[];
  /** Its model and its sign-in. */
  readonly hosts: readonly string[];
  /** The variables that give its model another address. */
  readonly addresses: readonly string[];
  /** The variables that hold its login. */
  readonly keys: readonly string[];
}

const AGENTS: ReadonlyMap<string, Agent> = new Map([
  [
    'claude',
    {
      folder: '.claude',
      folderVariable: 'CLAUDE_CONFIG_DIR',
      instructions: ['CLAUDE.md'],
      hosts: ['api.anthropic.com', 'claude.ai', 'platform.claude.com'],
      addresses: ['ANTHROPIC_BASE_URL'],
      keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
    },
  ],
  [
    'codex',
    {
      folder: '.codex',
      folderVariable: 'CODEX_HOME',
      instructions: ['AGENTS.md', 'AGENTS.override.md'],
      hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
      addresses: ['OPENAI_BASE_URL'],
      keys: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    },
  ],
  [
    'gemini',
    {
      folder: '.gemini',
      instructions: ['GEMINI.md'],
      hosts: ['generativelanguage.googleapis.com', 'cloudcode-pa.googleapis.com', 'oauth2.googleapis.com'],
      addresses: ['GOOGLE_GEMINI_BASE_URL'],
      keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    },
  ],
  [
    'copilot',
    {
      folder: '.copilot',
      folderVariable: 'COPILOT_HOME',
      instructions: ['copilot-instructions.md'],
      hosts: ['*.githubcopilot.com', 'api.github.com'],
      addresses: ['COPILOT_PROVIDER_BASE_URL'],
      keys: ['COPILOT_GITHUB_TOKEN', 'COPILOT_PROVIDER_API_KEY'],
    },
  ],
]);

export function agentOf(program: string): Agent | undefined {
  return AGENTS.get(basename(program));
}
