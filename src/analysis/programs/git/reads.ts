import { posix } from 'node:path';
import type { FileFilter } from '../../../core/effect.ts';
import { isPattern } from '../../../core/paths/glob.ts';
import { hasSecretShape, mayTakeCredentials } from '../../../core/secrets/variables.ts';
import { derivedFrom, FETCHED, isLiteral, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { list, read, use, write } from '../../files/actions.ts';
import { isCredentialName } from '../../files/roles.ts';
import { type Search, search } from '../../files/search.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Options } from '../options.ts';
import { asLines } from '../words.ts';
import { type Git, hasAny, lenient, type Subcommands, verbs } from './git.ts';
import { pathOf } from './pathspec.ts';
import { changesShown, keepsToPaths } from './reach.ts';

/** The subcommands that only look. */

const WORD = `${TOKEN}\n`;
const REVISION = /^(?:[A-Z_]*HEAD|[\da-f]{7,64})$|[^./]\.\.|[\w@][~^]\d*$|@\{/;

const USUAL_REF = /^(?:main|master|develop|trunk)$|^(?:origin|upstream|refs)\/|^v\d/;

const SUMMARIES = '--stat --numstat --shortstat --name-only --name-status --summary --raw';
const SILENT = '--quiet -s --no-patch';
const PATCHES =
  '-p -u --patch -U --unified -c --cc --word-diff --color-words --patch-with-stat --patch-with-raw -W --check';
const DIFF_FLAGS = {
  switch: `${SUMMARIES} ${SILENT} ${PATCHES} --no-index --oneline --color --text --ext-diff --format --pretty -z -# --all
    --full-history --follow --reverse --merges --no-merges --first-parent --cached --staged --exit-code`,
  text: '-L -S -G -I -n --grep --author --committer --since --until --after --before --max-count --skip --diff-filter --date',
  use: '-O',
  write: '--output',
};

const TRACKED: FileFilter = { skipsIgnored: true };
const FILE_IN_REVISION = /^(?:[^:{]|\{[^}]*\})*:(?:\d:)?(?![/(!^])(.+)$/s;

/** Reports showing what an operand names: a path, `REVISION:path`, or a mere revision. */
function show(git: Git, operand: string, isPath = false, fileFilter = TRACKED): string {
  const inRevision = isPath ? undefined : FILE_IN_REVISION.exec(operand)?.[1];
  if (inRevision !== undefined)
    return showOld(git, /^\.\.?\//.test(inRevision) ? inRevision : git.fromRoot(inRevision));
  const path = isPath || !REVISION.test(operand) ? pathOf(git, operand) : undefined;
  if (path === undefined) return UNKNOWN;
  // History may hold keys that the work tree no longer does.
  return derivedFrom(read(git.command, path, fileFilter), mayTakeCredentials(path) ? SECRET : '');
}

/** Reports showing an earlier version of a file. To write it over the file is to restore that. */
function showOld({ command }: Git, path: string): string {
  const { stdoutFile } = command.frame;
  const realOf = (file: string): string => command.fileSystem.target(command.absolute(file)).real;
  if (stdoutFile !== undefined && isLiteral(path) && realOf(stdoutFile) === realOf(path))
    command.run(['git', 'restore', '--', path]);
  return derivedFrom(read(command, path));
}

export function showAll(git: Git, options: Options): string {
  const { operands, separator = operands.length } = options;
  const paths = git.repository || options.separator !== undefined ? pathsAmong(git, options) : [];
  const revisions = operands
    .slice(0, separator)
    .filter((word) => options.separator !== undefined || !paths.includes(word));
  const fileFilter = { ...TRACKED, changed: changesShown(git, options, revisions) };
  const shown = operands.map((operand, index) => show(git, operand, index >= separator, fileFilter));
  const namesFiles =
    /^git (?:show|cat-file)$/.test(git.what) &&
    operands.length > 0 &&
    operands.every((word) => FILE_IN_REVISION.test(word));
  if (namesFiles && keepsToPaths(options) && git.command.stdin === undefined) return derivedFrom(...shown);
  const isNarrowed =
    /^git (?:blame|annotate)$/.test(git.what) || (/^git (?:diff|show|log)$/.test(git.what) && keepsToPaths(options));
  // From any folder, a patch is of the whole work tree.
  return derivedFrom(readRest(git, git.repository ? git.root : '.', isNarrowed ? paths : [], fileFilter), ...shown);
}

/** Reports reading the files below a folder that some pathspecs select, as far as these do not name them. */
function readRest({ command }: Git, folder: string, paths: readonly string[], fileFilter: FileFilter): string {
  // In a pathspec, `*` also matches `/`.
  const globs = paths.filter((path) => isPattern(path) || !isLiteral(path) || path.includes('\\'));
  if (paths.length > 0 && globs.length === 0) return UNKNOWN;
  const areEndings = globs.length > 0 && globs.every((glob) => /^\*\.\w+$/.test(glob));
  return read(command, folder, areEndings ? { ...fileFilter, include: globs } : fileFilter);
}

/**
 * Reports a search of the index or the history as the same search of the work tree. The history may also hold keys
 * that were since removed, which a search of all of it for their shape would print.
 */
function searchIn(git: Git, paths: readonly string[], sought: Search, inHistory: boolean): void {
  if (inHistory && paths.every((path) => path === '.') && sought.patterns?.some(hasSecretShape))
    git.command.emit({ kind: 'secret', action: 'print', what: 'any key that was ever committed' });
  for (const path of paths.length > 0 ? paths : ['.']) search(git.command, path, sought);
}

/** The paths among `[REVISION...] [--] [PATH...]`, which start at the operand `first`. */
function pathsAmong(git: Git, { operands, separator }: Options, first = 0): string[] {
  const { command } = git;
  const isPath = (word: string): boolean =>
    command.fileSystem.inspectable && !isPattern(word)
      ? command.fileSystem.files.entry(command.in(word).cwd) !== undefined
      : word !== TOKEN && !REVISION.test(word) && !USUAL_REF.test(word);
  const pathspecs =
    separator === undefined ? operands.slice(first).filter(isPath) : operands.slice(Math.max(first, separator));
  return pathspecs.flatMap((pathspec) => pathOf(git, pathspec) ?? []);
}

/** Patterns for what git may list below a folder. They go around the credential files that it ignores. */
function filesBelow(git: Git, folder: string): string[] {
  const { fileSystem } = git.command;
  const here = posix.join(git.folder, folder).replace(/\/$/, '');
  const isSecret = (path: string): boolean => isCredentialName(posix.basename(path));
  const ignored = ((fileSystem.files.mayHold(here || '/', isSecret) && git.repository?.changes()) || [])
    .filter(({ worktree }) => worktree === 'ignored')
    .map(({ path }) => path);
  const hidesSecret = ignored.some((path) => path.startsWith(`${here}/`) && isSecret(path));
  const isAsOnDisk = git.past.grown.size === 0 && fileSystem.files.writesBelow(here).length === 0;
  const children = hidesSecret && isAsOnDisk ? fileSystem.files.machine.children(here) : undefined;
  const base = folder.replace(/\/$/, '');
  if (!children) return [`${base}/**`];
  return children
    .filter(({ name }) => name !== '.git' && !ignored.includes(`${here}/${name}`))
    .flatMap(({ name, kind }) => (kind === 'directory' ? filesBelow(git, `${base}/${name}`) : [`${base}/${name}`]));
}

/** Patterns for the files that some pathspecs select. */
function namesIn(git: Git, pathspecs: readonly string[]): string {
  if (pathspecs.some((path) => !isLiteral(path) || /^[:/]|\.\./.test(path))) return UNKNOWN;
  const patterns = (pathspecs.length > 0 ? pathspecs : ['.']).flatMap((path) => {
    if (/^\*\.\w+$/.test(path)) return [`./**/${path}`];
    if (isPattern(path) || path === '.') return filesBelow(git, '.');
    return [path, ...filesBelow(git, posix.join(path))];
  });
  return asLines(patterns);
}

function printsHashes(options: Options): boolean {
  const isHash = /^(?:t?format:)?%[hHtT]$/.test(options.value('--format', '--pretty') ?? '');
  return isHash && options.unlisted.length === 0 && !hasAny(options, SUMMARIES);
}

function compare(git: Git, options: Options, patchesByDefault: boolean): string {
  const { command } = git;
  if (options.has('--ext-diff')) git.unknown('--ext-diff');
  for (const range of options.values('-L')) show(git, range.slice(range.lastIndexOf(':') + 1), true);
  if (hasAny(options, `${PATCHES} -L`) || (patchesByDefault && !hasAny(options, `${SUMMARIES} ${SILENT}`))) {
    // Git compares plain files and folders as soon as one of them lies outside the repository.
    const isOutside = (path: string): boolean => command.fileSystem.target(command.absolute(path)).zone !== 'workspace';
    const isPlain = options.has('--no-index') || (git.what === 'git diff' && options.operands.some(isOutside));
    const files = isPlain ? options.operands : [];
    if (options.has('-S', '-G'))
      searchIn(
        git,
        pathsAmong(git, options),
        { patterns: options.values('-S', '-G'), skipsIgnored: true },
        git.what !== 'git diff',
      );
    return derivedFrom(showAll(git, options), ...files.map((path) => search(command, path)));
  }
  // A file that is named within a revision is printed whatever the flags say.
  for (const operand of options.operands.slice(0, options.separator)) if (/.:/.test(operand)) show(git, operand);
  // A flag that is not listed may turn patches back on.
  if (options.unlisted.length > 0) noteOpaqueArguments(command, options.operands);
  // A diff names its files from the top of the work tree.
  const narrowing = git.folder === git.root ? options.operands.slice(options.separator ?? options.operands.length) : [];
  if (options.has('--name-only') && git.what === 'git diff' && !options.has('--no-index'))
    return namesIn(git, narrowing);
  return printsHashes(options) ? WORD : UNKNOWN;
}

const GREP_FLAGS = {
  switch: `--no-index --untracked --no-exclude-standard --exclude-standard -l -L --name-only --files-with-matches
    --files-without-match -c --count -q --quiet -v --invert-match -O --open-files-in-pager`,
  text: '-e -A -B -C -m --after-context --before-context --context --max-count --max-depth --threads',
  read: '-f',
};

function grep(git: Git, options: Options): string {
  const { command } = git;
  const isGiven = options.has('-e', '-f');
  const paths = options.operands.slice(isGiven ? 0 : 1);
  if (options.has('-O', '--open-files-in-pager')) {
    const pager = command.args.map((word) => /^(?:-[a-zA-Z]*?O|--op[\w-]*=)(.+)/s.exec(word)?.[1]).find(Boolean);
    if (pager) command.shell(pager);
    git.unknown('--open-files-in-pager');
  }
  if (hasAny(options, '-l -L --name-only --files-with-matches --files-without-match'))
    return !options.has('--no-index', '--no-exclude-standard') &&
      (paths.length === 0 || options.separator === options.operands.length - paths.length)
      ? namesIn(git, paths)
      : UNKNOWN;
  if (hasAny(options, '-c --count -q --quiet')) return UNKNOWN;
  searchLines(git, options, isGiven ? 0 : 1);
  const isSure =
    options.separator !== undefined ||
    (git.repository && options.unlisted.every((name) => /^-[niEFPwIhHo]$/.test(name)));
  const selected = isSure ? pathsAmong(git, options, isGiven ? 0 : 1) : [];
  return derivedFrom(
    readRest(git, '.', selected, TRACKED),
    ...paths.map((path) => show(git, path, selected.includes(path))),
  );
}

/** Reports a `git grep` that prints lines. `first` is the operand that follows its pattern. */
function searchLines(git: Git, options: Options, first: number): void {
  const typed = [...options.values('-e'), ...options.operands.slice(0, first)];
  const patterns = options.has('-f', '-v', '--invert-match') ? undefined : typed;
  const skipsIgnored = !options.has('--no-index', '--no-exclude-standard');
  const paths = skipsIgnored ? pathsAmong(git, options, first) : options.operands.slice(first);
  const namesRevisions = options.operands.length - first > paths.length;
  searchIn(git, paths, { patterns, skipsIgnored }, namesRevisions);
}

function revParse(git: Git, args: readonly string[]): string {
  const { fileSystem } = git.command;
  const isAssumed = !fileSystem.inspectable && git.root === fileSystem.workspace;
  if (args.join(' ') === '--show-toplevel') return git.repository || isAssumed ? `${git.root}\n` : UNKNOWN;
  const printsWord = /^(?:--(?:short(?:=\d+)?|verify|quiet|abbrev-ref|is-[\w-]+)|-q|[\w@][\w@{}~^/-]*)$/;
  const isWord = args.every((argument) => printsWord.test(argument.replaceAll(TOKEN, '0')));
  if (isWord && args.join(' ') === '--abbrev-ref HEAD') return currentBranch(git);
  return isWord && args.filter((argument) => !argument.startsWith('-')).length <= 1 ? WORD : UNKNOWN;
}

/** What a command prints that names the current branch. */
export function currentBranch(git: Git): string {
  const [only, ...others] = git.branches();
  return only !== undefined && others.length === 0 && /^\w[\w./-]*$/.test(only) ? `${only}\n` : WORD;
}

function pack(git: Git, options: Options, paths: readonly string[]): string {
  const shown = derivedFrom(...paths.map((path) => show(git, path)));
  const isDownloaded = git.command.fileSystem.files.provenance(git.folder) === 'downloaded';
  const content = isDownloaded || options.has('--remote') ? FETCHED : shown;
  for (const file of options.values('-o', '--output')) write(git.command, file, { content });
  return content;
}

export const showsPatches = lenient(DIFF_FLAGS, (git, options) => compare(git, options, true));

export const READS: Subcommands = {
  [`status version count-objects show-ref show-branch for-each-ref name-rev cherry var check-ignore check-attr check-mailmap
    check-ref-format verify-commit verify-tag verify-pack show-index patch-id get-tar-commit-id merge-tree ls-tree`]: (
    git,
  ) => list(git.command, '.'),
  'stripspace column': (git) => derivedFrom(git.command.stdin),
  'merge-base write-tree': () => WORD,
  describe: (_, args) => (args.some((word) => /^--(?:di|b)[a-z]*=/.test(word)) ? UNKNOWN : WORD),
  'rev-parse': revParse,
  'rev-list': lenient(DIFF_FLAGS, (_, { flags }) =>
    flags.every(({ name }) =>
      /^(?:--(?:count|max-count|max-parents|reverse|(?:no-)?merges|first-parent|all)|-[n#])$/.test(name),
    )
      ? WORD
      : UNKNOWN,
  ),
  'ls-files': lenient(
    { text: '-x --exclude --format --with-tree', use: '-X --exclude-from', switch: '--exclude-standard' },
    (git, { flags, operands }) => {
      list(git.command, '.');
      const printsNames = /^(?:-[zcmod]|--(?:cached|modified|others|deleted|exclude-standard|deduplicate))$/;
      const given = flags.map(({ name }) => name);
      const listsIgnored =
        (given.includes('-o') || given.includes('--others')) && !given.includes('--exclude-standard');
      return !listsIgnored && given.every((name) => printsNames.test(name)) ? namesIn(git, operands) : UNKNOWN;
    },
  ),
  'diff show range-diff': showsPatches,
  'log whatchanged shortlog diff-tree diff-index diff-files': lenient(DIFF_FLAGS, (git, options) =>
    compare(git, options, false),
  ),
  'blame annotate': lenient(
    { text: '-L --since --date --ignore-rev', read: '--contents -S --ignore-revs-file', write: '--output' },
    showAll,
  ),
  'cat-file': lenient({ switch: '-e -t -s --batch', text: '--path' }, (git, options) => {
    if (options.has('-e', '-t', '-s')) return WORD;
    const asked = git.command.stdin?.split('\n').filter((line) => line.includes(':')) ?? [];
    return derivedFrom(showAll(git, options), ...asked.map((line) => show(git, line)));
  }),
  'hash-object': lenient({ switch: '-w --stdin', text: '-t --path' }, (git, options) => {
    // What is stored can be printed by its hash.
    for (const path of options.operands) (options.has('-w') ? read : use)(git.command, path);
    if (options.has('-w')) git.rewrite('-w');
    return WORD;
  }),
  grep: lenient(GREP_FLAGS, grep),
  fsck: (git) => git.local(),
  help: lenient({ switch: '-w --web' }, (git, options) =>
    options.has('-w', '--web') ? git.unknown('--web') : UNKNOWN,
  ),
  archive: lenient(
    { text: '-o --output --format --prefix --mtime', read: '--add-file', unknown: '--remote --exec' },
    (git, options) => pack(git, options, options.operands.slice(1)),
  ),
  'format-patch': lenient(
    { ...DIFF_FLAGS, text: `${DIFF_FLAGS.text} -o --output-directory`, read: '--signature-file --description-file' },
    (git, options) => {
      const folder = options.value('-o', '--output-directory') ?? '.';
      if (!options.has('--stdout')) write(git.command, `${folder}/${TOKEN}.patch`);
      return showAll(git, options);
    },
  ),
  bundle: verbs({
    'verify list-heads': () => UNKNOWN,
    create: lenient({}, (git, { operands: [file = '-'] }) => (file === '-' ? UNKNOWN : write(git.command, file))),
  }),
  [`credential credential-store credential-cache credential-osxkeychain credential-manager credential-libsecret
    credential-wincred`]: (git, args) => {
    if (!args.some((word) => word === 'fill' || word === 'get' || !isLiteral(word))) return git.unknown(args.join(' '));
    git.command.emit({ kind: 'secret', action: 'fetch', what: `a secret through ${git.what}` });
    return SECRET;
  },
};
