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
import { type Git, hasAny, lenient, readFlags, type Subcommand, type Subcommands, verbs } from './git.ts';
import { CHOICES, LOG_FLAGS, PATCHES, SILENT, SUMMARIES, VALUED_PATCHES } from './log-flags.ts';
import { pathOf } from './pathspec.ts';
import { changesShown, keepsToPaths } from './reach.ts';

/** The read-only subcommands. */

const WORD = `${TOKEN}\n`;
const REVISION = /^(?:[A-Z_]*HEAD|[\da-f]{7,64})$|[^./]\.\.|[\w@][~^]\d*$|@\{/;

const USUAL_REF = /^(?:main|master|develop|trunk)$|^(?:origin|upstream|refs)\/|^v\d/;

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

/** Reports showing an earlier version of a file. Redirecting that into the same file is treated as `git restore`. */
function showOld({ command }: Git, path: string): string {
  const { stdoutFile } = command.frame;
  const realOf = (file: string): string => command.fileSystem.target(command.absolute(file)).real;
  if (stdoutFile !== undefined && isLiteral(path) && realOf(stdoutFile) === realOf(path))
    command.run(['git', 'restore', '--', path]);
  return derivedFrom(read(command, path));
}

function showAll(git: Git, options: Options): string {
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

/**
 * Reports reading the files below a folder that are selected by glob pathspecs, or all of them if there is no pathspec.
 */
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

/** Patterns for what git may list below a folder. They exclude the credential files that it ignores. */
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
  const isPlain = (name: string): boolean => `${CHOICES} ${SILENT} --format --pretty`.split(/\s+/).includes(name);
  return isHash && options.flags.every(({ name }) => isPlain(name));
}

function compare(git: Git, options: Options, patchesByDefault: boolean): string {
  const { command } = git;
  if (options.has('--ext-diff')) git.unknown('--ext-diff');
  for (const range of options.values('-L')) show(git, range.slice(range.lastIndexOf(':') + 1), true);
  if (
    hasAny(options, `${PATCHES} ${VALUED_PATCHES}`) ||
    (patchesByDefault && !hasAny(options, `${SUMMARIES} ${SILENT}`))
  ) {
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
    --files-without-match -c --count -q --quiet -v --invert-match -O --open-files-in-pager -# --cached
    --recurse-submodules -i --ignore-case -w --word-regexp -a --text -I -r --recursive --no-recursive -E --extended-regexp -G
    --basic-regexp -F --fixed-strings -P --perl-regexp -n --line-number --column -h -H --full-name -z --null -o
    --only-matching --color --no-color --break --heading -p --show-function -W --function-context --and --or --not --all-match`,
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
  const isSure = options.separator !== undefined || (git.repository && options.unlisted.length === 0);
  const selected = isSure ? pathsAmong(git, options, isGiven ? 0 : 1) : [];
  return derivedFrom(
    readRest(git, '.', selected, TRACKED),
    ...paths.map((path) => show(git, path, selected.includes(path))),
  );
}

/** Reports a `git grep` that prints lines. `first` is the operand that follows its pattern. */
function searchLines(git: Git, options: Options, first: number): void {
  const typed = [...options.values('-e'), ...options.operands.slice(0, first)];
  const patterns = options.has('-f', '-v', '--invert-match', '--not') ? undefined : typed;
  const skipsIgnored = !options.has('--no-index', '--no-exclude-standard');
  const paths = skipsIgnored ? pathsAmong(git, options, first) : options.operands.slice(first);
  const namesRevisions = options.operands.length - first > paths.length;
  searchIn(git, paths, { patterns, skipsIgnored }, namesRevisions);
}

const REV_PARSE_FLAGS = {
  switch: `--verify -q --quiet --short --abbrev-ref --symbolic --symbolic-full-name --all --branches --tags --remotes --not --sq
    --revs-only --no-revs --flags --no-flags --git-dir --git-common-dir --absolute-git-dir --path-format --show-toplevel
    --show-prefix --show-cdup --show-superproject-working-tree --show-object-format --show-ref-format --local-env-vars
    --is-inside-work-tree --is-inside-git-dir --is-bare-repository --is-shallow-repository --glob --exclude --since --until
    --end-of-options`,
  text: '--git-path --resolve-git-dir --default --prefix',
};

function revParse(git: Git, args: readonly string[]): string {
  readFlags(git, args, REV_PARSE_FLAGS);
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

export const showsPatches = lenient(LOG_FLAGS, (git, options) => compare(git, options, true));
export const showsCommits = lenient(LOG_FLAGS, (git, options) => compare(git, options, false));

const STATUS_FLAGS = {
  switch: `-s --short -b --branch --porcelain --long -z --null -u -uno -uall -unormal --untracked-files --ignored --show-stash
    --ignore-submodules --ahead-behind --no-ahead-behind --column --no-column --renames --no-renames -M --find-renames -v
    --verbose`,
};
const DESCRIBE_FLAGS = {
  switch: '--contains --debug --all --tags --long --first-parent --abbrev --exact-match --always --dirty --broken',
  text: '--candidates --match --exclude',
};

/** A subcommand that prints names and hashes, and no file's content. */
function lists(switches = '', text = ''): Subcommand {
  return lenient({ switch: switches, text }, (git) => list(git.command, '.'));
}

export const READS: Subcommands = {
  status: lenient(STATUS_FLAGS, (git, options) =>
    options.has('-v', '--verbose') ? showAll(git, options) : list(git.command, '.'),
  ),
  'version var show-index get-tar-commit-id': lists('--build-options -l'),
  'count-objects cherry': lists('-v --verbose -H --human-readable --abbrev'),
  'show-ref': lists(
    '--tags --heads --branches --verify --exists --head -d --dereference -s --hash --abbrev -q --quiet',
  ),
  'show-branch': lists(
    '-a --all -r --remotes --current --list --more --merge-base --independent --no-name --sha1-name --topics',
  ),
  'for-each-ref': lists(
    '-s --shell -p --perl --python --tcl --color --merged --no-merged --contains --no-contains --ignore-case --omit-empty',
    '--count --format --sort --points-at --exclude',
  ),
  'name-rev': lists('--name-only --tags --all --stdin --annotate-stdin --no-undefined --always', '--refs --exclude'),
  'check-ignore check-attr check-mailmap': lists(
    '-q --quiet -v --verbose --stdin -z -n --non-matching --no-index -a --all --cached',
  ),
  'check-ref-format': lists('--branch --normalize --allow-onelevel --refspec-pattern'),
  'verify-commit verify-tag verify-pack': lists('-v --verbose --raw -s --stat-only'),
  'patch-id': lists('--stable --unstable --verbatim'),
  'merge-tree': lists(
    '--write-tree --trivial-merge --messages --no-messages -z --name-only --allow-unrelated-histories --quiet',
    '--merge-base',
  ),
  'ls-tree': lists(
    '-d -r -t -z -l --long --name-only --name-status --object-only --full-name --full-tree --abbrev',
    '--format',
  ),
  'stripspace column': lenient({ switch: '-s --strip-comments -c --comment-lines --mode --width' }, (git) =>
    derivedFrom(git.command.stdin),
  ),
  'merge-base write-tree': lenient(
    { switch: '-a --all --octopus --independent --is-ancestor --fork-point --missing-ok' },
    () => WORD,
  ),
  describe: lenient(DESCRIBE_FLAGS, (_, options) =>
    options.value('--dirty', '--broken') === undefined ? WORD : UNKNOWN,
  ),
  'rev-parse': revParse,
  'rev-list': lenient(LOG_FLAGS, (_, { flags }) =>
    flags.every(({ name }) =>
      /^(?:--(?:count|max-count|max-parents|reverse|(?:no-)?merges|first-parent|all)|-[n#])$/.test(name),
    )
      ? WORD
      : UNKNOWN,
  ),
  'ls-files': lenient(
    {
      text: '-x --exclude --format --with-tree',
      use: '-X --exclude-from',
      switch: `--exclude-standard -z -t -v -f -c --cached -d --deleted -m --modified -o --others -i --ignored -s --stage -k
        --killed --directory --no-empty-directory --eol -u --unmerged --resolve-undo --full-name --recurse-submodules
        --error-unmatch --abbrev --debug --deduplicate --sparse`,
    },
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
  'log whatchanged shortlog diff-tree diff-index diff-files': showsCommits,
  'blame annotate': lenient(
    {
      switch: `-# --incremental -b --root --show-stats --progress --no-progress -f --show-name -n --show-number -p --porcelain
        --line-porcelain -c -t -l -s -e --show-email -w --color-lines --color-by-age --minimal -C -M --abbrev --reverse
        --first-parent`,
      text: '-L --since --date --ignore-rev',
      read: '--contents -S --ignore-revs-file',
      write: '--output',
    },
    showAll,
  ),
  'cat-file': lenient(
    {
      switch: '-e -t -s -p -z --batch --batch-check --batch-all-objects --buffer --follow-symlinks --unordered',
      text: '--path',
    },
    (git, options) => {
      if (options.has('-e', '-t', '-s')) return WORD;
      const asked = git.command.stdin?.split('\n').filter((line) => line.includes(':')) ?? [];
      return derivedFrom(showAll(git, options), ...asked.map((line) => show(git, line)));
    },
  ),
  'hash-object': lenient({ switch: '-w --stdin --no-filters --literally', text: '-t --path' }, (git, options) => {
    // With `-w` the content is stored and can later be printed by its hash, so it counts as read.
    for (const path of options.operands) (options.has('-w') ? read : use)(git.command, path);
    if (options.has('-w')) git.rewrite('-w');
    return WORD;
  }),
  grep: lenient(GREP_FLAGS, grep),
  fsck: lenient(
    {
      switch: `-v --verbose --unreachable --dangling --no-dangling --tags --root --cache --no-reflogs --full --connectivity-only
        --strict --lost-found --progress --no-progress --name-objects`,
    },
    (git) => git.local(),
  ),
  help: lenient({ switch: '-w --web -a --all -g --guides -c --config -m --man -v --verbose' }, (git, options) =>
    options.has('-w', '--web') ? git.unknown('--web') : UNKNOWN,
  ),
  archive: lenient(
    {
      switch: '-# -v --verbose -l --list --worktree-attributes',
      text: '-o --output --format --prefix --mtime',
      read: '--add-file',
      unknown: '--remote --exec',
    },
    (git, options) => pack(git, options, options.operands.slice(1)),
  ),
  'format-patch': lenient(
    {
      ...LOG_FLAGS,
      switch: `${LOG_FLAGS.switch} --stdout -N --no-numbered --signoff --cover-letter -k --keep-subject --rfc
        --no-binary --zero-commit --no-signature -q`,
      text: `${LOG_FLAGS.text} -o --output-directory --start-number --subject-prefix --to --base`,
      read: '--signature-file --description-file',
    },
    (git, options) => {
      const folder = options.value('-o', '--output-directory') ?? '.';
      if (!options.has('--stdout')) write(git.command, `${folder}/${TOKEN}.patch`);
      return showAll(git, options);
    },
  ),
  bundle: verbs({
    'verify list-heads': lenient({ switch: '-q --quiet' }, () => UNKNOWN),
    create: lenient(
      { switch: '-# -q --quiet --progress --all --branches --tags --remotes --not --since' },
      (git, { operands: [file = '-'] }) => (file === '-' ? UNKNOWN : write(git.command, file)),
    ),
  }),
  [`credential credential-store credential-cache credential-osxkeychain credential-manager credential-libsecret
    credential-wincred`]: (git, args) => {
    if (!args.some((word) => word === 'fill' || word === 'get' || !isLiteral(word))) return git.unknown(args.join(' '));
    git.command.emit({ kind: 'secret', action: 'fetch', what: `a secret through ${git.what}` });
    return SECRET;
  },
};
