import { basename, dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Site } from '../model/call.ts';
import { LIMITS } from '../model/limits.ts';
import { resolvePath } from '../model/path.ts';
import { followLinks, inspect, inspectTarget, readRegularFile } from './files.ts';
import { PLATFORM, toNative, toPortable } from './locations.ts';

const PROGRAM = 'gatehouse.cjs';
const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json'];

const WORD = /(?:"[^"]*"|'[^']*'|\\ |[^\s"';&|<>()])+/g;
const REDIRECTION = />>?\s*(?:"[^"]*"|[^\s";&|])+/g;
const SCRIPT_NAME = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|cmd|bat)$/i;
const EXECUTABLE = 0o111;

/** The Node binary and, if the gate runs as its own program rather than as a library, the folder of its bundle. */
export function gateFiles(): string[] {
  const program = followLinks(process.argv[1] ?? '');
  return [process.execPath, ...(basename(program) === PROGRAM ? [dirname(program)] : [])].map(toPortable);
}

/** The scripts that hook commands name in Claude Code's user and project settings, and where their links lead. */
export function hookScripts(site: Site): string[] {
  const scripts = [site.home, site.workspace]
    .flatMap((folder) => SETTINGS_FILES.map((name) => join(toNative(folder), name)))
    .flatMap((file) => hookWords(readHooks(file)))
    .flatMap((word) => scriptNamedBy(word, site));
  return [...new Set(scripts.flatMap((path) => [path, toPortable(followLinks(toNative(path)))]))];
}

function readHooks(file: string): unknown[] {
  const content = readRegularFile(file, LIMITS.sourceBytes);
  if (!content) return [];
  const events: unknown = parse(new TextDecoder().decode(content))?.hooks;
  return Object.values(events ?? {})
    .flat()
    .flatMap((group) => group?.hooks ?? []);
}

function hookWords(hooks: readonly unknown[]): string[] {
  return hooks.flatMap((hook) => {
    const { command, args } = Object(hook) as { command?: unknown; args?: unknown };
    if (typeof command !== 'string') return [];
    return Array.isArray(args) ? [command, ...args.map(String)] : wordsOf(command.replace(REDIRECTION, ' '));
  });
}

/** The words of a command, and of any quoted command in it, as after `sh -c`. */
function wordsOf(command: string): string[] {
  return (command.match(WORD) ?? []).flatMap((quoted) => {
    const word = quoted.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3');
    return /^["'].*\s/.test(quoted) ? [word, ...wordsOf(word)] : [word];
  });
}

/** A script that is missing counts too: whoever creates it decides what the hook runs. */
function scriptNamedBy(word: string, { home, workspace }: Site): string[] {
  const expanded = word
    .replace(/^(?:~|\$HOME|\$\{HOME\})(?=[/\\])/, () => home)
    .replace(/^\$(?:CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\})(?=[/\\])/, () => workspace);
  if (/^-|[$*]/.test(expanded)) return [];
  const path = resolvePath(workspace, expanded, PLATFORM);
  if (!inspect(toNative(path))) return SCRIPT_NAME.test(path) || path.includes('/hooks/') ? [path] : [];
  const stats = inspectTarget(toNative(path));
  return stats?.isFile() && (SCRIPT_NAME.test(path) || path.includes('/hooks/') || stats.mode & EXECUTABLE)
    ? [path]
    : [];
}
