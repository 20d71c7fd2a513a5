import type { Span } from '../../core/effect.ts';
import { type Certainty, certaintyOf, type Naming } from '../../core/secrets/names.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import type { Secret, SecretCandidate } from './candidates.ts';
import { patternMatchesIn } from './patterns.ts';
import { mayHoldSecret } from './prefilter.ts';
import { candidatesIn } from './roles.ts';
import { settingsIn } from './settings.ts';
import { linesOf, outputOf } from './streams.ts';
import { canBeSecret } from './values.ts';
import { commandOf, type LooseCommand, partOf, readCommands, spansOf, textOf, type Word, wordAt } from './words.ts';

/** Quotes within quotes. */
const DEEPEST = 8;
/** A hook has little time, so in the middle of a longer text only patterns count. */
const READ_AT_ENDS = 50_000;
/** How much of what is in quotes is read again, in characters. */
const REREAD = 200_000;
const VARIABLE = /\$\{?(?:env:)?([A-Za-z_]\w*)\}?/g;
const DEFAULTED = /^(\$\{\w+:?[-=])(.*)\}$/;
/** Strings in a row, as code lists the arguments of a program. */
const STRING = /"[^"\n]{0,500}"|'[^'\n]{0,500}'/g;
const RUNS_TEXT = /^(?:eval|exec|source|iex|invoke-expression|(?:ba|z|da)?sh|sudo|xargs)$/i;

/** The secrets that a text gives a name or a role, however deep in quotes. */
export function searchText(text: string): Secret[] {
  if (text.length <= 2 * READ_AT_ENDS) return readText(text);
  const offset = text.length - READ_AT_ENDS;
  const last = readText(text.slice(offset)).map((secret) => ({
    ...secret,
    spans: secret.spans.map(({ start, end }) => ({ start: start + offset, end: end + offset })),
  }));
  return [...readText(text.slice(0, READ_AT_ENDS)), ...last, ...new Search(certaintyOf).match(text)];
}

function readText(text: string): Secret[] {
  const first = new Search(certaintyOf);
  const secrets = first.read(text, 0);
  const { used, run } = first;
  if (![...used].some((name) => certaintyOf(name) !== 'sure') && ![...run].some(certaintyOf)) return secrets;
  // A variable holds a secret if it is used as one, and none if it is run.
  return new Search((name) => (run.has(name) ? undefined : used.has(name) ? 'sure' : certaintyOf(name))).read(text, 0);
}

class Search {
  /** The variables that stand where a secret would, and the variables and files that are run. */
  readonly used = new Set<string>();
  readonly run = new Set<string>();
  private readonly naming: Naming;
  private room = REREAD;

  constructor(naming: Naming) {
    this.naming = naming;
  }

  read(text: string, depth: number): Secret[] {
    const commands = readCommands(text);
    for (const command of commands) this.noteRun(command, depth);
    const candidates = [...commands, ...listsIn(text)].flatMap((command) => {
      const files = command.files.filter((file) => !this.run.has(file.text));
      return candidatesIn({ ...command, files }, this.naming);
    });
    const words = depth < DEEPEST ? commands.flatMap(({ words, input }) => [...words, ...input]) : [];
    return [
      ...this.match(text),
      ...candidates.flatMap((candidate) => this.accept(candidate, text)),
      ...words.flatMap((word) => this.within(word, text, depth)),
    ];
  }

  /** What patterns find, without a look at commands. */
  match(text: string): Secret[] {
    return [...settingsIn(text, this.naming), ...patternMatchesIn(text, this.naming)].flatMap((match) =>
      this.accept({ ...partOf(wordAt(text, beforeNextCommand(text, match))), certainty: match.certainty }, text),
    );
  }

