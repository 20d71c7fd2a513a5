import { TOKEN, UNKNOWN, WORDS } from '../../../core/text/holes.ts';

/** What a sed script does besides editing its input. An `execute` with no text runs the line being edited. */
export interface SedAction {
  readonly kind: 'read' | 'write' | 'execute';
  readonly text: string;
}

const NUMBER = `[\\d${TOKEN}${UNKNOWN}${WORDS}]+`;
const LINE_ADDRESS = new RegExp(`[ \\t]*(?:[+~]?${NUMBER}(?:~${NUMBER})?|\\$)`, 'y');
const BRACKETS = /\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/y;
const REST_OF_LINE = /[^\n]*/y;
const TEXT = /(?:\\.|[^\\\n])*/sy;

/** Addresses that every line has. */
const EVERY_LINE = /^(?:|[01],\$|1~1|\/(?:\^|\$|\^?\.|\^?\.\*\$?)\/)$/;
const BLANKS_LINE = /^s(.)\^?\.\*\$?\1\1g?$/;

export interface SedScript {
  readonly actions: readonly SedAction[];
  /** Whether it could be read to its end. */
  readonly complete: boolean;
  /** Whether a command of its own puts text out. */
  readonly prints: boolean;
  /** Whether it drops or blanks every line. */
  readonly dropsAll: boolean;
}

class Unreadable extends Error {}

class Scanner {
  readonly actions: SedAction[] = [];
  prints = false;
  dropsAll = false;
  /** After a block or a jump, a command may not be reached for every line. */
  private branches = false;
  private readonly source: string;
  private index = 0;
  /** The end of a line in which no more brackets close. */
  private unclosedUntil = 0;

  constructor(source: string) {
    this.source = source;
  }

  script(): void {
    for (this.take(/[\s;]*/y); this.index < this.source.length; this.take(/[\s;]*/y)) {
      const start = this.index;
      this.address();
      if (this.take(/[ \t]*,/y)) this.address();
      this.take(/[ \t!]*/y);
      const end = this.index;
      this.command(this.take(/./y));
      this.noteOutput(this.source.slice(start, end).replace(/\s/g, ''), this.source.slice(end, this.index).trim());
    }
  }

  private noteOutput(address: string, command: string): void {
    const drops = /^[dDzQ]/.test(command) || BLANKS_LINE.test(command);
    const quitsAtOnce = address === '1' && command.startsWith('Q');
    this.dropsAll ||= !this.branches && ((drops && EVERY_LINE.test(address)) || quitsAtOnce);
    this.prints ||= /^[pPlaicrRe=F]/.test(command);
    this.branches ||= /^[{btTnNqgGx]/.test(command) && !(command === '{' && EVERY_LINE.test(address));
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.index;
    const text = pattern.exec(this.source)?.[0] ?? '';
    this.index += text.length;
    return text;
  }

  private address(): void {
    if (this.take(LINE_ADDRESS)) return;
    const opening = this.take(/[ \t]*(?:\/|\\.)/y);
    if (!opening) return;
    this.delimited(opening.slice(-1), true);
    this.take(/[IM]*/y);
  }

  /** In a regular expression, a delimiter between brackets is an ordinary character. */
  private delimited(delimiter: string, isRegex: boolean): void {
    while (this.source[this.index] !== delimiter) {
      if (!(isRegex && this.brackets()) && !this.take(/\\.|[^\n]/sy)) throw new Unreadable();
    }
    this.index++;
  }

  private brackets(): boolean {
    const start = this.index;
    if (this.source[start] !== '[' || start < this.unclosedUntil) return false;
    if (this.take(BRACKETS)) return true;
    this.unclosedUntil = start + this.take(REST_OF_LINE).length;
    this.index = start;
    return false;
  }

  private command(name: string): void {
    if (name === 's' || name === 'y') this.substitution(name);
    else if (/[aic]/.test(name)) this.take(TEXT);
    else if (name === '#') this.take(REST_OF_LINE);
    else if (/[:btT]/.test(name)) this.take(/[ \t]*[^\s;}]*/y);
    else if (/[qQl]/.test(name)) this.take(/[ \t]*\d*/y);
    else if (/[rR]/.test(name)) this.note('read');
    else if (/[wW]/.test(name)) this.note('write');
    else if (name === 'e') this.note('execute');
    else if (!/[{}=dDgGhHnNpPxzF]/.test(name)) throw new Unreadable();
  }

  private substitution(name: 's' | 'y'): void {
    const delimiter = this.take(/[^\\\n]/y);
    this.delimited(delimiter, name === 's');
    this.delimited(delimiter, false);
    const flags = this.take(/[gpiImMe\d \t]*/y);
    this.prints ||= flags.includes('p');
    if (flags.includes('e')) this.actions.push({ kind: 'execute', text: '' });
    if (this.take(/w/y)) this.note('write');
  }

  private note(kind: SedAction['kind']): void {
    this.actions.push({ kind, text: this.take(REST_OF_LINE).trimStart() });
  }
}

/** What a script does, as far as it could be read. */
export function scanSed(source: string): SedScript {
  const scanner = new Scanner(source);
  let complete = true;
  try {
    scanner.script();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    complete = false;
  }
  const { actions, prints, dropsAll } = scanner;
  return { actions, complete, prints, dropsAll };
}
