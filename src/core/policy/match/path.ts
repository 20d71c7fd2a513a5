import { posix } from 'node:path';
import type { Site } from '../../call.ts';
import { type CallFacts, perCall } from '../../call-facts.ts';
import { type EffectOf, sharesFiles } from '../../effect.ts';
import { realPath } from '../../paths/links.ts';
import { foldPath, portablePath } from '../../paths/path.ts';
import { isLiteral, isResolved } from '../../text/holes.ts';
import { ANY, begin, isComplete, leap, matches, type Pattern, type Positions, step } from '../../text/wildcard.ts';
import { memoised } from '../../util/memo.ts';
import { caseless, endTest, exactName, globName, hasGlob, type Name } from './glob.ts';
import { type RuleContext, RuleError } from './matcher.ts';

export type FileEffect = EffectOf<'read' | 'write' | 'delete'>;
type PathTest = (effect: FileEffect, facts: CallFacts) => boolean;
/** With `below`, an effect on a whole folder also matches if something in the folder does. */
type NamedPathTest = (effect: FileEffect, facts: CallFacts, extent: 'itself' | 'below') => boolean;

/** Matches a gitignore-style path: `//absolute`, `~/home`, `/project`, `./here`, or a bare name at any depth. */
export function pathTest(specifier: string, context: RuleContext): PathTest {
  if (specifier.startsWith('!')) throw new RuleError('a path cannot be negated; write narrower rules instead');
  if (/\p{Cc}/u.test(specifier)) throw new RuleError('a backslash in quotes must be doubled');
  const patternsIn = perCall((facts) => patternsOf(specifier, context, facts));
  return (effect, facts) => {
    const patterns = patternsIn(facts);
    const paths = [...new Set([effect.target.path, effect.target.real])];
    if (context.restricts) {
      return paths
        .concat(effect.target.original ?? [])
        .some((path) => patterns.some((pattern) => couldTouch(pattern, path, effect, facts)));
    }
    const covered = (path: string): boolean =>
      isResolved(path) &&
      patterns.some((pattern) => matches(pattern, namesOf(foldPath(path, facts.call.platform), false)));
    return sharesFiles(effect.place) && effect.target.zone !== 'unresolved' && paths.every(covered);
  };
}

/**
 * The path test of a deny or ask rule, on evidence alone: a hole matches nothing, and a glob only what is on disk. As
 * in Claude Code, `./name` is then found at any depth.
 */
export function namedPathTest(specifier: string, context: RuleContext): NamedPathTest {
  const floating = specifier.replace(/^\.\/(?=[^/]+(?:\/(?:\*\*)?)?$)(?!\.\.?(?:\/|$))/, '**/');
  const patternsIn = perCall((facts) => patternsOf(floating, context, facts));
  return (effect, facts, extent) => {
    const patterns = patternsIn(facts);
    const isHere = sharesFiles(effect.place);
    const looksBelow = extent === 'below' && isHere && floating !== specifier && takesWhole(effect);
    const named = [...new Set([effect.target.path, effect.target.real].concat(effect.target.original ?? []))];
    return patterns.some((pattern) => {
      const found = extent === 'below' ? named.flatMap((path) => facts.expandGlob(path, effect, pattern) ?? []) : [];
      const folders = looksBelow ? [...named, ...(isListedWhole(effect.target.path) ? [] : found)] : [];
      return (
        hasMatch([...named, ...found], pattern) || folders.some((folder) => takesMatch(pattern, folder, effect, facts))
      );
    });
  };
}

/** Whether a glob ends in `/**`, so that its matches already include the contents of every folder among them. */
function isListedWhole(glob: string): boolean {
  return glob.endsWith('/**');
}

function hasMatch(paths: readonly string[], pattern: Pattern<Name>): boolean {
  const testIn = memoised((folder) => endTest(pattern, positionsAt(folder, pattern)));
  return paths.some((path) => testIn(posix.dirname(path))(posix.basename(path)));
}

function positionsAt(path: string, pattern: Pattern<Name>): Positions {
  return namesOf(caseless(path), false).reduce((at, name) => step(pattern, at, name), begin(pattern));
}

/**
 * Whether an effect takes a whole folder, and that folder holds a match; `undefined` if it has too many entries to
 * tell.
 */
function takesMatch(pattern: Pattern<Name>, folder: string, effect: FileEffect, facts: CallFacts): boolean | undefined {
  if (!takesWhole(effect) || facts.machine.entry(folder)?.kind !== 'directory') return false;
  const positions = positionsAt(folder, pattern);
  if (positions.size === 0) return false;
  return facts.holdsMatch(pattern, { folder, positions }, effect.kind === 'read' ? effect.fileFilter : undefined);
}

