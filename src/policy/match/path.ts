import { posix } from 'node:path';
import type { Call, Site } from '../../model/call.ts';
import { type EffectOf, type Sieve, sharesFiles } from '../../model/effect.ts';
import { ignoredBelow } from '../../model/ignored.ts';
import { realPath } from '../../model/links.ts';
import type { Machine } from '../../model/machine.ts';
import { foldPath, type Platform, portablePath } from '../../model/path.ts';
import { isLiteral, isResolved } from '../../model/text.ts';
import { exactName, globName, hasGlob, type Name } from './glob.ts';
import { type RuleContext, RuleError } from './matcher.ts';
import { ANY, begin, isComplete, leap, matches, type Pattern, type Positions, step } from './wildcard.ts';

export type FileEffect = EffectOf<'read' | 'write' | 'delete'>;
type PathTest = (effect: FileEffect, call: Call, machine: Machine) => boolean;

/** A folder with more entries than this below it is taken to hold a match. */
const MOST_ENTRIES = 20_000;
/** Searched for a match only by a pattern that names them. */
const BULK = new Set(['.git', 'node_modules']);

/** Matches a gitignore-style path: `//absolute`, `~/home`, `/project`, `./here`, or a bare name at any depth. */
export function pathTest(specifier: string, context: RuleContext): PathTest {
  if (specifier.startsWith('!')) throw new RuleError('a path cannot be negated; write narrower rules instead');
  if (/\p{Cc}/u.test(specifier)) throw new RuleError('a backslash in quotes must be doubled');
  const compiled = new WeakMap<Call, Pattern<Name>[]>();
  return (effect, call, machine) => {
    const patterns = compiled.get(call) ?? patternsOf(specifier, context, call, machine);
    compiled.set(call, patterns);
    const paths = [...new Set([effect.target.path, effect.target.real])];
    if (context.restricts) {
      return paths.some((path) => patterns.some((pattern) => couldTouch(pattern, path, effect, call, machine)));
    }
    const covered = (path: string): boolean =>
      isResolved(path) && patterns.some((pattern) => matches(pattern, namesOf(path, call.platform, false)));
    return sharesFiles(effect.place) && effect.target.zone !== 'unresolved' && paths.every(covered);
  };
}

function patternsOf(specifier: string, context: RuleContext, call: Call, machine: Machine): Pattern<Name>[] {
  const { folders, glob } = anchor(specifier, context, call);
  const parts = posix
    .normalize(glob || '.')
    .split('/')
    .filter((part) => part !== '' && part !== '.');
  // The agent can plant a link below the anchor, so only a rule that restricts follows one there.
  const isFixed = (part: string): boolean => part === '..' || (context.restricts && !/[*?[\\]/.test(part));
  const depth = [...parts, '*'].findIndex((part) => !isFixed(part));
  const below = parts.slice(depth).map((name) => (name === '**' ? ANY : globName(foldPath(name, call.platform))));
  // A named folder includes what it holds. To allow, `docs/*` stays on one level and `docs/**` leaves out `docs` itself.
  const last = parts.at(-1) ?? '';
  if (context.restricts || !last.includes('*')) below.push(ANY);
  else if (last === '**') below.push(globName('*'));
  const tops = folders.map((folder) => posix.join(folder, ...parts.slice(0, depth)));
  return [...new Set(tops.flatMap((top) => [top, realPath(top, machine)]))].map((top) => [
    ...namesOf(top, call.platform, false).map(({ text }) => exactName(text)),
    ...below,
  ]);
}

/** The agent can change its working folder, so only a rule that restricts follows it there. */
export function anchor(specifier: string, context: RuleContext, call: Site): { folders: string[]; glob: string } {
  const { restricts, project = call.workspace } = context;
  const text = call.platform === 'win32' ? specifier.replaceAll('\\', '/') : specifier;
  if (/^[a-z]:\//i.test(text)) return { folders: ['/'], glob: portablePath(text, 'win32') };
  if (text.startsWith('//')) return { folders: ['/'], glob: portablePath(text.slice(2), call.platform) };
  if (/^~(?:\/|$)/.test(text)) return { folders: [call.home], glob: text.slice(2) };
  if (text.startsWith('/')) return { folders: [project], glob: text.slice(1) };
  const stem = text.replace(restricts ? /\/(?:\*\*)?$/ : /\/$/, '');
  const floats = !stem.includes('/') && stem !== '.' && stem !== '..';
  return { folders: restricts ? [project, call.workspace, call.cwd] : [project], glob: floats ? `**/${text}` : text };
}

function namesOf(path: string, platform: Platform, open: boolean): Name[] {
  const names = foldPath(path, platform).split('/');
  return names.filter(Boolean).map((text) => ({ text, open: open && (hasGlob(text) || !isLiteral(text)) }));
}

/** Whether a path is a match, could turn out to be one, or is a folder that is taken whole and holds one. */
function couldTouch(pattern: Pattern<Name>, path: string, effect: FileEffect, call: Call, machine: Machine): boolean {
  const names = namesOf(path, call.platform, true);
  let positions = begin(pattern);
  for (const name of names) {
    // An open hole may hold slashes and `..`, so nothing before it binds.
    if (!isResolved(name.text)) positions = leap(pattern, begin(pattern));
    const tail = isResolved(name.text) ? name : { ...name, text: fromLastHole(name.text) };
    positions = name.text === '**' ? leap(pattern, positions) : step(pattern, positions, tail);
  }
  if (isComplete(pattern, positions)) return true;
  if (positions.size === 0 || !takesWhole(effect)) return false;
  const entry = sharesFiles(effect.place) ? machine.entry(path) : undefined;
  if (entry) {
    const holds = (sieve?: Sieve): boolean => holdsMatch(pattern, positions, path, call.platform, machine, sieve);
    // Git is asked only once there is a match to explain away.
    return entry.kind === 'directory' && holds() && (effect.kind !== 'read' || !effect.sieve || holds(effect.sieve));
  }
  return positions.has(names.length) && !pattern.slice(0, names.length).includes(ANY);
}

function fromLastHole(text: string): string {
  return text.slice(text.split('').findLastIndex((character) => !isResolved(character)));
}

function takesWhole(effect: FileEffect): boolean {
  if (effect.kind === 'read') return effect.access === 'content';
  return effect.kind === 'delete' || effect.mode !== 'create';
}

function holdsMatch(
  pattern: Pattern<Name>,
  from: Positions,
  top: string,
  platform: Platform,
  machine: Machine,
  sieve?: Sieve,
): boolean {
  const ignored = new Set(sieve === 'unignored' ? ignoredBelow(top, machine, platform) : []);
  const isTaken = (name: string): boolean =>
    typeof sieve !== 'object' || sieve.some((ending) => name.toLowerCase().endsWith(ending));
  const folders = [{ folder: top, positions: from }];
  let seen = 0;
  for (const { folder, positions } of folders) {
    const children = (machine.children(folder) ?? []).filter(({ name }) => !ignored.has(`${folder}/${name}`));
    seen += children.length;
    if (seen > MOST_ENTRIES) return true;
    const spelt = new Set([...positions].filter((at) => pattern[at] !== ANY));
    for (const { name, kind } of children) {
      const next = step(pattern, BULK.has(name) ? spelt : positions, { text: foldPath(name, platform), open: false });
      if (isComplete(pattern, next) && isTaken(name)) return true;
      if (kind === 'directory' && next.size > 0) folders.push({ folder: posix.join(folder, name), positions: next });
    }
  }
  return false;
}
