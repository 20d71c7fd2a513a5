import { posix } from 'node:path';
import { type CallFacts, perCall, type SearchStart } from '../../core/call-facts.ts';
import { type Changed, type Effect, type FileFilter, sharesFiles } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Change, Child, Machine } from '../../core/machine.ts';
import { ignoredBelow } from '../../core/paths/ignored.ts';
import { realPath } from '../../core/paths/links.ts';
import { isWithin } from '../../core/paths/path.ts';
import { caseless, endTest, globName, hasGlob, type Name, plainName } from '../../core/policy/match/glob.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { ANY, isComplete, type Pattern, step } from '../../core/text/wildcard.ts';
import { memoised } from '../../core/util/memo.ts';

/** The files that a folder or a glob stands for on disk, for deny and ask rules that name a path. */

/** Up to this many entries, listing them all is faster than asking git which ones it ignores. */
const ENTRIES_BEFORE_GIT = 2000;
/** Large folders, which are searched only if the pattern names them. */
const LARGE_FOLDERS = new Set(['.git', 'node_modules']);
const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore', '.git/info/exclude'];

/** Cached for the call, because every rule asks about the same globs. */
const expansionsIn = perCall(() => new Map<string, readonly string[] | undefined>());

export function expandGlob(
  glob: string,
  effect: Effect,
  pattern: Pattern<Name>,
  facts: CallFacts,
): readonly string[] | undefined {
  if (!hasGlob(glob) || !isLiteral(glob) || !sharesFiles(effect.place)) return undefined;
  // Only a shell's wildcards are known to skip dotfiles. Those of other languages may match them.
  const skipsHidden =
    facts.call.tool === 'Bash' && effect.invocation.args.some((word) => posix.basename(word) === posix.basename(glob));
  const skipped = [...LARGE_FOLDERS].filter((name) => !pattern.some((each) => each !== ANY && each(plainName(name))));
  const known = expansionsIn(facts);
  const key = `${skipsHidden} ${skipped} ${glob}`;
  if (!known.has(key)) known.set(key, expand(glob, facts.machine, skipped, skipsHidden));
  return known.get(key);
}

/**
 * Expands a glob on disk. With `skipsHidden`, a wildcard skips dotfiles, except after `**`, which is how the analysis
 * represents `find`.
 */
function expand(
  glob: string,
  machine: Machine,
  skipped: readonly string[],
  skipsHidden: boolean,
): string[] | undefined {
  const parts = glob.split('/');
  const fixed = parts.findIndex(hasGlob);
  let found = [parts.slice(0, fixed).join('/') || '/'];
  if (!found.every((base) => machine.children(base))) return undefined;
  const links = new Set<string>();
  let seen = 0;
  const inside = (folder: string): readonly Child[] => {
    const children = seen > LIMITS.treeEntries ? [] : (machine.children(folder) ?? []);
    seen += children.length;
    for (const { name, kind } of children) if (kind === 'link') links.add(posix.join(folder, name));
    return children;
  };
  const below = (tops: readonly string[], withFiles: boolean): string[] => {
    const folders = [...tops];
    const others: string[] = [];
    for (const folder of folders)
      for (const { name, kind } of inside(folder).filter((child) => !skipped.includes(child.name)))
        if (kind === 'directory') folders.push(posix.join(folder, name));
        else if (withFiles || kind === 'link') others.push(posix.join(folder, name));
    return [...folders, ...others];
  };
  const named = (folders: readonly string[], part: string, seesHidden: boolean): string[] => {
    // Shells differ in what brackets match, and they may be part of the name.
    const wider = part.replace(/(?:\[[^\]]{0,80}\[:|\\|[!@+*?]\().*/s, '*').replace(/\[[!^]?\]?[^\]]{0,80}\]/g, '?');
    const fits = globName(caseless(wider));
    return folders.flatMap((folder) =>
      inside(folder)
        .filter(({ name }) => name === part || ((seesHidden || !name.startsWith('.')) && fits(plainName(name))))
        .map(({ name }) => posix.join(folder, name)),
    );
  };
  for (const [index, part] of [...parts.entries()].slice(fixed)) {
    const seesHidden = !skipsHidden || part.startsWith('.') || parts[index - 1] === '**';
    found = part === '**' ? below(found, index === parts.length - 1) : named(found, part, seesHidden);
  }
  if (seen > LIMITS.treeEntries) return undefined;
  const realFolder = memoised((folder) => realPath(folder, machine));
  const mayLeadAway = (path: string): boolean =>
    links.has(path) || realFolder(posix.dirname(path)) !== posix.dirname(path);
  return [...found, ...found.filter(mayLeadAway).map((path) => realPath(path, machine))];
}