function patternsOf(specifier: string, context: RuleContext, { call, machine }: CallFacts): Pattern<Name>[] {
  const { folders, glob } = anchor(specifier, context, call);
  const fold = (text: string): string => (context.restricts ? caseless(text) : foldPath(text, call.platform));
  const parts = posix
    .normalize(glob || '.')
    .split('/')
    .filter((part) => part !== '' && part !== '.');
  // The agent could plant a symbolic link below the anchor folder, so only deny and ask rules follow links there.
  const isFixed = (part: string): boolean => part === '..' || (context.restricts && !/[*?[\\]/.test(part));
  const depth = [...parts, '*'].findIndex((part) => !isFixed(part));
  const below = parts.slice(depth).map((name) => (name === '**' ? ANY : globName(fold(name))));
  // Naming a folder includes its contents. In an allow rule, `docs/*` covers one level only, and `docs/**` excludes
  // `docs` itself.
  const last = parts.at(-1) ?? '';
  if (context.restricts || !last.includes('*')) below.push(ANY);
  else if (last === '**') below.push(globName('*'));
  const everywhere = folders.flatMap((folder) => [folder, ...(machine.worktrees?.counterparts(folder) ?? [])]);
  const tops = everywhere.map((folder) => posix.join(folder, ...parts.slice(0, depth)));
  return [...new Set(tops.flatMap((top) => [top, realPath(top, machine)]))].map((top) => [
    ...namesOf(fold(top), false).map(({ text }) => exactName(text)),
    ...below,
  ]);
}

/**
 * The folders that a path rule is relative to. The agent can change its working folder, so only deny and ask rules are
 * relative to that.
 */
export function anchor(specifier: string, context: RuleContext, call: Site): { folders: string[]; glob: string } {
  const { restricts, project = call.workspace } = context;
  const text = call.platform === 'win32' ? specifier.replaceAll('\\', '/') : specifier;
  if (/^[a-z]:\//i.test(text)) return { folders: ['/'], glob: portablePath(text, 'win32') };
  if (text.startsWith('//')) return { folders: ['/'], glob: portablePath(text.slice(2), call.platform) };
  if (/^~(?:\/|$)/.test(text)) return { folders: [call.home], glob: text.slice(2) };
  if (text.startsWith('/')) return { folders: restricts ? [project, call.workspace] : [project], glob: text.slice(1) };
  const stem = text.replace(restricts ? /\/(?:\*\*)?$/ : /\/$/, '');
  const floats = !stem.includes('/') && stem !== '.' && stem !== '..';
  return { folders: restricts ? [project, call.workspace, call.cwd] : [project], glob: floats ? `**/${text}` : text };
}

function namesOf(path: string, open: boolean): Name[] {
  const names = path.split('/');
  return names.filter(Boolean).map((text) => ({ text, open: open && (hasGlob(text) || !isLiteral(text)) }));
}

/** Whether a path is a match, could turn out to be one, or is a folder that is taken whole and holds one. */
function couldTouch(pattern: Pattern<Name>, path: string, effect: FileEffect, facts: CallFacts): boolean {
  const names = namesOf(caseless(path), true);
  let positions = begin(pattern);
  for (const name of names) {
    // An unresolved hole may contain slashes and `..`, so the segments before it no longer constrain the path.
    if (!isResolved(name.text)) positions = leap(pattern, begin(pattern));
    const tail = isResolved(name.text) ? name : { ...name, text: fromLastHole(name.text) };
    positions = name.text === '**' ? leap(pattern, positions) : step(pattern, positions, tail);
  }
  if (positions.size === 0) return false;
  // Only reads and deletes are limited to the files on disk. A write may create the files that its glob describes.
  const isAsOnDisk = effect.kind === 'delete' || (effect.kind === 'read' && !effect.fileFilter?.mayGrow);
  const found = isAsOnDisk ? facts.expandGlob(path, effect, pattern) : undefined;
  if (found) {
    const holds = (folder: string): boolean => takesMatch(pattern, folder, effect, facts) ?? true;
    return hasMatch([path, ...found], pattern) || (!isListedWhole(path) && found.some(holds));
  }
  if (isComplete(pattern, positions)) return true;
  if (!takesWhole(effect)) return false;
  const entry = sharesFiles(effect.place) ? facts.machine.entry(path) : undefined;
  if (entry) return takesMatch(pattern, path, effect, facts) ?? true;
  return positions.has(names.length) && !pattern.slice(0, names.length).includes(ANY);
}

function fromLastHole(text: string): string {
  return text.slice(text.split('').findLastIndex((character) => !isResolved(character)));
}

function takesWhole(effect: FileEffect): boolean {
  if (effect.kind === 'read') return effect.access === 'content';
  return effect.kind === 'delete' || effect.mode !== 'create';
}
