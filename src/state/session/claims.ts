import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { isBuildOutput } from '../../analysis/files/build-output.ts';
import { type Call, partsOf, subjectOf } from '../../core/call.ts';
import { type Effect, type EffectOf, sharesFiles } from '../../core/effect.ts';
import { covers, isPattern, overlaps, patternBase, segmentsOf } from '../../core/paths/glob.ts';
import { isRecord } from '../../core/read-call.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { KIB } from '../../core/text/units.ts';
import { once } from '../../core/util/memo.ts';
import { attempt, inspect, readRegularFile } from '../../platform/files.ts';
import { sha256 } from '../../platform/hash.ts';
import { toNative } from '../../platform/locations.ts';
import type { FileClaim } from './own-files-format.ts';

/**
 * Works out which files become the session's own through a call, which stay so, and which no longer are. `own-files.ts`
 * logs and checks these claims.
 */

/** The session's files before the call. */
export interface OwnedFiles {
  /** The paths that earlier calls have claimed. */
  paths(): Iterable<string>;
  /** The claim by which a file is the session's now. */
  claimOn(path: string): FileClaim | undefined;
}

type Write = EffectOf<'write'>;

interface PendingCall {
  readonly call: Call;
  readonly effects: readonly Effect[];
  /** The call's writes in the workspace and temp folders of this machine. */
  readonly writes: readonly Write[];
  readonly now: number;
}

/** A larger file is recognised by its timestamps, not by a hash. */
const DIGESTED_BYTES = 128 * KIB;
const DIGEST_LENGTH = 32;
const MAX_TEXTS = 8;
const SAMPLED_LINES = 20;
const MAX_CLAIMS = 500;
const MAX_RENEWED_FILES = 2000;
const UNSTASHING = ['pop', 'apply', 'branch'];

/** Ignores line endings, which a host may change. */
export function digestOf(text: string): string {
  return sha256(text.replaceAll('\r\n', '\n').trimEnd()).slice(0, DIGEST_LENGTH);
}

export function textAt(path: string): string | undefined {
  return readRegularFile(toNative(path), DIGESTED_BYTES)?.toString();
}

/** A later claim overrides an earlier one on the same path, or on a folder above it. */
export function claimsOf(pending: PendingCall, owned: OwnedFiles): FileClaim[] {
  const { call, effects, writes, now } = pending;
  const isMove = movesAmong(effects, writes);
  const [moves, others] = [
    writes.filter(isMove),
    writes.filter((write) => !isMove(write)).map(withExactContent(pending)),
  ];
  const claim = (path: string, born: number | undefined): FileClaim => ({
    path,
    born,
    digests: born === undefined ? undefined : textsAfter(call, path, others)?.map(digestOf),
  });
  const added = new Set(others.flatMap(({ adds = [] }) => adds));
  const changed = new Set(others.flatMap((write) => changedBy(write, owned)));
  for (const folder of outputFolders(effects, owned)) (inspect(toNative(folder)) ? changed : added).add(folder);
  // A changed .gitignore is logged, so that `outputFolders` finds it at a later build.
  const rules = others.map(({ target }) => target.real).filter((path) => isIgnoreFile(path) && !added.has(path));
  const moved = new Set(
    moves.flatMap(({ adds = [], target }) => (adds.length > 0 ? adds : [patternBase(target.real)])),
  );
  const claimed = once(() => new Set([...owned.paths(), ...added, ...rules]));
  const isClaimed = (path: string): boolean => pathAndFolders(path).some((each) => claimed().has(each));
  // A moved file is never the session's own. Its creation time would not show that, as an edit in place resets it.
  const isUnmoved = (path: string): boolean => !pathAndFolders(path).some((each) => moved.has(each));
  const work = writes.flatMap(({ adds = [], target, movesWork }) => {
    if (!movesWork) return [];
    return adds.length > 0 || isPattern(target.real) ? adds : target.real;
  });
  return [
    ...[...added]
      .filter(isUnmoved)
      .slice(0, MAX_CLAIMS)
      .map((path) => claim(path, now)),
    // A folder that is no longer all the session's keeps its claim: the changed files fail the check against the disk.
    ...[...changed]
      .filter(isClaimed)
      .filter(isUnmoved)
      .map((path) => claim(path, oldestClaimTime(path, owned)))
      .filter(({ path, born }) => born !== undefined || inspect(toNative(path))?.isFile()),
    ...[...moved].filter(isClaimed).map((path) => ({ path })),
    ...work.map((path): FileClaim => ({ path, holdsWork: true })),
  ];
}

export function pathAndFolders(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [path, ...pathAndFolders(folder)];
}

/**
 * Recognises writes that may carry existing work: those of `mv`, `gzip` or `cp a b && rm a`, and changes to a file that
 * the call may bring back from the stash.
 */
function movesAmong(effects: readonly Effect[], writes: readonly Write[]): (write: Write) => boolean {
  // Emptying a file is reported as a delete too.
  const written = new Set(writes.map(({ target }) => target.real));
  const deletes = effects.filter((effect): effect is EffectOf<'delete'> => effect.kind === 'delete');
  const removals = deletes.filter(({ target }) => !written.has(target.real));
  if (removals.some(({ loss }) => loss === 'unsaved')) return () => true;
  const movers = new Set(removals.map(({ invocation }) => invocation));
  const unstashes = effects.some(
    (effect) =>
      effect.kind === 'git' &&
      effect.what === 'git stash' &&
      effect.invocation.args.some((word) => UNSTASHING.includes(word)),
  );
  return ({ invocation, mode }) => movers.has(invocation) || (unstashes && mode !== 'replace');
}

