import type { Call } from '../../../core/call.ts';
import type { Invocation } from '../../../core/effect.ts';
import { isPattern } from '../../../core/paths/glob.ts';
import type { Flags } from '../../../core/program.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import { type Options, parseOptions } from '../options.ts';
import type { EnvFile, SecretLine } from './lines.ts';
import { type Branch, type Dialect, endsAtSign, matchStart, parseRegex } from './regex.ts';
import { coversValue, seeksSettings, selectLines, staysOpen } from './selection.ts';

/**
 * Works out which secret lines of an env file survive filters such as `grep`, `sed` and `cut`. Only the listed flags
 * and forms are supported.
 */

export interface Step {
  /** The lines that may still hold their secret afterwards; `undefined` if that cannot be told. */
  apply(file: EnvFile): readonly SecretLine[] | undefined;
  /** Set if the step's purpose is to drop values, or to select harmless settings. */
  readonly narrows?: boolean;
}

interface Filter {
  /** The files that it reads. With none, it reads its input. */
  readonly paths: readonly string[];
  readonly steps: readonly (Step | undefined)[];
}

const SHIFT: Step = { apply: ({ secretLines }) => secretLines.map((line) => ({ ...line, isShifted: true })) };
/** A step that rewrites lines in an unknown way, so that the secret may be anywhere in them. */
const REWRITE: Step = {
  apply: ({ secretLines }) => secretLines.map(({ secret }) => ({ open: '', secret, isShifted: true })),
};
const COUNT: Step = { apply: () => [], narrows: true };

function dropping(isHarmless: (line: SecretLine, file: EnvFile) => boolean): Step {
  return { apply: (file) => file.secretLines.filter((line) => !isHarmless(line, file)), narrows: true };
}

const FIRST_FIELD = dropping(({ open }) => open.includes('='));

function selecting(branches: readonly Branch[] | undefined, inverts = false): Step | undefined {
  return (
    branches && { apply: (file) => selectLines(branches, inverts, file), narrows: !inverts && seeksSettings(branches) }
  );
}

function optionsOf(args: readonly string[], flags: Flags): Options | undefined {
  const options = parseOptions(args, flags, { exact: true });
  // Most programs read `-e=x` as the value `=x`, so that form is not supported.
  return options.unlisted.length === 0 && !args.some((word) => /^-\w=./.test(word)) ? options : undefined;
}

function namesSeveral(paths: readonly string[]): boolean {
  return paths.length > 1 || paths.some(isPattern);
}

function matchesOnly(branches: readonly Branch[]): Step[] {
  const isOpen = dropping((line, file) => branches.every((branch) => staysOpen(branch, line, file)));
  return [{ ...isOpen, narrows: branches.every((branch) => !matchStart(branch, 'NAME=').goesOn) }, REWRITE];
}

const SEARCH_SWITCHES = `-F --fixed-strings -i --ignore-case -v --invert-match -w --word-regexp -x --line-regexp -n
  --line-number -H --with-filename --no-filename -o --only-matching -c --count -q --quiet -a --text --line-buffered`;
const GREP_FLAGS = {
  switch: `${SEARCH_SWITCHES} -E --extended-regexp -P --perl-regexp -h -s -r -R -I --color`,
  text: '-e --regexp -m --max-count --include --exclude --exclude-dir',
};
const RG_FLAGS = {
  switch: `${SEARCH_SWITCHES} -N --no-line-number -I --no-heading --hidden --no-ignore -u`,
  text: '-e --regexp -m --max-count',
};

function dialectOf(program: string, options: Options): Dialect {
  if (program === 'fgrep' || options.has('-F', '--fixed-strings')) return 'fixed';
  const isExtended = options.has('-E', '--extended-regexp', '-P', '--perl-regexp');
  return isExtended || program === 'egrep' || program === 'rg' ? 'extended' : 'gnu';
}

