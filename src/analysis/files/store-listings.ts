import { posix } from 'node:path';
import { matchesText, patternBase } from '../../core/paths/glob.ts';
import { isLiteral } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import type { Options } from '../programs/options.ts';
import type { Search } from './search.ts';

/** Tracks whether a search lists files inside `.git` (the store). If so, `find . | xargs sed -i` edits those files too. */

/** They stand for all the files in a store. */
const SAMPLES = [
  '.git/index',
  '.git/HEAD',
  '.git/packed-refs',
  '.git/objects/pack/pack-0a.pack',
  '.git/objects/pack/pack-0a.idx',
  '.git/objects/0a/0a1b',
];
/** Where a store holds readable text: the names of files and branches. */
const TEXTS = ['index', 'packed-refs', 'HEAD'];
/** Shorter text turns up by chance in compressed objects. */
const RARE_LENGTH = 5;
const NAME_TEST = /^-i?(name|path|wholename|regex)$/;

/** The stores in a folder and in the folders directly below it. */
function storesIn(command: Command, start: string): string[] {
  const { files } = command.fileSystem;
  const { real, zone } = command.fileSystem.target(command.absolute(start));
  if (zone === 'unresolved' || real !== patternBase(real)) return [];
  const folders = (files.machine.children(real) ?? []).filter(({ kind }) => kind === 'directory');
  return [real, ...folders.map(({ name }) => `${real}/${name}`)]
    .map((folder) => `${folder}/.git`)
    .filter((store) => files.machine.entry(store)?.kind === 'directory');
}

/** Notes a listing of all that lies below some folders, hidden files included. */
function noteListing(command: Command, starts: readonly string[]): void {
  for (const start of starts)
    for (const store of storesIn(command, start)) command.fileSystem.files.listedStores.add(store);
}

/** Notes a run of `find`, unless the tests among the words of its expression keep it out of `.git`. */
export function noteFind(command: Command, starts: readonly string[], words: readonly string[]): void {
  const given = (test: string): string | undefined => words.find((_, index) => words[index - 1] === test);
  if (Number(given('-maxdepth')) < 2 || /^[dl]$/.test(given('-type') ?? '') || words.includes('-empty')) return;
  const entering = starts.filter((start) => {
    const paths = SAMPLES.map((sample) => `${start.replace(/\/+$/, '')}/${sample}`);
    return entersStore(paths, `${start.replace(/\/+$/, '')}/.git`, words);
  });
  noteListing(command, entering);
}

function entersStore(paths: readonly string[], store: string, words: readonly string[]): boolean {
  const pruning = words.lastIndexOf('-prune');
  const wanted: boolean[] = [];
  let negatedUntil = -1;
  for (const [index, word] of words.entries()) {
    if (word === '!' || word === '-not')
      negatedUntil = words[index + 1] === '(' ? words.indexOf(')', index) : index + 1;
    const test = NAME_TEST.exec(word)?.[1];
    if (test === undefined) continue;
    const fits = (path: string): boolean => passes(test, words[index + 1] ?? '', path);
    const leavesOut = index < pruning || index <= negatedUntil;
    if (leavesOut && (paths.every(fits) || (index < pruning && fits(store)))) return false;
    if (!leavesOut) wanted.push(test !== 'regex' && paths.some(fits));
  }
  return wanted.length === 0 || (words.includes('-o') ? wanted.includes(true) : !wanted.includes(false));
}

function passes(test: string, value: string, path: string): boolean {
  if (test === 'regex') return mayMatch(value, path);
  return matchesText(value, test === 'name' ? posix.basename(path) : path);
}

/** The longest plain text in each alternative of a regular expression. */
function fixedParts(pattern: string): string[] {
  return pattern.split(/\\?\|/).map((alternative) => {
    const runs = alternative.replace(/\[[^\]]{0,200}\]|\\[a-zA-Z]|.[*?]/g, '.').split(/[\\.^$+(){}]/);
    return runs.reduce((longest, run) => (run.length > longest.length ? run : longest)).toLowerCase();
  });
}

function mayMatch(pattern: string, text: string): boolean {
  const folded = text.toLowerCase();
  return !isLiteral(pattern) || fixedParts(pattern).some((part) => folded.includes(part));
}

function mayBeIn({ fileSystem: { files } }: Command, store: string, patterns: readonly string[]): boolean {
  const isCommon = (pattern: string): boolean => fixedParts(pattern).some(({ length }) => length < RARE_LENGTH);
  const isIn = (pattern: string): boolean =>
    TEXTS.some((name) => mayMatch(pattern, files.machine.readText(`${store}/${name}`) ?? ''));
  return patterns.length === 0 || patterns.some((pattern) => isCommon(pattern) || isIn(pattern));
}

/** Notes a run of `fd` that takes in hidden files. */
export function noteFd(command: Command, starts: readonly string[], pattern = '', excluded: readonly string[]): void {
  const isFound = SAMPLES.some((sample) => mayMatch(pattern, posix.basename(sample)));
  if (isFound && !excluded.some(namesStore)) noteListing(command, starts);
}

/** Whether a glob that leaves files out takes in `.git`. */
function namesStore(glob: string): boolean {
  return glob.includes('.git') || matchesText(glob, '.git');
}

interface Grep extends Search {
  readonly patterns: readonly string[];
  readonly paths: readonly string[];
  readonly recursive: boolean;
  readonly prints: 'lines' | 'names' | 'counts';
}

/** Notes a run of `grep` or its like, which may list a store's files, or drop them from an earlier listing. */
export function noteGrep(command: Command, grep: Grep, options: Options): void {
  const { patterns, paths, recursive, prints } = grep;
  const { listedStores } = command.fileSystem.files;
  const inverts = options.has('-v', '--invert-match', '-L', '--files-without-match');
  const isListed = (store: string): boolean =>
    readsBinary(command, options) && (inverts || mayBeIn(command, store, patterns));
  const isMatched = (sample: string): boolean => patterns.some((pattern) => mayMatch(pattern, `./${sample}`));
  if (prints === 'names' && recursive) {
    const stores = entersHidden(grep, options) ? paths.flatMap((path) => storesIn(command, path)) : [];
    for (const store of stores.filter(isListed)) listedStores.add(store);
  } else if (prints === 'names' && paths.some((path) => path.includes('/**'))) {
    for (const store of [...listedStores].filter((each) => !isListed(each))) listedStores.delete(store);
  } else if (listedStores.size > 0 && paths.length === 0) {
    // A filter that picks names is taken to pick the project's own.
    if (!inverts || SAMPLES.every(isMatched)) listedStores.clear();
  }
}

/** The files of a store that break are binary. Only `grep` itself reads such files unasked. */
function readsBinary({ program }: Command, options: Options): boolean {
  if (!program.endsWith('grep')) return options.has('-a', '--text', '--binary', '--files');
  return !options.has('-I') && options.value('--binary-files') !== 'without-match';
}

function entersHidden({ skipsHidden, include = [] }: Grep, options: Options): boolean {
  const negated = options.values('-g', '--glob').filter((glob) => glob.startsWith('!'));
  return !skipsHidden && include.length === 0 && ![...options.values('--exclude-dir'), ...negated].some(namesStore);
}