/**
 * Keeps a write's content only if it is exact: a tool or `cp` writes it, or the command spells it out. For most
 * programs, the analysis only approximates the output.
 */
function withExactContent({ call, effects }: PendingCall): (write: Write) => Write {
  const subject = subjectOf(call);
  const listsNames = effects.some((effect) => effect.kind === 'read' && effect.access === 'names');
  return (write) => {
    const isSpeltOut = (): boolean =>
      !listsNames && !write.content?.split('\n', SAMPLED_LINES).some((line) => !subject.includes(line));
    return ['Write', 'cp'].includes(write.invocation.program) || isSpeltOut()
      ? write
      : { ...write, content: undefined };
  };
}

/** The existing files that a write changes: the path that it names, and any claimed paths that it reaches. */
function changedBy({ target: { real }, mode }: Write, owned: OwnedFiles): string[] {
  const stats = inspect(toNative(real));
  if (stats?.isFile()) return [real];
  if (!(stats || isPattern(real)) || mode === 'create' || mode === 'append') return [];
  const mayReach = (path: string): boolean => {
    const isFolder = inspect(toNative(path))?.isDirectory();
    return isFolder !== undefined && (isFolder || reaches(real, path));
  };
  return [...owned.paths()].filter((path) => overlaps(real, path) && mayReach(path));
}

/**
 * The output folders that the project's tooling may now fill, among those named in an ignore file that the session
 * wrote. Such an ignore rule does not make a folder build output, but a folder that the session's build creates is the
 * session's own.
 */
function outputFolders(effects: readonly Effect[], owned: OwnedFiles): string[] {
  const folders = effects.flatMap((effect) =>
    effect.kind === 'run' && effect.code === 'project' && sharesFiles(effect.place) ? effect.invocation.cwd : [],
  );
  if (folders.length === 0) return [];
  return [...owned.paths()].filter(isIgnoreFile).flatMap((path) => {
    const names = (textAt(path) ?? '').match(/(?<=^\/?)\w+(?=\/?\s*$)/gm)?.filter(isBuildOutput) ?? [];
    return folders.filter(isLiteral).flatMap((folder) => names.map((name) => posix.join(folder, name)));
  });
}

function isIgnoreFile(path: string): boolean {
  return path.endsWith('/.gitignore');
}

/** When the oldest file at or below a path was claimed; `undefined` unless all of them are still the session's. */
function oldestClaimTime(top: string, owned: OwnedFiles): number | undefined {
  const pending = [top];
  let born = Date.now();
  for (const path of pending) {
    const isFolder = inspect(toNative(path))?.isDirectory();
    const names = isFolder ? attempt(() => readdirSync(toNative(path))) : [];
    const claimed = isFolder ? born : owned.claimOn(path)?.born;
    if (!names || claimed === undefined || pending.length + names.length > MAX_RENEWED_FILES) return undefined;
    born = Math.min(born, claimed);
    pending.push(...names.map((name) => `${path}/${name}`));
  }
  return born;
}

function reaches(pattern: string, path: string): boolean {
  return covers(segmentsOf(pattern), segmentsOf(path));
}

/** Every text that a file may hold once some or all of the writes are done; `undefined` if that cannot be told. */
function textsAfter(call: Call, path: string, writes: readonly Write[]): string[] | undefined {
  const before = inspect(toNative(path)) ? textAt(path) : '';
  const reaching = writes.filter(({ target, mode }) =>
    target.real === path ? true : mode !== 'create' && reaches(target.real, path),
  );
  if (reaching.length === 0) return undefined;
  let texts = [before];
  for (const write of reaching) {
    if (write.target.real !== path || texts.length > MAX_TEXTS) return undefined;
    texts = [...new Set([...texts, ...texts.map((text) => (text === undefined ? text : written(call, write, text)))])];
  }
  const isKnown = (text: string | undefined): text is string =>
    text !== undefined && text.length <= DIGESTED_BYTES && isLiteral(text);
  return texts.every(isKnown) ? texts : undefined;
}

function written(call: Call, { mode, content, target, invocation }: Write, before: string): string | undefined {
  if (mode === 'attributes' || (mode === 'create' && invocation.program === 'touch')) return before;
  if (mode === 'append') return content === undefined ? undefined : before + content;
  if (mode !== 'edit') return content;
  const [part, other] = partsOf(call).filter(
    ({ input }) => typeof input.file_path === 'string' && posix.resolve(call.cwd, input.file_path) === target.path,
  );
  if (!part || other) return undefined;
  const edits: readonly unknown[] = Array.isArray(part.input.edits) ? part.input.edits : [part.input];
  return edits.reduce<string | undefined>((text, edit) => (text === undefined ? text : edited(text, edit)), before);
}

/**
 * The text after an edit; `undefined` if that cannot be told. Hosts differ in what they do unless the old text occurs
 * exactly once.
 */
function edited(text: string, edit: unknown): string | undefined {
  const { old_string: old, new_string: replacement, replace_all: isAll } = isRecord(edit) ? edit : {};
  if (typeof old !== 'string' || typeof replacement !== 'string') return undefined;
  if (old === '') return text === '' ? replacement : undefined;
  const pieces = text.split(old);
  return pieces.length === 2 || (isAll && pieces.length > 2) ? pieces.join(replacement) : undefined;
}
