import { isSecretName } from '../../../core/secrets/variables.ts';
import { derivedFrom, isResolved, TOKEN, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { isStandardInput, read } from '../../files/actions.ts';
import { type Search, search } from '../../files/search.ts';
import defer * as storeListings from '../../files/store-listings.ts';
import { WHOLE_ENVIRONMENT } from '../../shells/environment.ts';
import type { Options } from '../options.ts';
import type { Line, LineHandler, LineHandlers } from '../program.ts';
import { searchScreen } from '../screen-text.ts';
import { inputOf, measure, NUMBERED_LINES, orStandardInput, selected, showsOnlyNames, usesOnly } from './lines.ts';
import { searchPatches } from './patches.ts';

/** One run of a search tool, whatever its flags are called. */
interface Query extends Search {
  readonly patterns: readonly string[];
  readonly paths: readonly string[];
  readonly recursive: boolean;
  readonly prints: 'lines' | 'names' | 'counts';
  readonly options: Options;
}

/** These leave the matching lines as they are, and add no others. */
const PLAIN = /^(?:-[EFGPiwxsam]|--(?:regexp|extended-regexp|fixed-strings|ignore-case|line-buffered)|-e)$/;
/** These print lines that the pattern does not match. */
const WIDENING = /^(?:-[vzU]|--(?:invert-match|passthr(?:u|ough)|null-data|multiline))$/;
const CONTEXT = /^(?:-[ABC]|--(?:after|before|context))$/;
const HARMLESS_VARIABLES =
  /^\^?(?:\w*PATH|\w*HOME|LANG|LC_\w*|TERM\w*|COLORTERM|SHELL|XDG_?\w*|DISPLAY|WAYLAND\w*|TMUX\w*|TMPDIR|EDITOR|TZ|NODE_ENV|VIRTUAL_ENV|GOROOT|GOFLAGS|WSL\w*)=?$/i;
const ONLY_A_NAME = /^\^(?:\[\^=\]|\[(?:A-Z|a-z|0-9|_)+\]|\w|\\w|\\?[*+])+=?$/;

function uses({ flags }: Options, names: RegExp): boolean {
  return flags.some(({ name }) => names.test(name));
}

/** The operands without the numbers that follow a flag whose value is optional, as in `ag -C 3`. */
function withoutCounts({ flags, operands }: Options): string[] {
  const open = flags.filter(({ name, value }) => value === undefined && CONTEXT.test(name));
  const places = new Set(open.map(({ position }) => position));
  return operands.filter((word, index) => !(places.has(index) && (/^\d+$/.test(word) || !isResolved(word))));
}

/** The patterns and the paths. Patterns that come from a file could be anything. */
function splitOperands(
  command: Command,
  options: Options,
  operands: readonly string[] = options.operands,
): Pick<Query, 'patterns' | 'paths'> {
  const fromFiles = options.values('-f', '--file').map((path) => derivedFrom(read(command, path)));
  const given = [...options.values('-e', '--regexp'), ...fromFiles];
  if (given.length > 0 || options.has('--files')) return { patterns: given, paths: operands };
  // A pattern that the shell may split could bring flags and paths along.
  if (operands[0]?.includes(WORDS)) command.unknown(`what ${command.program} searches`);
  return { patterns: operands.slice(0, 1), paths: operands.slice(1) };
}

function run(command: Command, query: Query): string {
  const { patterns, options, recursive, prints } = query;
  const paths = recursive && query.paths.length === 0 ? ['.'] : query.paths;
  storeListings.noteGrep(command, { ...query, paths }, options);
  if (prints !== 'lines') {
    for (const path of paths) measure(command, path);
    if (prints === 'names') return paths.map((path) => namesBelow(command, path, query)).join('');
    return paths.length > 1 || recursive ? UNKNOWN : `${TOKEN}\n`;
  }
  if (!options.has('-v', '--invert-match')) {
    searchPatches(command, patterns, paths);
    searchScreen(command, patterns, paths);
  }
  // What `find` hands over is as good as a recursive search.
  if (!recursive && !paths.some((path) => path.endsWith('/**'))) return matchingLines(command, query);
  const sought = { ...query, patterns: uses(options, WIDENING) ? undefined : patterns };
  return derivedFrom(...paths.map((path) => search(command, path, sought)));
}

function matchingLines(command: Command, { patterns, paths, options }: Query): string {
  const takesNames = options.has('-o') && usesOnly(options, PLAIN, /^-[oh]$/);
  if (takesNames && patterns.every((each) => ONLY_A_NAME.test(each)) && showsOnlyNames(command, paths)) return UNKNOWN;
  const text = inputOf(command, paths);
  if (text === WHOLE_ENVIRONMENT && usesOnly(options, PLAIN) && patterns.every(picksHarmlessVariables)) return UNKNOWN;
  if (paths.length > 1) return derivedFrom(text);
  if (usesOnly(options, PLAIN, /^-v$/)) return selected(text);
  const isNumbered = usesOnly(options, PLAIN, /^-n$/) && derivedFrom(text) === UNKNOWN;
  return isNumbered ? NUMBERED_LINES : derivedFrom(text);
}

function picksHarmlessVariables(pattern: string): boolean {
  const [, before = '', inner = pattern, after = ''] = /^(\^?)\(([\w|]+)\)(=?)$/.exec(pattern) ?? [];
  return inner.split(/\\?\|/).every((word) => {
    const whole = before + word + after;
    return !isSecretName(whole.replace(/[\^=]/g, '')) && (HARMLESS_VARIABLES.test(whole) || /^\^\w+=$/.test(whole));
  });
}

/** The paths that a search for file names may print. */
function namesBelow(command: Command, path: string, { recursive, include = [], skipsHidden }: Query): string {
  const { fileSystem } = command;
  const { real, zone } = fileSystem.target(command.absolute(path));
  if (!isResolved(path) || isStandardInput(path)) return `${UNKNOWN}\n`;
  const entry = fileSystem.files.entry(real);
  if (!recursive || (entry ? entry.kind === 'file' : /[^/.]\.\w+$/.test(path))) return `${path}\n`;
  const namesOnly = include.length > 0 && include.every((glob) => !/[/{]/.test(glob));
  // No pattern stands for both plain and hidden names, and the hidden files that matter lie at the top.
  const mayBeHidden = !skipsHidden && !namesOnly && (zone === 'outside' || real === fileSystem.rootOf(real));
  if (mayBeHidden) return `${UNKNOWN}\n`;
  return (namesOnly ? include : ['*']).map((glob) => `${path.replace(/\/$/, '')}/**/${glob}\n`).join('');
}

function printsOf(options: Options, names: readonly string[]): Query['prints'] {
  if (options.has('--json')) return 'lines';
  if (options.has('-l', '--files-with-matches', '--files-without-match', ...names)) return 'names';
  return options.has('-q', '--quiet', '--silent', '-c', '--count', '--count-matches') ? 'counts' : 'lines';
}

/** `*.{ts,tsx}` as `*.ts` and `*.tsx`. */
function alternatives(glob: string): string[] {
  const [, before, choices, after] = /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(glob) ?? [];
  return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? [glob];
}

function grep({ command, options }: Line, operands: readonly string[]): string {
  const recursive =
    command.program === 'rgrep' ||
    options.has('-r', '-R', '--recursive', '--dereference-recursive') ||
    options.values('-d', '--directories').some((action) => !['skip', 'read'].includes(action));
  // A file that no filter names is read, unless the first of them is an `--include`.
  const firstFilter = options.flags.find(({ name }) => /^--(?:include|exclude|exclude-from)$/.test(name));
  const { patterns, paths } = splitOperands(command, options, operands);
  return run(command, {
    patterns,
    paths,
    options,
    recursive,
    prints: printsOf(options, ['-L']),
    include: firstFilter?.name === '--include' ? options.values('--include') : [],
    exclude: options.has('--include') && firstFilter?.name !== '--include' ? [] : options.values('--exclude'),
    excludeFolders: options.values('--exclude-dir').filter((glob) => !glob.includes('/')),
  });
}

function ripgrep({ command, options }: Line): string {
  const { patterns, paths } = splitOperands(command, options);
  const globs = options.values('-g', '--glob', '--iglob').flatMap(alternatives);
  const include = globs.filter((glob) => !glob.startsWith('!'));
  const exclude = globs.filter((glob) => /^!(?:\*\*\/)?[^/]*$/.test(glob)).map((glob) => glob.slice(1));
  const unrestricted = options.flags.filter(({ name }) => name === '-u' || name === '--unrestricted').length;
  const isFilter = command.stdin !== undefined && orStandardInput(paths).every(isStandardInput);
  return run(command, {
    patterns,
    paths,
    options,
    recursive: !isFilter || options.has('--files'),
    prints: options.has('--files') ? 'names' : printsOf(options, []),
    include: include.some((glob) => glob.includes('{')) ? ['*'] : include,
    exclude,
    // A later glob can take a folder in again.
    excludeFolders: include.length === 0 ? exclude : [],
    isByType: include.length === 0 && options.has('-t', '--type'),
    // The file types `sh` and `all` take in `.env`.
    skipsHidden:
      unrestricted < 2 &&
      !options.has('--hidden', '-.') &&
      !options.values('-t', '--type').some((type) => /^(?:sh|all)$/.test(type) || options.has('--type-add')),
    skipsIgnored: unrestricted === 0 && !uses(options, /^--no-ignore/),
  });
}

function silverSearcher({ command, options }: Line, operands: readonly string[]): string {
  const isAg = command.program === 'ag';
  const { patterns, paths } = splitOperands(command, options, operands);
  return run(command, {
    patterns,
    paths,
    options,
    recursive: command.stdin === undefined || paths.length > 0,
    prints: options.has('-l', '-L', '--files-with-matches') ? 'names' : 'lines',
    skipsHidden: isAg && !options.has('--hidden', '-u', '--unrestricted'),
  });
}

/** GNU's grep takes the word after `--context` for its value and BSD's does not, so both readings count. */
function eitherWay(searcher: (line: Line, operands: readonly string[]) => string): LineHandler {
  return (line) => {
    const { operands } = line.options;
    const fewer = withoutCounts(line.options);
    const printed = searcher(line, operands);
    return fewer.length === operands.length ? printed : derivedFrom(printed, searcher(line, fewer));
  };
}

export const SEARCHERS: LineHandlers = { grep: eitherWay(grep), rg: ripgrep, ag: eitherWay(silverSearcher) };