function grep({ program, args }: Invocation): Filter | undefined {
  const options = optionsOf(args, program === 'rg' ? RG_FLAGS : GREP_FLAGS);
  if (!options || options.values('--color').some((when) => !/^(?:never|auto)$/.test(when))) return undefined;
  const given = options.values('-e', '--regexp');
  const paths = options.operands.slice(given.length > 0 ? 0 : 1);
  const isRecursive = options.has('-r', '-R');
  if (options.has('-c', '--count', '-q', '--quiet')) return { paths, steps: [COUNT] };
  const inverts = options.has('-v', '--invert-match');
  const isOnly = options.has('-o', '--only-matching');
  // `-w` and `-x` only remove matches, so a normal search can be analysed without them. An inverted search cannot.
  if (inverts && (isOnly || options.has('-w', '--word-regexp', '-x', '--line-regexp'))) return undefined;
  const dialect = dialectOf(program, options);
  const parsed = (given.length > 0 ? given : options.operands.slice(0, 1)).map((pattern) => {
    const unbounded = inverts || dialect === 'fixed' ? pattern : pattern.replace(/^\\b|(?<=\w)\\b$/g, '');
    return parseRegex(unbounded, dialect, options.has('-i', '--ignore-case'));
  });
  if (!parsed.every((branches) => branches !== undefined)) return undefined;
  const branches = parsed.flat();
  const namesFiles = (namesSeveral(paths) || isRecursive) && !options.has('-h', '--no-filename');
  const shifts = namesFiles || options.has('-n', '--line-number', '-H', '--with-filename');
  return {
    paths,
    steps: [selecting(branches, inverts), ...(isOnly ? matchesOnly(branches) : []), ...(shifts ? [SHIFT] : [])],
  };
}

function cut({ args }: Invocation): Filter | undefined {
  const options = optionsOf(args, { text: '-d --delimiter -f --fields', switch: '-s --only-delimited' });
  if (!options) return undefined;
  const isFirst = options.values('-d', '--delimiter').join() === '=' && options.values('-f', '--fields').join() === '1';
  return { paths: options.operands, steps: [isFirst ? FIRST_FIELD : REWRITE] };
}

