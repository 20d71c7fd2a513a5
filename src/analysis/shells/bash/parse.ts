import {
  type CompoundList,
  forEachChild,
  type ParsedScript,
  type ParseError,
  parse,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { LIMITS } from '../../../core/limits.ts';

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
  /** Says which limit the text is past, if any. */
  readonly excess: string | undefined;
}

interface Tally {
  size: number;
  error: string | undefined;
}

/** Every way to start a script inside a word holds one of these. */
const SUBSTITUTION = /[`({]/;

/** The parser reads a text again at each level around it, so a node counts once more for each so many characters. */
const NODE_CHARACTERS = 64;
/** A character yields at most four nodes, so a source this short cannot pass the limit. */
const SHORT_SOURCE = LIMITS.shellNodes / 4;

const TOO_LARGE = `it has more than the limit of ${LIMITS.shellNodes} commands, words and expansions`;
const TOO_DEEP = `it nests deeper than the limit of ${LIMITS.nesting} levels`;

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

/**
 * The parser is tolerant and lazy: an error inside a substitution, and the size of the tree, show only when it is walked.
 * Of a text that is past a limit, the statements before that point are kept.
 */
export function parseShell(source: string): Parsed {
  const script = parse(source);
  const { commands, errors } = script;
  const tally: Tally = { size: 0, error: errors?.[0]?.message };
  const cut = (kept: readonly Statement[], excess: string): Parsed => ({
    script: { ...script, commands: kept },
    error: undefined,
    excess,
  });
  const tooDeep = errors?.find(isTooDeep);
  const whole = tooDeep ? commands.filter(({ end }) => end < tooDeep.pos) : commands;
  if (source.length > SHORT_SOURCE || SUBSTITUTION.test(source)) {
    for (const [index, statement] of whole.entries()) {
      const excess = survey(statement, tally);
      if (excess) return cut(whole.slice(0, index), excess);
    }
  }
  return tooDeep ? cut(whole, TOO_DEEP) : { script, error: tally.error, excess: undefined };
}

/** Adds a statement to the tally, and stops at a limit, which it names. */
function survey(statement: Statement, tally: Tally): string | undefined {
  const pending: SyntaxNode[] = [statement];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'Script') {
      if (node.errors?.some(isTooDeep)) return TOO_DEEP;
      tally.error ??= node.errors?.[0]?.message;
    }
    tally.size += 'text' in node ? 1 + node.text.length / NODE_CHARACTERS : 1;
    if (tally.size > LIMITS.shellNodes) return TOO_LARGE;
    forEachChild(node, (child) => pending.push(child));
  }
  return undefined;
}

function isTooDeep({ message }: ParseError): boolean {
  return message.endsWith('nesting depth exceeded');
}