export function holdsMatch(
  pattern: Pattern<Name>,
  start: SearchStart,
  { machine, call: { platform } }: CallFacts,
  fileFilter: FileFilter = {},
): boolean | undefined {
  const search = (from: SearchStart, limit: number, ignored: readonly string[] = []): boolean | undefined =>
    searchFolder(pattern, from, machine, { fileFilter, limit, ignored: new Set(ignored) });
  if (!fileFilter.skipsIgnored) return search(start, LIMITS.treeEntries);
  // Git is asked only if a match might be an ignored file, or the folder is large.
  if (search(start, ENTRIES_BEFORE_GIT) === false) return false;
  const ignored = ignoredBelow(start.folder, machine, platform);
  const changed = fileFilter.changed && changedPaths(fileFilter.changed, start.folder, machine);
  if (!changed || changed.some((path) => isWithin(start.folder, path, platform)))
    return search(start, LIMITS.treeEntries, ignored);
  return changed
    .filter((path) => isWithin(path, start.folder, platform))
    .some((path) => {
      const names = path.slice(start.folder.length).split('/').filter(Boolean);
      const positions = names.reduce((at, name) => step(pattern, at, plainName(name)), start.positions);
      const isFile = machine.entry(path)?.kind !== 'directory';
      if (isFile)
        return isComplete(pattern, positions) && filterTest(fileFilter)({ name: posix.basename(path), kind: 'file' });
      return search({ folder: path, positions }, LIMITS.treeEntries, ignored) !== false;
    });
}

/** The paths that some git changes touch; `undefined` if git cannot say. */
function changedPaths(
  { uncommitted, commits = [], range }: Changed,
  folder: string,
  machine: Machine,
): string[] | undefined {
  const repository = machine.repository(folder);
  // A merge commit brings in commits that are not in the list.
  if (!repository || commits.some((commit) => repository.revision(`${commit}^2`))) return undefined;
  const isShown = ({ worktree, staged }: Change): boolean =>
    staged || (worktree === 'untracked' ? uncommitted === 'all' : worktree !== 'ignored');
  const all = [
    uncommitted ? repository.changes()?.filter(isShown) : [],
    range ? repository.differences(range.from, range.to, range.sinceFork) : [],
    ...commits.map((commit) => repository.differences(`${commit}^`, commit)),
  ];
  return all.every((list) => list !== undefined) ? all.flatMap((list) => list.map(({ path }) => path)) : undefined;
}

function searchFolder(
  pattern: Pattern<Name>,
  start: SearchStart,
  machine: Machine,
  {
    fileFilter,
    limit,
    ignored,
  }: { readonly fileFilter: FileFilter; readonly limit: number; readonly ignored: ReadonlySet<string> },
): boolean | undefined {
  const passes = filterTest(fileFilter);
  // In ripgrep, a `!` line in an ignore file also makes it search a hidden file.
  const mayUnhide: (folder: string) => boolean = memoised(
    (folder) =>
      IGNORE_FILES.some((name) => /^!/m.test(machine.readText(posix.join(folder, name)) ?? '')) ||
      (folder !== '/' && mayUnhide(posix.dirname(folder))),
  );
  const isTaken = (folder: string, child: Child): boolean =>
    passes(child) &&
    !ignored.has(`${folder}/${child.name}`) &&
    !(fileFilter.skipsHidden && child.name.startsWith('.') && !mayUnhide(folder));
  const folders = [start];
  let seen = 0;
  for (const { folder, positions } of folders) {
    const children = machine.children(folder) ?? [];
    seen += children.length;
    if (seen > limit) return undefined;
    const spelt = new Set([...positions].filter((at) => pattern[at] !== ANY));
    const endsMatch = endTest(pattern, positions);
    const mayMatter = ({ name, kind }: Child): boolean => kind === 'directory' || endsMatch(name);
    for (const { name, kind } of children.filter((child) => mayMatter(child) && isTaken(folder, child))) {
      const next = step(pattern, LARGE_FOLDERS.has(name) ? spelt : positions, plainName(name));
      if (isComplete(pattern, next) && !(kind === 'directory' && fileFilter.include)) return true;
      if (kind === 'directory' && next.size > 0) folders.push({ folder: posix.join(folder, name), positions: next });
    }
  }
  return false;
}

/** Whether a search reads a file, or enters a folder. */
function filterTest({ include, exclude = [], excludeFolders = [] }: FileFilter): (child: Child) => boolean {
  const anyOf = (globs: readonly string[]): ((name: Name) => boolean) => {
    const tests = globs.map(globName);
    return (name) => tests.some((test) => test(name));
  };
  const [isIncluded, isExcluded, isClosed] = [
    include && anyOf(include.map(caseless)),
    anyOf(exclude),
    anyOf(excludeFolders),
  ];
  return ({ name, kind }) => {
    if (kind === 'directory') return !isClosed({ text: name, open: false });
    // A link may lead to a folder.
    return kind === 'link' || (!isExcluded({ text: name, open: false }) && (isIncluded?.(plainName(name)) ?? true));
  };
}
