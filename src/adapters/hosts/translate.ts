import { resolve } from 'node:path';
import { BATCH, type ToolUse } from '../../core/call.ts';
import { isRecord } from '../../core/read-call.ts';
import { readPatch } from '../../core/text/patch.ts';
import { quoted } from '../../core/text/words.ts';
import type { Payload } from './adapter.ts';
import { text } from './protocol.ts';

/** Says what one of a host's tools does, in the gate's tools. What is malformed stays so, for the gate to refuse. */
export type Translation = (input: Payload) => ToolUse[];

/** A tool that differs from the gate's only in its names. `fields` maps the gate's to the host's. */
export function renamed(tool: string, fields: Readonly<Record<string, string>> = {}): Translation {
  return (input) => {
    const entries = Object.entries(fields).map(([own, theirs]) => [own, input[theirs]]);
    return [{ tool, input: Object.fromEntries(entries) }];
  };
}

/** A tool that the gate knows under this name, with this input. */
export function unchanged(tool: string): Translation {
  return (input) => [{ tool, input }];
}

/** Any other tool gets its host's name in front, so that it cannot pass for one that the gate knows. */
export function foreign(host: string, name: unknown): Translation {
  return unchanged(text(name) ? `${host}.${name}` : '');
}

/** The MCP tool behind a name that joins it to its server's. Where several servers fit, the call is judged as each one's. */
export function joinedMcp(name: string, servers: readonly string[], joint: string): Translation | undefined {
  const fitting = [...new Set(servers)].filter((server) => name.startsWith(server + joint));
  const tools = fitting.map((server) => `mcp__${server}__${name.slice(server.length + joint.length)}`);
  return tools.length > 0 ? (input) => tools.map((tool) => ({ tool, input })) : undefined;
}

/** The tool and input of the one call that the gate judges. */
export function translate(translation: Translation, input: unknown): ToolUse {
  return asOneCall(translation(isRecord(input) ? input : {}));
}

export function asOneCall<Part>(calls: readonly Part[]): Part | ToolUse {
  return calls.length === 1 && calls[0] ? calls[0] : { tool: BATCH, input: { calls } };
}

/** Where a command runs, given the folder that its input may name. */
export function folderOf(cwd: unknown, named: unknown): unknown {
  return typeof cwd === 'string' && typeof named === 'string' ? resolve(cwd, named) : cwd;
}

/** The gate takes `~` for the home, and a host may take it for a folder, which `..` then leaves. Both count. */
export function readingsOf(path: unknown): unknown[] {
  return typeof path === 'string' && /^\s*~.*\.\./s.test(path) ? [path, `./${path}`] : [path];
}

/** Applies a translation to each file that the path under `key` may stand for. */
export function onFile(key: string, translation: Translation, readings: typeof readingsOf = readingsOf): Translation {
  return (input) => readings(input[key]).flatMap((path) => translation({ ...input, [key]: path }));
}

/** No file tool deletes or moves, so those parts of a patch become commands. */
export function patchCalls(patch: unknown): ToolUse[] {
  return readPatch(text(patch) ?? '').flatMap(({ action, path, movedTo, hunks }) => {
    if (action === 'Delete') return [command('rm', path)];
    const edits = hunks.map(({ before, after }) => ({ old_string: before, new_string: after }));
    const changes = readingsOf(path).map((file_path) =>
      action === 'Add'
        ? { tool: 'Write', input: { file_path, content: hunks.map(({ after }) => after).join('') } }
        : { tool: 'MultiEdit', input: { file_path, edits } },
    );
    return movedTo === undefined ? changes : [...changes, command('mv', path, movedTo)];
  });
}

function command(program: string, ...paths: readonly string[]): ToolUse {
  const asWritten = paths.map(quoted);
  const fromHome = paths.map((path) => (path.startsWith('~/') ? `~/${quoted(path.slice(2))}` : quoted(path)));
  const lines = new Set([asWritten, fromHome].map((words) => `${program} -- ${words.join(' ')}`));
  return { tool: 'Bash', input: { command: [...lines].join('; ') } };
}
