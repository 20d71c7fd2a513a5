/** One simple command of a cmd line. */
export interface Segment {
  /** With its quotes, and without carets and redirections. */
  readonly text: string;
  readonly redirections: readonly { readonly operator: string; readonly target: string }[];
  /** It may not run, or may run again: it follows `&&`, `||`, `if` or `for`, or stands in parentheses or a pipe. */
  readonly conditional: boolean;
  /** Its output goes to the next segment. */
  readonly piped: boolean;
  /** cmd reads it a second time, as it does each side of a pipe and what follows `call`. */
  readonly readTwice: boolean;
  /** Set for the head of a `for` loop, whose `text` is what stands in its parentheses. */
  readonly isLoop: boolean;
}

const OPERAND = String.raw`(?:"[^"]*"|[^\s"=&|<>^])+`;
const CONDITION = new RegExp(
  String.raw`if\s+(?:/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+${OPERAND}|${OPERAND}(?:\s*==\s*|\s+(?:equ|neq|lss|leq|gtr|geq)\s+)${OPERAND})|else\b`,
  'iy',
);
const LOOP = /for\s[^(&|]{0,200}\sin\s*\(((?:"[^"]*"|[^")])*)\)\s*do\b/iy;
const FILLER = /[\s@,;=]+/y;
const COMMENT = /rem(?:\s.*|$)|:.*/iy;
const REDIRECTION = /((?<![^\s])\d)?(>>?|<)(?:&\d|\s*((?:"[^"]*"?|\^.|[^\s"&|<>()])*))/y;
const PIECE = /"[^"]*"?|\^.?|./sy;
const OPERATOR = /&&?|\|\|?/y;

/** Splits the lines of a command or batch file. It keeps count of parentheses that stay open from line to line. */
export class LineParser {
  private depth = 0;
  private line = '';
  private position = 0;

  parse(line: string): Segment[] {
    [this.line, this.position] = [line, 0];
    const segments: Segment[] = [];
    let conditional = false;
    while (this.position < line.length) {
      if (this.take(FILLER) || this.take(COMMENT)) continue;
      const loop = this.take(LOOP);
      if (loop)
        segments.push({
          text: loop[1] ?? '',
          redirections: [],
          conditional,
          piped: false,
          readTwice: false,
          isLoop: true,
        });
      if (loop || this.take(CONDITION)) conditional = true;
      else if (this.take(/\(/y)) this.depth++;
      else if (this.take(/\)/y)) this.depth = Math.max(0, this.depth - 1);
      else {
        const command = this.command();
        const operator = this.take(OPERATOR)?.[0] ?? '';
        const piped = operator === '|';
        const readTwice = piped || segments.at(-1)?.piped === true || /^call\s/i.test(command.text);
        segments.push({
          ...command,
          conditional: conditional || piped || this.depth > 0,
          piped,
          readTwice,
          isLoop: false,
        });
        conditional ||= operator !== '&';
      }
    }
    return segments;
  }

  private command(): Pick<Segment, 'text' | 'redirections'> {
    let text = '';
    const redirections: { operator: string; target: string }[] = [];
    const enders = this.depth > 0 ? '&|)' : '&|';
    while (this.position < this.line.length && !enders.includes(this.line.charAt(this.position))) {
      const redirection = this.take(REDIRECTION);
      const [, stream = '', operator = '', target] = redirection ?? [];
      if (target !== undefined)
        redirections.push({ operator: stream + operator, target: target.replace(/\^(.)|"/g, '$1') });
      if (!redirection) text += this.take(PIECE)?.[0].replace(/^\^/, '');
    }
    return { text, redirections };
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.line);
    if (match) this.position = pattern.lastIndex;
    return match;
  }
}
