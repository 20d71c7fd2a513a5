import { posix } from 'node:path';
import type { FileFilter, Target } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { isPattern, matchesText, patternBase } from '../../core/paths/glob.ts';
import { ignoredBelow } from '../../core/paths/ignored.ts';
import { isWithin } from '../../core/paths/path.ts';
import { hasSecretShape, isEnvFile, isSecretName } from '../../core/secrets/variables.ts';
import { derivedFrom, isLiteral } from '../../core/text/holes.ts';
import { once } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import { read } from './actions.ts';
import { MAX_FILES } from './contents.ts';
import { possiblyGuarded } from './large-trees.ts';
import { isCredentialName } from './roles.ts';
import { type Found, type ScanResult, scan } from './scan.ts';

export interface Search {
  /** The regular expressions looked for. Leave it out if everything is read, as by `tar`. */
  readonly patterns?: readonly string[];
  readonly ignoresCase?: boolean;
  /** The search also prints lines around a match. */
  readonly showsContext?: boolean;
  /** The search passes over names that start with a dot. */
  readonly skipsHidden?: boolean;
  /** The search passes over what git ignores. */
  readonly skipsIgnored?: boolean;
  /** Globs of the only file names that are read. */
  readonly include?: readonly string[];
  /** It reads the files of a type, hidden ones too. `include` only stands in for that, as a type may have other endings. */
  readonly isByType?: boolean;
  /** Globs of file names that are not read. */
  readonly exclude?: readonly string[];
  /** Globs of the names of folders that are not entered. */
  readonly excludeFolders?: readonly string[];
}

/** Fewer can be listed in the time that git takes to say which it ignores. */
const FOLDERS_BEFORE_GIT = 300;
const ENTRIES_BEFORE_GIT = 5000;

const SECRET_WORDS =
  /secret|passw|pwd|token|credential|bearer|private|api.{0,4}key|access.{0,4}key|(?:^|[^a-z])keys?(?:$|[^a-z])|database_url|BEGIN|AKIA|sk[-_]|gh[pos]_|xox[bp]|:\/\//i;
