import { isPattern } from '../../../core/paths/glob.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import type { Context } from './context.ts';
import type { TestExpression, Word } from './parse.ts';
import type { Status } from './state.ts';

/** Conditions that project code settles by its arguments alone. In typed code every branch counts. */

export function takesKnownPath({ shell }: Context): boolean {
  return shell.frame.definiteOnly;
}

function statusOf(holds: boolean): Status {
  return holds ? 'ok' : 'failed';
}

function negated(status: Status): Status {
  return status === 'either' ? status : statusOf(status === 'failed');
}

function isExact(text: string): boolean {
  return isLiteral(text) && !isPattern(text);
}

/** Whether two words differ only in case, and so would match under `nocasematch`. Flags such as `-v` and `-V` do not count. */
function differsInCase(a: string, b: string): boolean {
  return a !== b && !a.startsWith('-') && a.toLowerCase() === b.toLowerCase();
}

const ORDERS: Readonly<Record<string, readonly number[]>> = {
  '-eq': [0],
  '-ne': [-1, 1],
  '-lt': [-1],
  '-le': [-1, 0],
  '-gt': [1],
  '-ge': [0, 1],
};

/** The status of `test` with these arguments, if they compare texts or plain numbers that are known. */
export function statusOfTest(args: readonly string[]): Status {
  if (!args.every(isExact)) return 'either';
  const [first = '', second = '', third = ''] = args;
  if (args.length < 2) return statusOf(first !== '');
  if (args.length === 2 && (first === '-n' || first === '-z')) return statusOf((second === '') === (first === '-z'));
  if (args.length === 3 && /^(?:==?|!=)$/.test(second)) return statusOf((first === third) === (second !== '!='));
  if (
    args.length === 3 &&
    second.startsWith('-') &&
    [first, third].every((word) => /^(?:0|[1-9]\d{0,8})$/.test(word))
  ) {
    const holds = ORDERS[second]?.includes(Math.sign(Number(first) - Number(third)));
    return holds === undefined ? 'either' : statusOf(holds);
  }
  return first === '!' && args.length <= 4 && !/^-[ao]$/.test(second) ? negated(statusOfTest(args.slice(1))) : 'either';
}

/** The same for `[[ ... ]]`. Its words have been followed already, so one that runs a command is not expanded again. */
export function statusOfExpression(node: TestExpression, expand: (word: Word) => string): Status {
  const text = (word: Word): string => (/[`(|]/.test(word.text) ? '*' : expand(word));
  const of = (inner: TestExpression): Status => statusOfExpression(inner, expand);
  switch (node.type) {
    case 'TestUnary':
      return statusOfTest([node.operator, text(node.operand)]);
    case 'TestBinary': {
      const [left, right] = [text(node.left), text(node.right)];
      return differsInCase(left, right) ? 'either' : statusOfTest([left, node.operator, right]);
    }
    case 'TestGroup':
      return of(node.expression);
    case 'TestNot':
      return node.negations.length % 2 === 1 ? negated(of(node.operand)) : of(node.operand);
    case 'TestLogical': {
      const settling = statusOf(node.operator === '||');
      const all = node.operands.map(of);
      return all.includes(settling) ? settling : all.includes('either') ? 'either' : negated(settling);
    }
  }
}

/** Whether a subject matches a pattern of `case`; `undefined` if that is not plain. */
export function matchesCase(subject: string, pattern: string): boolean | undefined {
  if (!isExact(subject)) return undefined;
  const [, start, star] = /^([\w:=.-]*)(\*?)$/.exec(pattern) ?? [];
  if (start === undefined) return undefined;
  // The star may have been quoted, so a match by it is not sure.
  if (star) return subject.toLowerCase().startsWith(start.toLowerCase()) && undefined;
  return differsInCase(subject, start) ? undefined : subject === start;
}
