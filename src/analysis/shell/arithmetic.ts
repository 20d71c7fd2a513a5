import { isResolved, TOKEN, UNKNOWN } from '../../model/text.ts';
import { reportUnseenCode } from '../script.ts';
import type { Context } from './context.ts';
import type { ArithmeticBinary, SyntaxNode } from './parse.ts';
import { noteAssignment } from './settings.ts';
import { join, type State, variableOf, withVariable } from './state.ts';

/** What bash does with text that it takes for a number. It evaluates the value of each name in the text as well. */

const READ = /\b[a-z_]\w*\b(?!\s*=[^=])/gi;
const ASSIGNED = /\b\w+(?=(?:\[[^[\]]*\])?\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--))|(?<=\+\+|--)\w+/g;
/** Only here is a `]` sure to end its subscript. Any other may be quoted, or close an inner one. */
const PLAIN_SUBSCRIPT = /\[[^[\]'"\\$`]*\]/g;
const SUBSCRIPT_COMMAND = /^[^[]*\[.*(?:\$\(|`)/s;

/** The state after a text is taken for a number. An error or a `&&` may leave any of its assignments unmade. */
export function afterNumber(text: string, state: State, context: Context): State {
  const texts = withNamedValues(text, state, context);
  if (texts.some((each) => SUBSCRIPT_COMMAND.test(each.replace(PLAIN_SUBSCRIPT, ''))))
    reportUnseenCode(context.shell, UNKNOWN, 'a command inside a subscript');
  else if (!texts.every(isResolved))
    context.shell.unknown('arithmetic on unseen text, in which bash would run a command');
  const names = texts.flatMap((each) => each.match(ASSIGNED) ?? []);
  const after = join(
    state,
    names.reduce((current, name) => withNumber(current, name, context), state),
  );
  if (texts.some((each) => each.includes('['))) context.failures.push(after);
  return after;
}

/** The state after a text is taken for a variable's name, whose subscript is a number. */
export function afterName(text: string, state: State, context: Context): State {
  const subscript = /(?<=\w)\[.*/s.exec(text)?.[0];
  return subscript === undefined ? state : afterNumber(subscript, state, context);
}

/** The state after the assignment that a node of a parsed expression makes, if it makes one. */
export function afterOperator(node: SyntaxNode, state: State, context: Context): State {
  const isAssignment = node.type === 'ArithmeticBinary' && /^(?:[-+*/%&|^]|<<|>>)?=$/.test(node.operator);
  const isStep = node.type === 'ArithmeticUnary' && (node.operator === '++' || node.operator === '--');
  const target = isAssignment ? node.left : isStep ? node.operand : undefined;
  if (target === undefined) return state;
  const [, name, subscript] = (target.type === 'ArithmeticWord' && /^(\w+)(\[.*)?$/s.exec(target.value)) || [];
  if (name === undefined) context.shell.unknown('which variable is set');
  const after = name === undefined ? state : withNumber(state, name, context);
  return subscript ? join(state, after) : after;
}

/** `name = value`, which does not read the name. */
export function isPlainAssignment(node: SyntaxNode): node is ArithmeticBinary {
  return (
    node.type === 'ArithmeticBinary' &&
    node.operator === '=' &&
    node.left.type === 'ArithmeticWord' &&
    /^\w+$/.test(node.left.value)
  );
}

function withNumber(state: State, name: string, context: Context): State {
  noteAssignment(name, TOKEN, state, context);
  return withVariable(state, name, TOKEN);
}

function withNamedValues(text: string, state: State, { shell }: Context): string[] {
  const texts = new Set([text]);
  for (const each of texts) {
    const names = new Set(each.match(READ));
    shell.analysis.spend(names.size >> 4);
    for (const name of names) for (const value of variableOf(state, name)?.values ?? []) texts.add(value);
  }
  return [...texts];
}