/** As in `refreshToken(` or `func NewTokenSource`: a search for code, which no line of a credential file would match. */
const CODE = /[a-z][A-Z]|[a-z] [A-Za-z]|\w\\\(|\w\($|[a-z]\\?\.[A-Za-z]{2}/;

/** What is left of a pattern that matches nearly every line of a credential file. */
const EVERYTHING = /^[\w -]?=?$/;

/** Whether a pattern asks for secrets, by their name or their shape. */
export function namesSecrets(pattern: string): boolean {
  return hasSecretShape(pattern) || pattern.split(/\\?\|/).some((part) => SECRET_WORDS.test(part) && !CODE.test(part));
}

/** Whether a search could print the lines that make a credential file secret. `secrets` gives the nearest such lines. */
function seeksSecrets(pattern: string, secrets: () => string, ignoresCase = false): boolean {
  if (!isLiteral(pattern) || namesSecrets(pattern)) return true;
  return pattern.split(/\\?\|/).some((alternative) => {
    const fixed = alternative.replace(/\[[^\]]*\][*?]?|\[[^\]]{200,}|\{[\d,]*\}|\\[a-zA-Z]|.[*?]|[\\.^$+()]/g, '');
    return (
      EVERYTHING.test(fixed) ||
      (ignoresCase ? secrets().toLowerCase().includes(fixed.toLowerCase()) : secrets().includes(fixed))
    );
  });
}

/** The names of the secrets in the `.env` files directly in a folder, and with `showsContext` those beside them. Their values stay out of every verdict. */
function secretNamesIn({ fileSystem }: Command, folder: string, showsContext = false): string {
  const { machine } = fileSystem.files;
  const files = (machine.children(folder) ?? []).filter(
    ({ name }) => name.startsWith('.env') && isCredentialName(name),
  );
  const names = files.flatMap(({ name }) => machine.readText(`${folder}/${name}`)?.match(/\b\w+(?==)/g) ?? []);
  return (showsContext && names.some(isSecretName) ? names : names.filter(isSecretName)).join('\n');
}

/** Reads a file, or the files below a folder. Returns a hole for what it prints. */
export function search(command: Command, named: string, options: Search = {}): string {
  const path = named.replace(/\/\*\*$/, '/');
  const text = derivedFrom(read(command, path, fileFilterOf(options)));
  const { fileSystem } = command;
  const target = fileSystem.target(command.absolute(path), { tree: true });
  const entry = fileSystem.files.entry(target.real);
  const isFile = entry ? entry.kind === 'file' : isEnvFile(target.real) && !isPattern(target.real);
  if (target.zone === 'unresolved' || isFile) return text;
  const broad =
    options.patterns?.some((pattern) =>
      seeksSecrets(pattern, () => secretNamesIn(command, target.real, options.showsContext), options.ignoresCase),
    ) ?? true;
  const holdsStores = target.roles.includes('credential') || target.roles.includes('private');
  if (holdsStores && !(options.skipsHidden && isWithin(fileSystem.home, target.real, fileSystem.platform))) {
    const roles = broad && !options.include?.length ? target.roles : (['private'] as const);
    command.emit({ kind: 'read', target: { ...target, roles }, access: 'content' });
    return text;
  }
  if (broad) reportCredentials(command, target, options);
  if (fileSystem.contents.matter(target.real)) reportContents(command, target, options, broad);
  return text;
}

function fileFilterOf(search: Search): FileFilter | undefined {
  const { include = [], isByType, skipsIgnored, skipsHidden } = search;
  const plain = (globs: readonly string[] = []): string[] | undefined => {
    const names = globs.map((glob) => glob.replace(/^\*\*\//, '')).filter((glob) => /^[\w.*?-]+$/.test(glob));
    return names.length > 0 ? names : undefined;
  };
  // What is included by name is read though it is hidden, ignored or excluded by an earlier glob.
  const files: FileFilter =
    include.length === 0 || isByType
      ? { skipsIgnored, skipsHidden: skipsHidden && !isByType, exclude: plain(search.exclude) }
      : { include: plain(include)?.length === include.length ? plain(include) : undefined };
  const fileFilter = { ...files, excludeFolders: plain(search.excludeFolders) };
  return Object.values(fileFilter).some(Boolean) ? fileFilter : undefined;
}

function isNamed(globs: readonly string[], name: string): boolean {
  return globs.some((glob) => matchesText(posix.basename(glob), name));
}

function takes({ include = [], exclude = [], skipsHidden }: Search, name: string): boolean {
  return (
    (include.length > 0 ? isNamed(include, name) : !(skipsHidden && name.startsWith('.'))) && !isNamed(exclude, name)
  );
}

/** The files that a search reads below a folder, or below those that a pattern names. */
function filesBelow(command: Command, top: string, options: Search, limit: number): ScanResult {
  const { files, platform } = command.fileSystem;
  const { skipsHidden, skipsIgnored, excludeFolders = [] } = options;
  const ignored = once(() => new Set(ignoredBelow(patternBase(top), files.machine, platform)));
  const mayEnter = ({ name }: Found): boolean =>
    !(skipsHidden && name.startsWith('.')) && !isNamed(excludeFolders, name);
  const listingOf = (folder: string): ScanResult => {
    if (!skipsIgnored) return scan(files.machine, folder, limit, mayEnter);
    let entered = 0;
    const quickScan = scan(
      files.machine,
      folder,
      ENTRIES_BEFORE_GIT,
      (each) => mayEnter(each) && ++entered <= FOLDERS_BEFORE_GIT,
    );
    if (quickScan.isComplete && entered <= FOLDERS_BEFORE_GIT) return quickScan;
    return scan(files.machine, folder, limit, (each) => mayEnter(each) && !ignored().has(each.path));
  };
  const tops = isPattern(top) ? files.expand(top.replace(/\/\*\*$/, ''), limit) : undefined;
  const listings = (tops?.found.filter(({ kind }) => kind !== 'file').map(({ path }) => path) ?? [top]).map(listingOf);
  return {
    found: listings.flatMap(({ found }) => found.filter(({ kind, name }) => kind === 'file' && takes(options, name))),
    isComplete: tops?.isComplete !== false && listings.every(({ isComplete }) => isComplete),
  };
}

/**
 * The credential files, and the copies of one, that a program meets below a folder. Those that the call itself brings
 * there are given by the path at which they are now.
 */
export function credentialsBelow(command: Command, folder: string, options: Search = {}): string[] {
  const { fileSystem } = command;
  const { real, zone } = fileSystem.target(command.absolute(folder));
  if (zone === 'unresolved') return [];
  return [real, ...fileSystem.files.sourcesOf(real)].flatMap((top) => {
    const { found, isComplete } = filesBelow(command, top, options, LIMITS.treeEntries);
    if (!isComplete) fileSystem.noteTooLarge(top);
    return possiblyGuarded(fileSystem, found)
      .map(({ path }) => path)
      .filter((path) => fileSystem.target(path).roles.includes('credential'));
  });
}

function reportCredentials(command: Command, { real }: Target, options: Search): void {
  const { inspectable, workspace, platform } = command.fileSystem;
  const mayPrint = (what: string): void => command.emit({ kind: 'secret', action: 'print', what });
  if (!inspectable && real === workspace && takes(options, '.env')) mayPrint(`any credential file below ${real}`);
  for (const path of credentialsBelow(command, real, options)) {
    // The copy may have left it out.
    if (!isWithin(path, patternBase(real), platform)) mayPrint(`any copy of ${path}`);
    else if (!isIgnored(command, path, real, options)) read(command, path);
  }
}

/** Reports the personal files that a search reads, and the files with a token from which it could print a line. */
function reportContents(command: Command, target: Target, options: Search, broad: boolean): void {
  const { found, isComplete } = filesBelow(command, target.real, options, broad ? LIMITS.treeEntries : MAX_FILES);
  const [whole = target, ...tokens] = command.fileSystem.contents.of(
    { ...target, roles: isComplete ? [] : ['personal'] },
    found.map(({ path }) => path),
    { query: { patterns: options.patterns, skipsCode: !broad } },
  );
  const shown = tokens.filter(({ real }) => !isIgnored(command, real, target.real, options));
  for (const each of whole.roles.length > 0 ? [whole, ...shown] : shown)
    command.emit({ kind: 'read', target: each, access: 'content', fileFilter: fileFilterOf(options) });
}

function isIgnored({ fileSystem }: Command, path: string, top: string, { skipsIgnored, include }: Search): boolean {
  if (!skipsIgnored || include?.length) return false;
  const { files, platform } = fileSystem;
  return ignoredBelow(patternBase(top), files.machine, platform, posix.dirname(path)).some((ignored) =>
    isWithin(path, ignored, platform),
  );
}
