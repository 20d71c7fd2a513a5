import { type CompoundList, forEachChild, type ParsedScript, parse, type Statement, type SyntaxNode } from 'unbash';

/** The one place that knows the parser. */
export type * from 'unbash';
export { forEachChild };

/** A node that can be run, as opposed to a word or a part of one. */
export type Runnable = ParsedScript | CompoundList | Statement | Statement['command'];

interface Parsed {
  /** As much as could be read. */
  readonly script: ParsedScript;
  /** The first syntax error, if there is one. */
  readonly error: string | undefined;
  readonly tooDeep: boolean;
}

/** Every way to start a script inside a word holds one of these. */
const SUBSTITUTION = /[`({]/;

const LINE_END = /^(?:[^\n#\\]|\\\n)*[\n#]/;

/** The statements of a script, line by line. A line does not end inside a compound command. */
export function linesOf({ commands }: ParsedScript, source: string): Statement[][] {
  const lines: Statement[][] = [];
  for (const [index, statement] of commands.entries()) {
    const gap = source.slice(commands[index - 1]?.end, statement.pos);
    if (index === 0 || LINE_END.test(gap)) lines.push([]);
    lines.at(-1)?.push(statement);
  }
  return lines;
}

/** The parser is tolerant and lazy: an error inside a substitution shows only when the whole tree is walked. */
export function parseShell(source: string): Parsed {
  const script = parse(source);
  const mayNest = SUBSTITUTION.test(source);
  const pending: SyntaxNode[] = [script];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const message = node.type === 'Script' ? node.errors?.[0]?.message : undefined;
    if (message !== undefined) return { script, error: message, tooDeep: /nesting|depth/i.test(message) };
    if (mayNest) forEachChild(node, (child) => pending.push(child));
  }
  return { script, error: undefined, tooDeep: false };
}
