import { TOKEN, UNKNOWN, WORDS } from '../../../model/text.ts';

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

class Unreadable extends Error {}

class Scanner {
  readonly actions: SedAction[] = [];
  private readonly source: string;
  private index = 0;

  constructor(source: string) {
    this.source = source;
  }

  script(): void {
    for (this.take(/[\s;]*/y); this.index < this.source.length; this.take(/[\s;]*/y)) {
      this.address();
      if (this.take(/[ \t]*,/y)) this.address();
      this.take(/[ \t!]*/y);
      this.command(this.take(/./y));
    }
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
    for (;;) {
      if (this.source[this.index] === delimiter) break;
      if (!(isRegex && this.take(BRACKETS)) && !this.take(/\\.|[^\n]/sy)) throw new Unreadable();
    }
    this.index++;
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
    if (this.take(/[gpiImMe\d \t]*/y).includes('e')) this.actions.push({ kind: 'execute', text: '' });
    if (this.take(/w/y)) this.note('write');
  }

  private note(kind: SedAction['kind']): void {
    this.actions.push({ kind, text: this.take(REST_OF_LINE).trimStart() });
  }
}

/** The actions of a script, as far as it could be read. */
export function scanSed(source: string): { readonly actions: readonly SedAction[]; readonly complete: boolean } {
  const scanner = new Scanner(source);
  try {
    scanner.script();
    return { actions: scanner.actions, complete: true };
  } catch (error) {
    if (error instanceof Unreadable) return { actions: scanner.actions, complete: false };
    throw error;
  }
}
