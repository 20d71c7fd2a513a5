import { posix } from 'node:path';
import { type CallFacts, perCall } from '../../call-facts.ts';
import { type Invocation, type Span, sharesFiles } from '../../effect.ts';
import { isLiteral, WORDS } from '../../text/holes.ts';
import {
  begin,
  isComplete,
  leap,
  matches,
  type Pattern,
  type Positions,
  starPattern,
  step,
} from '../../text/wildcard.ts';
import { chainOf, type Matcher, responsibleCommands } from './matcher.ts';
import { FLAG, optionRemover, optionsAt, type Words } from './option.ts';

/** Separates arguments when they are joined for matching. Unlike a space, it cannot occur inside one. */
const GAP = '\0';
const WORD = /(?:"[^"]*"|'[^']*'|\\.|\S)+/g;
const QUOTING = /"([^"]*)"|'([^']*)'|\\([^\w.])/g;
const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/*]+$)/;
/** Reserved words, brackets, a comment, a lone flag, the end of a here-document, and Claude Code's mark for a new line. */
const FRAGMENT =
  /^(?:(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|EOF|\[\[|\]\]|!|\\)(?![^\s:;])|[{}()#-]|__NEW_LINE)/;
/** Global flags after which the next word is never a subcommand. After any other flag, it may or may not be. */
const TAKES_VALUE = new Set(['-C', '--git-dir', '--work-tree', '--prefix', '--cwd', '--context', '--namespace']);

/** How many of a rule's options are also tried in other spellings. Each one doubles the work. */
const MOST_OPTIONS = 8;

/** Whether a pattern holds shell syntax, and so describes a line rather than one command. */
export function isCompound(specifier: string): boolean {
  return /[|;&<>]|^\w+=/.test(specifier.replace(QUOTING, ''));
}

/** Whether a pattern is a piece of a longer script, such as `done`. Claude Code saves those when a loop is approved. */
export function isFragment(specifier: string): boolean {
  return (
    FRAGMENT.test(specifier) ||
    /["']/.test(
      specifier
        .replace(/\\./g, '')
        .replace(QUOTING, '')
        .replace(/["'][^"']*\*$/, ''),
    )
  );
}

/** Matches the inside of `Bash(...)` or `PowerShell(...)`. */
export function commandMatcher(shell: string, specifier: string, restricts: boolean): Matcher {
  if (isCompound(specifier)) return restricts ? lineMatcher(specifier) : () => false;
  const fold = (word: string): string => (shell === 'PowerShell' ? word.toLowerCase() : word);
  const forms = formsOf(specifier);
  const testsByHome = new Map<string, ((command: Words) => boolean)[]>();
  // Cached by invocation: `rm` with many files has one effect for each, and they all share its long argument list.
  const answersIn = perCall(() => new Map<Invocation, boolean>());

  const fits = (invocation: Invocation, facts: CallFacts): boolean => {
    const { home, tool, platform } = facts.call;
    const answers = answersIn(facts);
    const known = answers.get(invocation);
    if (known !== undefined) return known;
    const { program, args, parent } = invocation;
    if (!parent && program === tool) return false;
    const tests =
      testsByHome.get(home) ??
      forms.map((form) => (restricts ? couldBe : mustBe)(form.map((word) => fold(word.replace(HOME, () => home)))));
    testsByHome.set(home, tests);
    const base = posix.basename(program);
    const names = new Set(restricts ? [program, base, platform === 'linux' ? base : base.toLowerCase()] : [program]);
    const answer = [...names].some((name) => tests.some((test) => test([name, ...args].map(fold))));
    answers.set(invocation, answer);
    return answer;
  };

  if (restricts) return (effect, facts) => chainOf(effect).some((link) => fits(link, facts));
  return (effect, facts) =>
    (shell === 'PowerShell') === (facts.call.tool === 'PowerShell') &&
    responsibleCommands(effect, facts).some((link) => sharesFiles(link.place) && fits(link, facts));
}

/** Compares a pattern such as `curl * | sh` with the line as it was typed. */
function lineMatcher(specifier: string): Matcher {
  const squeeze = (line: string): string => line.replace(/\s+/g, '');
  const pattern = starPattern(squeeze(specifier.replace(/:\*$/, '*')));
  const fits = perCall(
    ({ call: { input } }) => typeof input.command === 'string' && matches(pattern, squeeze(input.command)),
  );
  return (_, facts) => fits(facts);
}

/**
 * Matches a rule against the typed text of each command in a line, as Claude Code does. That finds what resolved
 * commands no longer show, such as `$HOME`, a leading assignment, `time`, or the body of a function that is never
 * called.
 */
export function typedFinder(shell: string, specifier: string): (facts: CallFacts) => Span | undefined {
  const fold = (text: string): string => (shell === 'PowerShell' ? text.toLowerCase() : text);
  const text = fold(squeezed(specifier.replace(/:\*$/, ' *').replace(/\\(?=[()])/g, '')));
  const patterns = [text, ...(/^[^*]* \*$/.test(text) ? [text.slice(0, -2)] : [])].map(starPattern);
  const fits = (typed: string): boolean => patterns.some((pattern) => matches(pattern, fold(typed)));
  const takesCompound = isCompound(specifier);
  return (facts) =>
    facts.typedCommands().find((typed) => (takesCompound || !typed.isCompound) && typed.texts.some(fits));
}

/** With each run of white space as one space. */
export function squeezed(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/**
 * The word lists (forms) that a specifier stands for. A final ` *` or `:*` is optional, so `git push *` also matches
 * `git push`.
 */
function formsOf(specifier: string): Words[] {
  if (specifier.endsWith(':*')) {
    const stem = specifier.slice(0, -2);
    return [...formsOf(`${stem} *`), wordsOf(stem.endsWith('/') ? `${stem}*` : specifier)];
  }
  const words = wordsOf(specifier);
  return words.length > 1 && words.at(-1) === '*' ? [words, words.slice(0, -1)] : [words];
}

export function wordsOf(specifier: string): Words {
  const [program = '', ...args] = (specifier.match(WORD) ?? []).map((word) => word.replace(QUOTING, '$1$2$3'));
  return [program.replace(SYSTEM_FOLDER, ''), ...args];
}

/** Tests whether a command certainly matches. A pattern never contains a hole, so only a wildcard can match one. */
function mustBe(form: Words): (command: Words) => boolean {
  const pattern = starPattern(form.join(GAP));
  return (command) => matches(pattern, command.join(GAP));
}

/**
 * Tests whether a command could match. Each option of the form, from index `from` on, may be spelt another way and
 * appear anywhere among the arguments.
 */
function couldBe(form: Words, from = 1, most = MOST_OPTIONS): (command: Words) => boolean {
  const options = form.flatMap((_, index) =>
    index < from ? [] : optionsAt(form, index).map((option) => ({ option, index })),
  );
  const otherSpellings = options.slice(0, most).map(({ option, index }, earlier) => {
    const rest = form.toSpliced(index, option.length);
    // A final `*` in the option's value also matches any later arguments.
    const rests = index === rest.length && option.value.endsWith('*') ? [rest, [...rest, '*']] : [rest];
    const [without, others] = [optionRemover(option), rests.map((each) => couldBe(each, index, most - earlier - 1))];
    return (command: Words): boolean => {
      const remaining = without(command);
      return remaining !== undefined && others.some((test) => test(remaining));
    };
  });
  const tests = [couldBeAsSpelt(form), ...otherSpellings];
  return (command) => tests.some((test) => test(command));
}

/**
 * Tests whether a command could match with its options spelt as in the form. The program may be in any folder, and the
 * flags anywhere among the arguments.
 */
function couldBeAsSpelt([path = '', ...args]: Words): (command: Words) => boolean {
  const program = path.includes('*') ? path : posix.basename(path);
  const inOrder = starPattern([program, ...args].join(GAP));
  const flags = args.filter((word) => FLAG.test(word));
  const operands = starPattern([program, ...args.filter((word) => !FLAG.test(word))].join(GAP));
  return (command) =>
    couldSpell(inOrder, command) ||
    (flags.length > 0 && flags.every((flag) => hasFlag(command, flag)) && couldSpell(operands, command));
}

function hasFlag(command: Words, flag: string): boolean {
  if (command.some((word) => word === flag || word.startsWith(`${flag}=`))) return true;
  if (!/^-[a-z]{1,3}$/i.test(flag)) return false;
  const letters = command.filter((word) => /^-[a-z]+$/i.test(word)).join('');
  return [...flag].every((letter) => letters.includes(letter));
}

/** Whether a command matches for some filling of its holes, passing over flags that precede a word of the pattern. */
function couldSpell(pattern: Pattern, [program = '', ...args]: Words): boolean {
  let positions = readWord(pattern, begin(pattern), program);
  let pastValue: number[] = [];
  for (const word of args) {
    if (positions.size + pastValue.length === 0) return false;
    const waiting = [...positions].filter((at) => at < pattern.length);
    const isFlag = /^[-+]/.test(word);
    const passed = (isFlag && !TAKES_VALUE.has(word)) || word === WORDS ? waiting : [];
    positions = new Set([...readWord(pattern, positions, GAP + word), ...passed, ...pastValue]);
    pastValue = isFlag && !word.includes('=') ? waiting : [];
    if (word.includes(WORDS)) positions = leap(pattern, positions);
  }
  return isComplete(pattern, positions);
}

function readWord(pattern: Pattern, from: Positions, word: string): Positions {
  let positions = from;
  for (const character of word) {
    if (positions.size === 0) break;
    positions = isLiteral(character)
      ? step(pattern, positions, character)
      : leap(pattern, positions, character === WORDS ? undefined : GAP);
  }
  return positions;
}