  /** A word may be a script, a document or code of its own. */
  private within(word: Word, text: string, depth: number): Secret[] {
    const isText = (word.isQuoted || /[\s"']/.test(word.text)) && word.text.length < text.length;
    if (!isText || word.text.length > this.room || !(mayHoldSecret(word.text) || word.text.includes('$'))) return [];
    this.room -= word.text.length;
    return this.read(word.text, depth + 1).flatMap((secret) => {
      const parts = secret.spans.map(({ start, end }) => partOf(word, start, end));
      const printed = parts.flatMap((part) => this.printedInto({ ...part, certainty: 'sure' }, text));
      return [{ ...secret, spans: parts.flatMap(spansOf) }, ...printed];
    });
  }

  /** What of a candidate is a secret. Variables and substitutions stay, as a reader needs to see them. */
  private accept(candidate: SecretCandidate, text: string): Secret[] {
    const { word, start, end, certainty } = candidate;
    const value = textOf(candidate);
    const [, opening, fallback] = DEFAULTED.exec(value) ?? [];
    if (opening && fallback !== undefined && !fallback.includes('${'))
      return this.accept({ ...candidate, start: start + opening.length, end: end - 1 }, text);
    const printed = this.printedInto(candidate, text);
    // In `'$ecret'` the sign is a character like any other.
    const isLiteral = text[(word.starts[start] ?? 0) - 1] === "'" && /^\$[a-z]/.test(value);
    const isVariable = !isLiteral && /^\$[{(@*#?\d]|^[^\p{L}\p{N}]*$/u.test(value.replace(VARIABLE, ''));
    if (isVariable && certainty === 'sure') for (const [, name = ''] of value.matchAll(VARIABLE)) this.used.add(name);
    const isOuterHole = value === UNKNOWN && !word.substitutions.has(start);
    const isSecret = isOuterHole ? certainty === 'sure' : !isVariable && canBeSecret(value, certainty);
    return isSecret
      ? [{ value, spans: withoutSyntax(spansOf(candidate), text), isGuess: certainty === 'maybe' }, ...printed]
      : printed;
  }

  /** `$(echo value | base64)` holds a secret where the word around it would. */
  private printedInto({ word, start, end, certainty }: SecretCandidate, text: string): Secret[] {
    const found: Secret[][] = [];
    for (let index = start; index < end && word.substitutions.size > 0; index++) {
      const lines = (word.substitutions.get(index) ?? []).flatMap((command) => outputOf(command)).flatMap(linesOf);
      for (const line of lines) found.push(this.accept({ ...line, certainty: oneWord(textOf(line), certainty) }, text));
    }
    return found.flat();
  }

  /** Within quotes, a variable on its own is most likely an argument. */
  private noteRun({ words, feeders }: LooseCommand, depth: number): void {
    const [program, ...args] = words.map(({ text }) => text).filter((text) => !/^\w+=/.test(text));
    if (program === undefined || args[0] === '=') return;
    const isRunner = RUNS_TEXT.test(program);
    const piped = isRunner && program !== 'sudo' ? feeders.flatMap((feeder) => outputOf(feeder)).map(textOf) : [];
    const script = isRunner ? args.find((text) => !text.startsWith('-')) : depth === 0 && program;
    for (const text of [script || '', ...piped]) {
      const name = /^\$\{?(\w+)\}?(?: |$)/.exec(text)?.[1];
      if (name) this.run.add(name);
      else if (isRunner && program !== 'sudo') this.run.add(text);
    }
  }
}

/** A pattern knows nothing of the shell, so outside quotes its match ends where a command may start. */
function beforeNextCommand(text: string, { start, end }: Span): Span {
  if (/["']/.test(text.charAt(start - 1)) && text[start - 1] === text[end]) return { start, end };
  return { start, end: start + text.slice(start, end).search(/[;&|] ?[A-Za-z./~-]{2,40}(?:[\s;&|<>]|$)|$/) };
}

/** Read as a word of the shell, `b'value',` takes in what stands around the quotes. */
function withoutSyntax(spans: readonly Span[], text: string): readonly Span[] {
  const isSyntax = ({ start, end }: Span, index: number): boolean =>
    (index === 0 ? /^[bruN]$/ : /^[,./}\]]+$/).test(text.slice(start, end));
  return spans.length > 1 ? spans.filter((span, index) => !isSyntax(span, index)) : spans;
}

function oneWord(value: string, certainty: Certainty): Certainty {
  return /\s/.test(value) ? 'maybe' : certainty;
}

/** `["mysql", "-u", "root", "-pvalue"]` as the command that it is. */
function listsIn(text: string): LooseCommand[] {
  const lists: Span[][] = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const { 0: string, index } of text.matchAll(STRING)) {
    if (text[index + string.length] === ':') continue;
    if (index - last > 80 || !/^\s*,\s*\[?$/.test(text.slice(last, index))) lists.push([]);
    last = index + string.length;
    lists.at(-1)?.push({ start: index + 1, end: last - 1 });
  }
  return lists.filter(({ length }) => length > 1).map((spans) => commandOf(spans.map((span) => wordAt(text, span))));
}
