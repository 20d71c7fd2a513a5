import type { Span } from '../../core/effect.ts';
import { UNKNOWN } from '../../core/text/holes.ts';

/**
 * Splits a text into commands and words, and keeps the place of each character. The text may be of any shell, a
 * Dockerfile, code or prose, and may be cut off, so unlike a parser this has no grammar and rejects nothing.
 */

/** A word without its quotes. A substitution stands in it as one hole. */
export interface Word {
  text: string;
  isQuoted: boolean;
  /** For each character, where its spelling starts and ends. */
  readonly starts: number[];
  readonly ends: number[];
  /** The commands of each substitution, by the index of its hole. */
  readonly substitutions: Map<number, readonly LooseCommand[]>;
}

export interface LooseCommand {
  readonly words: Word[];
  /** Its here-documents and here-strings. */
  readonly input: Word[];
  /** The files that its output is redirected to. */
  readonly files: Word[];
  /** The commands that are piped into it. */
  readonly feeders: readonly LooseCommand[];
}

/** A range of a word's text. */
export interface WordRange extends Span {
  readonly word: Word;
}

const DEEPEST = 32;
const MOST_FEEDERS = 8;
const BLANK = /(?:[ \t\r]|[\\`^]\r?\n)+/y;
const REDIRECTION = /(?:<<<|<<-?|[\d&]?>[>|&]?|<)(?!\()/y;
const GROUP = /\(|\{(?=\s)/y;
const SEPARATOR = /\|\||[\n;&|()]/y;
const WORD_END = /[ \t\r\n;&|()]|[<>](?!\()|`\r?\n/y;
const ORDINARY = /[^\s;&|()<>`"'$\\]+/y;
const QUOTE = /"|\$?'/y;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/** All commands, those in substitutions included. */
export function readCommands(text: string): LooseCommand[] {
  const reader = new Reader(text);
  reader.list('', 0);
  return reader.commands;
}

/** A word that stands in a text as it is. */
export function wordAt(text: string, span: Span): Word {
  const word = newWord();
  append(word, text, span);
  return word;
}

export function commandOf(words: Word[] = [], feeders: readonly LooseCommand[] = []): LooseCommand {
  return { words, input: [], files: [], feeders };
}

export function partOf(word: Word, start = 0, end = word.text.length): WordRange {
  return { word, start, end };
}

export function textOf({ word, start, end }: WordRange): string {
  return word.text.slice(start, end);
}

/** Where a part is spelt, without the quotes and substitutions within it. */
export function spansOf({ word, start, end }: WordRange): Span[] {
  const spans: { start: number; end: number }[] = [];
  for (let index = start; index < end; index++) {
    if (word.substitutions.has(index)) continue;
    const [from = 0, to = 0, last] = [word.starts[index], word.ends[index], spans.at(-1)];
    if (last?.end === from) last.end = to;
    else spans.push({ start: from, end: to });
  }
  return spans;
}

function newWord(): Word {
  return { text: '', isQuoted: false, starts: [], ends: [], substitutions: new Map() };
}

function append(word: Word, text: string, { start, end }: Span): void {
  word.text += text.slice(start, end);
  for (let index = start; index < end; index++) {
    word.starts.push(index);
    word.ends.push(index + 1);
  }
}

function add(word: Word, character: string, start: number, end: number): void {
  word.text += character;
  word.starts.push(start);
  word.ends.push(end);
}

function isEscape(after: string, quote: string): boolean {
  return after !== '' && quote !== "'" && (quote !== '"' || '"\\$`\n'.includes(after));
}

class Reader {
  readonly commands: LooseCommand[] = [];
  private readonly text: string;
  private at = 0;
  /** Here-documents whose bodies start on the next line. */
  private documents: { readonly delimiter: string; readonly command: LooseCommand }[] = [];

  constructor(text: string) {
    this.text = text;
  }

  /** Reads up to and including `closer`, and gives the last commands whose output is not piped on. */
  list(closer: string, depth: number): LooseCommand[] {
    const ended: LooseCommand[] = [];
    let command = commandOf();
    let group: LooseCommand[] = [];
    const end = (isPiped: boolean): void => {
      const isEmpty = command.words.length + command.input.length + command.files.length === 0;
      if (isEmpty && group.length === 0) return;
      if (!isEmpty) this.commands.push(command);
      const made = [...group, ...(isEmpty ? [] : [command])].slice(-MOST_FEEDERS);
      if (!isPiped) ended.push(...made);
      [command, group] = [commandOf([], isPiped ? made : []), []];
    };
    for (this.take(BLANK); this.at < this.text.length && this.text[this.at] !== closer; this.take(BLANK)) {
      if (this.redirection(command, closer, depth)) continue;
      const opening = depth < DEEPEST && this.take(GROUP);
      const separator = opening || this.take(SEPARATOR);
      if (separator) end(separator === '|');
      else command.words.push(this.word(closer, depth));
      if (opening) group = this.list(opening === '(' ? ')' : '}', depth + 1);
      if (separator === '\n') this.bodies();
    }
    this.at = Math.min(this.at + 1, this.text.length);
    end(false);
    return ended.slice(-MOST_FEEDERS);
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0] ?? '';
    this.at += taken.length;
    return taken;
  }

  private redirection(command: LooseCommand, closer: string, depth: number): boolean {
    const operator = this.take(REDIRECTION);
    if (!operator) return false;
    this.take(BLANK);
    const word = this.word(closer, depth);
    if (operator === '<<<' || word.substitutions.has(0)) command.input.push(word);
    else if (operator.startsWith('<<')) this.documents.push({ delimiter: word.text, command });
    else if (operator !== '<') command.files.push(word);
    return true;
  }

  private bodies(): void {
    for (const { delimiter, command } of this.documents.splice(0)) {
      const start = this.at;
      let end = start;
      while (this.at < this.text.length && this.take(/[^\n]*\n?/y).trim() !== delimiter) end = this.at;
      command.input.push(wordAt(this.text, { start, end }));
    }
  }

  private word(closer: string, depth: number): Word {
    const word = newWord();
    while (this.at < this.text.length && !this.sees(WORD_END) && !(closer === '`' && this.text[this.at] === '`')) {
      const quote = this.take(QUOTE);
      if (quote) this.quoted(word, quote, closer, depth);
      else this.character(word, '', closer, depth);
    }
    return word;
  }

  private quoted(word: Word, quote: string, closer: string, depth: number): void {
    word.isQuoted = true;
    while (this.at < this.text.length && this.text[this.at] !== quote.at(-1))
      this.character(word, quote, closer, depth);
    this.at = Math.min(this.at + 1, this.text.length);
  }

  /** Takes some ordinary characters, or one sign, escape or substitution. */
  private character(word: Word, quote: string, closer: string, depth: number): void {
    const [next, after] = [this.text.charAt(this.at), this.text.charAt(this.at + 1)];
    const expands = quote === '' || quote === '"';
    const start = this.at;
    if (this.take(ORDINARY)) append(word, this.text, { start, end: this.at });
    else if (expands && after === '(' && (quote ? '$' : '$<>').includes(next)) this.substitution(word, 2, ')', depth);
    else if (expands && next === '`' && closer !== '`') this.substitution(word, 1, '`', depth);
    else if (next === '\\' && isEscape(after, quote)) {
      if (after !== '\n') add(word, (quote === "$'" && ESCAPES[after]) || after, this.at, this.at + 2);
      this.at += 2;
    } else add(word, next, this.at, ++this.at);
  }

  private substitution(word: Word, opening: number, closer: string, depth: number): void {
    const start = this.at;
    this.at += opening;
    word.substitutions.set(word.starts.length, depth < DEEPEST ? this.list(closer, depth + 1) : []);
    add(word, UNKNOWN, start, this.at);
  }
}
