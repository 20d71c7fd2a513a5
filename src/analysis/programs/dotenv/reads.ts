import { posix } from 'node:path';
import { type Effect, type EffectOf, type Invocation, isReadOnly } from '../../../core/effect.ts';
import { LIMITS } from '../../../core/limits.ts';
import { isPattern, overlaps } from '../../../core/paths/glob.ts';
import { foldPath } from '../../../core/paths/path.ts';
import { isEnvFile } from '../../../core/secrets/variables.ts';
import type { Analysis } from '../../engine/analysis.ts';
import type { FileSystem } from '../../files/file-system.ts';
import { filterOf, type Step } from './filters.ts';
import { type EnvFile, readEnvFile } from './lines.ts';

type Read = EffectOf<'read'>;

/** Limits on file size and on the files that a pattern matches. Past them, the floor denies the read as usual. */
const MOST = { bytes: LIMITS.sourceBytes / 8, files: 20 };
/** A byte order mark as a program sees it if it does not skip it: as text, and as bytes. */
const BYTE_ORDER_MARKS = ['\uFEFF', '\xEF\xBB\xBF'];

/**
 * Whether a read of an env file shows nothing but names and plain settings. The file's lines are followed through the
 * command that reads it and the pipe behind that.
 */
export function showsNoSecret(analysis: Analysis, read: Read): boolean {
  const effects = analysis.effects.soFar;
  const fileSystem = analysis.fileSystem(read.place);
  const steps = stepsOf(read, analysis);
  if (!steps.some(({ narrows }) => narrows)) return false;
  const index = effects.indexOf(read);
  if (effects.some((effect, at) => mayChange(effect, read, at < index, fileSystem))) return false;
  return pathsOf(read, fileSystem)?.every((path) => isCleanAfter(steps, open(path, fileSystem), analysis)) ?? false;
}

function stepsOf(read: Read, { call, pipes }: Analysis): Step[] {
  const { invocation, target } = read;
  const steps: Step[] = [];
  for (let stage: Invocation | undefined = pipes.get(read) ?? invocation; stage; stage = pipes.get(stage)) {
    const filter = filterOf(stage, call);
    if (!filter?.steps.every((step) => step !== undefined)) break;
    // A search that comes upon the file in a folder puts its name in front of each line.
    const isNamed = filter.paths.some(
      (path) => isPattern(path) || posix.basename(path) === posix.basename(target.path),
    );
    if (stage === invocation ? stage.parent && !isNamed : filter.paths.length > 0) break;
    steps.push(...filter.steps);
  }
  return steps;
}

/**
 * Whether an effect may change the file before it is read. A later write counts too, as a loop or a background job may
 * run it first.
 */
function mayChange(effect: Effect, read: Read, isEarlier: boolean, { platform }: FileSystem): boolean {
  if (effect.kind !== 'write' && effect.kind !== 'delete')
    return isEarlier && effect.kind !== 'read' && effect.kind !== 'signal' && !isReadOnly(effect);
  const changed = foldPath(effect.target.real, platform);
  const shown = [read.target.path, read.target.real].map((path) => foldPath(path, platform));
  return (
    effect.target.zone === 'unresolved' || shown.some((path) => overlaps(changed, path) || overlaps(path, changed))
  );
}

function pathsOf({ target: { real, zone } }: Read, fileSystem: FileSystem): string[] | undefined {
  if (zone === 'remote' || zone === 'unresolved') return undefined;
  if (!isPattern(real)) return [real];
  const matches = fileSystem.inspectable ? fileSystem.files.matches(real, { hidden: true }) : undefined;
  if (!matches || matches.length > MOST.files) return undefined;
  return matches.flatMap((path) => {
    const target = fileSystem.target(path);
    return target.roles.length > 0 ? target.real : [];
  });
}

/**
 * Reads an env file; `undefined` if it cannot be inspected. That includes invalid UTF-8, because `.` in a pattern would
 * not match those bytes.
 */
function open(path: string, { files: { machine }, inspectable }: FileSystem): EnvFile | undefined {
  const entry = machine.entry(path);
  if (!isEnvFile(path)) return undefined;
  if (!entry) return inspectable ? readEnvFile('') : undefined;
  if (entry.kind !== 'file' || entry.size > MOST.bytes) return undefined;
  const text = machine.readText(path);
  if (text === undefined || text.includes('\0') || text.includes('\uFFFD')) return undefined;
  const file = readEnvFile(text);
  if (new TextEncoder().encode(text).length === entry.size) return file;
  const first = readEnvFile(text.split('\n', 1).join('')).secretLines;
  const marked = first.flatMap((line) => BYTE_ORDER_MARKS.map((mark) => ({ ...line, open: mark + line.open })));
  return { ...file, secretLines: [...marked, ...file.secretLines] };
}

function isCleanAfter(steps: readonly Step[], file: EnvFile | undefined, analysis: Analysis): boolean {
  if (!file) return false;
  let lines: EnvFile['secretLines'] | undefined = file.secretLines;
  for (const step of steps) {
    analysis.budget.items(lines.length);
    lines = step.apply({ ...file, secretLines: lines });
    if (!lines) return false;
  }
  return lines.length === 0;
}