/** `/RE/d`, `/RE/!d`, `/RE/p` or `s/RE/TEXT/` with the flags `g` and `p`, each perhaps after `/RE/`. */
const SED_COMMAND =
  /\s*(?:\/([^/\n]+)\/(!?))?(?:([dp])|s([/|#])((?:(?!\4).)+)\4((?:(?!\4)(?:[^\\\n]|\\[1-9]))*)\4(g?p?))\s*(?:;|$)/gmy;

/** Rejects `\s` and `\w`, which BSD sed and most awks read as plain letters. */
function portableRegex(source: string, dialect: Dialect): Branch[] | undefined {
  return /\\[sw]/.test(source) ? undefined : parseRegex(source, dialect);
}

function substitution(source: string, text: string, dialect: Dialect): Step[] {
  const rest = dialect === 'extended' ? /\.[*+]\$?$/ : /\.\*\$?$/;
  const [branch, ...others] = (rest.test(source) && portableRegex(source.replace(rest, ''), dialect)) || [];
  if (!branch || others.length > 0 || text.includes('&') || !endsAtSign(branch)) return [REWRITE];
  return [dropping((line) => coversValue(branch, line)), REWRITE];
}

function sed({ args }: Invocation): Filter | undefined {
  const options = optionsOf(args, { switch: '-n -E -r', text: '-e' });
  if (!options) return undefined;
  const given = options.values('-e');
  const script = (given.length > 0 ? given : options.operands.slice(0, 1)).join('\n');
  const commands = [...script.matchAll(SED_COMMAND)];
  if (commands.map(([text]) => text).join('') !== script) return undefined;
  const dialect = options.has('-E', '-r') ? 'extended' : 'basic';
  const steps = commands.flatMap(([, address, not, name, , source = '', text = '', flags = ''], index) => {
    // Only scripts that print a line once are supported: with `-n` just the last command prints, and without it none
    // does.
    const prints = name === 'p' || flags.includes('p');
    if (prints !== (options.has('-n') && index === commands.length - 1)) return undefined;
    if (address !== undefined && name !== 'd' && !prints) return undefined;
    const addressed =
      address === undefined ? [] : [selecting(portableRegex(address, dialect), (name === 'd') !== !!not)];
    if (name !== undefined) return addressed;
    const sought = portableRegex(source, dialect);
    if (!sought) return undefined;
    return [...addressed, ...(prints ? [selecting(sought)] : []), ...substitution(source, text, dialect)];
  });
  return { paths: options.operands.slice(given.length > 0 ? 0 : 1), steps };
}

const AWK_PROGRAM = /^([^{}]*)(?:\{ *print((?:[ ,]|\$\d|"[^"\\]*")*);? *\})? *$/;

function awkCondition(text: string, splitsAtSign: boolean): Step | undefined {
  const [, not, source] = /^(!?)\/([^/]+)\/$/.exec(text) ?? [];
  if (source !== undefined) return selecting(portableRegex(source, 'extended'), not === '!');
  const name = /^\$1 *== *"(\w+)"$/.exec(text)?.[1];
  if (name !== undefined && splitsAtSign) return selecting(parseRegex(`^${name}=|^${name}$`, 'extended'));
  return /^(?:NF(?: *> *[01])?)?$/.test(text) ? { apply: ({ secretLines }) => secretLines } : undefined;
}

function awk({ args }: Invocation): Filter | undefined {
  const options = optionsOf(args, { text: '-F' });
  const [program = '', ...paths] = options?.operands ?? [];
  const [, conditions, printed] = AWK_PROGRAM.exec(program) ?? [];
  // An operand such as `FS=:` is an assignment.
  if (!options || conditions === undefined || paths.some((path) => path.includes('='))) return undefined;
  const splitsAtSign = options.value('-F') === '=' && options.flags.every(({ position }) => position === 0);
  const steps = conditions.split('&&').map((text) => awkCondition(text.trim(), splitsAtSign));
  const fields = printed?.replace(/"[^"]*"/g, '').match(/\$\d/g);
  const isFirst = splitsAtSign && fields?.every((field) => field === '$1');
  return { paths, steps: [...steps, ...(isFirst ? [FIRST_FIELD] : []), ...(printed?.trim() ? [REWRITE] : [])] };
}

/**
 * For a program that passes whole lines through. Several files are not supported, as the last line of one may be joined
 * to the first of the next.
 */
function passing(flags: Flags, steps: readonly Step[] = []): (invocation: Invocation) => Filter | undefined {
  return ({ args }) => {
    const paths = optionsOf(args, flags)?.operands;
    return paths && !namesSeveral(paths) ? { paths, steps } : undefined;
  };
}

const SOME_LINES = passing({ text: '-n', switch: '-#' });

const PROGRAMS: Readonly<Record<string, (invocation: Invocation) => Filter | undefined>> = {
  grep,
  egrep: grep,
  fgrep: grep,
  rg: grep,
  cut,
  sed,
  awk,
  gawk: awk,
  mawk: awk,
  cat: passing({}),
  head: SOME_LINES,
  tail: SOME_LINES,
  sort: passing({ switch: '-u -r' }),
  wc: passing({ switch: '-l' }, [COUNT]),
};

function grepTool({ input }: Call): Filter | undefined {
  const isPlain = Object.entries(input).every(
    ([key, value]) => !value || /^(?:pattern|path|glob|type|output_mode|-i|-n|head_limit|offset)$/.test(key),
  );
  if (!isPlain || typeof input.pattern !== 'string') return undefined;
  return { paths: [], steps: [selecting(parseRegex(input.pattern, 'extended', input['-i'] !== undefined))] };
}

/** `undefined` for a command that is not followed. */
export function filterOf(invocation: Invocation, call: Call): Filter | undefined {
  const { program, args, parent } = invocation;
  if (!parent) return program === 'Grep' ? grepTool(call) : undefined;
  return Object.hasOwn(PROGRAMS, program) && args.every(isLiteral) ? PROGRAMS[program]?.(invocation) : undefined;
}
