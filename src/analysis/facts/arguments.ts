import type { Call } from '../../core/call.ts';
import { type Effect, type Invocation, sharesFiles } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import { realPath } from '../../core/paths/links.ts';
import { expandHome, resolvePath } from '../../core/paths/path.ts';
import { isLiteral, withoutHoles } from '../../core/text/holes.ts';

/** The hosts and paths in the arguments of a command that the gate cannot look into. A deny or ask rule may name them. */

const LONGEST_PATH = 1024;
const PATH_FIELD = /path|file|dir|folder|source|src/i;
const INLINE_CODE = /^(?:-[cer]|--eval)$/;
const STRING = /"[^"\n]*"|'[^'\n]*'/g;
const ADDRESS = /(?:\/\/|@|^|=)([\w-]+(?:\.[\w-]+)+)(?=$|[:/?])|(?:\/\/|@)([\w-]+)(?=$|[:/?])/g;

export function hostsNamed({ args }: Invocation): string[] {
  return args.flatMap((word, index) => {
    if (/^(?:-h|--host(?:name)?)$/.test(args[index - 1] ?? '')) return isLiteral(word) ? [word] : [];
    return [...word.matchAll(ADDRESS)].map(([, dotted, plain]) => dotted ?? plain ?? '');
  });
}

/**
 * The reads and writes that a command might make of the paths in its arguments. An unknown program may read or change
 * each. Other code that the gate cannot see, such as a test runner's, is assumed only to read files that exist.
 */
export function possibleFileEffects(effect: Effect, call: Call, machine: Machine): Effect[] {
  const { invocation, place, span, definiteOnly } = effect;
  if ((effect.kind !== 'unknown' && effect.kind !== 'run') || !sharesFiles(place)) return [];
  const isUnknownProgram = effect.kind === 'unknown' && effect.cause === 'program' && !definiteOnly;
  return wordsGiven(invocation, call).flatMap((argument, index) =>
    pathsIn(argument).flatMap((word): Effect[] => {
      const path = resolvePath(invocation.cwd, expandHome(word, call.home), call.platform);
      const real = realPath(path, machine);
      const kind = machine.entry(real)?.kind;
      // A bare word may well be a subcommand, so it counts only if it exists on disk and is not the first argument.
      const isPath = /[./]/.test(word) || (kind !== undefined && index > 0);
      if (kind !== 'file' && !(isUnknownProgram && isPath)) return [];
      const given = {
        invocation,
        place,
        span,
        definiteOnly,
        target: { path, real, zone: 'outside', roles: [] },
      } as const;
      const read = { ...given, kind: 'read', access: 'use' } as const;
      return isUnknownProgram ? [read, { ...given, kind: 'write', mode: 'create' }] : [read];
    }),
  );
}

/** A command's arguments and the strings in its inline code; for a tool, the fields of its input that are named for paths. */
function wordsGiven({ args, parent }: Invocation, { input }: Call): string[] {
  if (!parent) {
    const values = Object.entries(input).flatMap(([key, value]) => (PATH_FIELD.test(key) ? value : []));
    return values.filter((value) => typeof value === 'string');
  }
  const code = args.filter((_, index) => INLINE_CODE.test(args[index - 1] ?? ''));
  return [...args, ...code.flatMap((text) => [...text.matchAll(STRING)].map(([string]) => string.slice(1, -1)))];
}

/** The word, and what may be a path within it, as in `--in=PATH`, `-iPATH`, `@PATH`, `A,B` or `PATH:/mnt`. */
function pathsIn(argument: string): string[] {
  const word = withoutHoles(argument).replace(/\bfile:\/\//, '');
  if (word.length > LONGEST_PATH || word.includes('://') || word.includes('\n')) return [];
  const parts = [word, ...word.split(/[=,@]|(?<!\b[a-z]):/i)].map((part) => part.replace(/^-\w/, ''));
  return [...new Set(parts)].filter((part) => part !== '' && !part.startsWith('-'));
}
