import { join } from 'node:path';
import defer * as jsonc from 'jsonc-parser';
import type { Site } from '../core/call.ts';
import type { Environment } from '../core/environment.ts';
import { LIMITS } from '../core/limits.ts';
import { expandHome, resolvePath } from '../core/paths/path.ts';
import { recent } from '../core/util/memo.ts';
import { followLinks, inspectTarget, readTextFile } from './files.ts';
import { PLATFORM, toNative, toPortable } from './locations.ts';

const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json'];
/** The guarded files of hosts other than Claude Code, by the environment variable that moves their folder. */
const MOVABLE = {
  CODEX_HOME: ['hooks.json', 'config.toml', 'rules', 'sessions'],
  GEMINI_CLI_HOME: ['.gemini/settings.json', '.gemini/trustedFolders.json', '.gemini/policies'],
  COPILOT_HOME: ['hooks', 'settings.json', 'config.json', 'session-state', 'open-sessions-state.json'],
  XDG_CONFIG_HOME: ['opencode/plugin', 'opencode/plugins', 'opencode/tool', 'opencode/tools'],
};

const USUAL_FOLDERS = { CLAUDE_CONFIG_DIR: '.claude', CODEX_HOME: '.codex', COPILOT_HOME: '.copilot' };

const WORD = /(?:"[^"]*"|'[^']*'|\\ |[^\s"';&|<>()])+/g;
const REDIRECTION = />>?\s*(?:"[^"]*"|[^\s";&|])+/g;
const SCRIPT_NAME = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|cmd|bat)$/i;
const EXECUTABLE = 0o111;

/**
 * Host files that cannot be recognised by their path: the scripts that Claude Code's hook commands name, the link
 * targets of those and of its settings files, and settings that an environment variable has moved.
 */
export function hostFiles(site: Site, env: Environment): string[] {
  const usual = [site.home, site.workspace].flatMap((folder) =>
    SETTINGS_FILES.map((name) => join(toNative(folder), name)),
  );
  const moved = env.CLAUDE_CONFIG_DIR;
  const settings = moved ? [...usual, join(moved, 'settings.json')] : usual;
  const scripts = [...new Set(settings.flatMap(wordsInHooks))].flatMap((word) => scriptNamedBy(word, site));
  const files = [...settings, ...scripts.map(toNative), ...movedFiles(env)].flatMap((file) => [
    file,
    followLinks(file),
  ]);
  return [...new Set(files)].filter((file) => !usual.includes(file)).map(toPortable);
}

export function movedFolders({ home }: Site, env: Environment): { path: string; usual: string }[] {
  return Object.entries(USUAL_FOLDERS).flatMap(([variable, usual]) => {
    const folder = env[variable];
    if (!folder || toPortable(folder) === `${home}/${usual}`) return [];
    return { path: resolvePath(home, toPortable(followLinks(folder)), PLATFORM), usual };
  });
}

/** The folders that a host's settings add to the workspace. No agent may write these files. */
export function foldersInSettings(host: string, site: Site, env: Environment, repository = site.workspace): string[] {
  const [home, workspace] = [toNative(site.home), toNative(site.workspace)];
  if (host === 'gemini') {
    const files = [env.GEMINI_CLI_HOME || home, workspace].map((folder) => join(folder, '.gemini/settings.json'));
    return foldersListed(files, 'context', 'includeDirectories', site);
  }
  const files = [
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    ...SETTINGS_FILES.map((name) => join(workspace, name)),
    join(toNative(repository), '.claude/settings.local.json'),
  ];
  return host === 'claude' ? foldersListed(files, 'permissions', 'additionalDirectories', site) : [];
}

function foldersListed(files: readonly string[], section: string, key: string, { home, workspace }: Site): string[] {
  return [...new Set(files)].flatMap((file) => {
    const text = readTextFile(file, LIMITS.sourceBytes);
    const listed: unknown = text?.includes(key) && jsonc.parse(text)?.[section]?.[key];
    return (Array.isArray(listed) ? listed : [])
      .filter((folder) => typeof folder === 'string' && folder !== '')
      .map((folder) => resolvePath(workspace, expandHome(folder, home), PLATFORM));
  });
}

function movedFiles(env: Environment): string[] {
  return Object.entries(MOVABLE).flatMap(([variable, names]) => {
    const folder = env[variable];
    return folder ? names.map((name) => join(folder, name)) : [];
  });
}

function wordsInHooks(file: string): string[] {
  const text = readTextFile(file, LIMITS.sourceBytes);
  return text ? wordsInSettings(text) : [];
}

const wordsInSettings = recent((text) => {
  const groups = Object.values<{ hooks?: unknown } | undefined>(jsonc.parse(text)?.hooks ?? {}).flat();
  return [...new Set(hookWords(groups.flatMap((group) => group?.hooks ?? [])))];
});

function hookWords(hooks: readonly unknown[]): string[] {
  return hooks.flatMap((hook) => {
    const { command, args } = Object(hook) as { command?: unknown; args?: unknown };
    if (typeof command !== 'string') return [];
    return Array.isArray(args) ? openShells([command, ...args.map(String)]) : wordsOf(command);
  });
}

function wordsOf(command: string): string[] {
  const words = command.replace(REDIRECTION, ' ').match(WORD) ?? [];
  return openShells(words.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3')));
}

/** Replaces the argument after a shell's `-c` with the words of that command. */
function openShells(words: readonly string[]): string[] {
  return words.flatMap((word, index) => (/^-[a-z]*c$/.test(words[index - 1] ?? '') ? wordsOf(word) : [word]));
}

/** A script that is missing counts too: whoever creates it decides what the hook runs. */
function scriptNamedBy(word: string, { home, workspace }: Site): string[] {
  const expanded = word
    .replace(/^(?:~|\$HOME|\$\{HOME\})(?=[/\\])/, () => home)
    .replace(/^\$(?:CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\})(?=[/\\])/, () => workspace);
  if (/^-|[$*]/.test(expanded)) return [];
  const path = resolvePath(workspace, expanded, PLATFORM);
  const looksLikeScript = SCRIPT_NAME.test(path) || path.includes('/hooks/');
  const stats = inspectTarget(toNative(path));
  const isScript = stats ? stats.isFile() && (looksLikeScript || (stats.mode & EXECUTABLE) !== 0) : looksLikeScript;
  return isScript ? [path] : [];
}
