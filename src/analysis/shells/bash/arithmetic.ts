import { isResolved, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import type { Context } from './context.ts';
import { lookUp } from './parameters.ts';
import { forEachChild, type SyntaxNode } from './parse.ts';
import { isShellsOwn, noteAssignment } from './settings.ts';
import { join, type State, variableOf, withVariable } from './state.ts';

/**
 * What bash does with text that it takes for a number. It evaluates the value of each name in the text as well, so any
 * value can assign to a variable, and run a command that stands in a subscript.
 */

const NAME = /\b[a-z_]\w*/gi;
const PARAMETER = /\b[a-z_]\w*|(?<=\$\{?)(?:\d+|[@*])/gi;
/** The target of a plain assignment, which is not read. */
const TARGET = /(?<=^|,) *\w+ *=(?!=)/g;
const ASSIGNS = /(?:^|[^=!<>]|<<|>>)=(?!=)|\+\+|--/;
/** Text that could name any variable: a glob, or a word next to a hole. */
const ANY_NAME = new RegExp(`[*?]|[a-z_]\\d*${TOKEN}|${TOKEN}\\d*[a-z_]`, 'i');
const INFALLIBLE = /^ *(?:[a-z_]\w* *= *)?(?:0|[1-9]\d*)(?: *[-+*] *(?:0|[1-9]\d*))* *$/i;
/** A subscript without quotes, expansions or nesting, the only kind in which the first `]` surely ends it. */
const PLAIN_SUBSCRIPT = /\[[^[\]'"\\$`]*\]/g;
const SUBSCRIPT_COMMAND = /^[^[]*\[.*(?:\$\(|`)/s;

/** Whether an expression is too simple to end in an error. Any that reads a variable can, as on `08`. */
export function isInfallible(expression: string): boolean {
  return INFALLIBLE.test(expression);
}

/** Reports a command that bash would run if it took one of the texts for a name or a number. */
export function refuseSubscripts(texts: readonly string[], { shell }: Context): void {
  if (texts.some((text) => SUBSCRIPT_COMMAND.test(text.replace(PLAIN_SUBSCRIPT, ''))))
    reportUnseenCode(shell, UNKNOWN, 'a command inside a subscript');
}

/** The state after a text is taken for a number. */
export function afterNumber(text: string, state: State, context: Context): State {
  if (isInfallible(text)) return withAssignmentsIn([text], state, context);
  const texts = withValuesRead(text, state, context);
  refuseSubscripts(texts, context);
  if (texts.some((each) => !isResolved(each) || ANY_NAME.test(each)))
    context.shell.unknown('arithmetic on unseen text, in which bash would run a command');
  const after = join(state, withAssignmentsIn(texts, state, context));
  if (texts.some((each) => each.includes('['))) context.failures.push(after);
  return after;
}

/** The state after a text is taken for a variable's name, whose subscript is a number. */
export function afterName(text: string, state: State, context: Context): State {
  const [name = '', subscript] = text.split(/(\[.*)/s);
  if (!isResolved(name) || /.[*?]|[*?]./s.test(name))
    context.shell.unknown('an unseen name, in which bash would run a command');
  return subscript === undefined || /^\[[@*]\]$/.test(subscript) ? state : afterNumber(subscript, state, context);
}

/** The nodes of an expression or a test, each after its operands. Words are not entered, nor is the target of `=`. */
export function inOrderOfEvaluation(root: SyntaxNode): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    if (node.type === 'ArithmeticBinary' && node.operator === '=' && /^\w+$/.test(targetOf(node) ?? ''))
      pending.push(node.right);
    else if (!/Word$|Expansion$/.test(node.type) && !readsOwnWords(node))
      forEachChild(node, (child) => pending.push(child));
  }
  // Bash expands the whole text before it evaluates any.
  const isExpanded = (node: SyntaxNode): boolean =>
    node.type === 'ArithmeticCommandExpansion' || (node.type === 'ArithmeticWord' && /[$`]/.test(node.value));
  nodes.reverse();
  return [...nodes.filter(isExpanded), ...nodes.filter((node) => !isExpanded(node))];
}

/** A test such as `-eq` or `-v`, which evaluates its operands as numbers or names. */
export function readsOwnWords(node: SyntaxNode): boolean {
  return (node.type === 'TestBinary' || node.type === 'TestUnary') && /^-(?:eq|ne|[lg][te]|v)$/.test(node.operator);
}

export function mayStopShort(node: SyntaxNode): boolean {
  return node.type === 'ArithmeticTernary' || ('operator' in node && /^(?:&&|\|\|)$/.test(node.operator ?? ''));
}

/** The state after the assignment that a node makes, if it makes one. */
export function afterOperator(node: SyntaxNode, state: State, context: Context): State {
  const target = targetOf(node);
  if (target === undefined) return state;
  const [, name, subscript] = /^(\w+)(\[.*)?$/s.exec(target) ?? [];
  if (name === undefined) context.shell.unknown('which variable is set');
  const after = name === undefined ? state : withNumber(state, name, context);
  return subscript ? join(state, after) : after;
}

function targetOf(node: SyntaxNode): string | undefined {
  const isAssignment = node.type === 'ArithmeticBinary' && /^(?:[-+*/%&|^]|<<|>>)?=$/.test(node.operator);
  const isStep = node.type === 'ArithmeticUnary' && (node.operator === '++' || node.operator === '--');
  const target = isAssignment ? node.left : isStep ? node.operand : undefined;
  return target && (target.type === 'ArithmeticWord' ? target.value : UNKNOWN);
}

/** Text that contains an assignment is not parsed, so every name in it is taken to be assigned. */
function withAssignmentsIn(texts: readonly string[], state: State, context: Context): State {
  const names = texts.flatMap((text) => (ASSIGNS.test(text) && text.match(NAME)) || []);
  return names.reduce((current, name) => withNumber(current, name, context), state);
}

function withNumber(state: State, name: string, context: Context): State {
  noteAssignment(name, TOKEN, state, context);
  return context.zsh?.assignNumber(state, context, name) ?? withVariable(state, name, TOKEN);
}

/** A variable of the environment that the call has not set is taken for a number, unless it is a secret, which an error would quote. */
function withValuesRead(text: string, state: State, { shell }: Context): string[] {
  const texts = new Set([text]);
  for (const each of texts) {
    for (const name of new Set(each.replace(TARGET, '').match(PARAMETER))) {
      const isGiven = /^[\d@*]|^_$/.test(name) || isShellsOwn(name) || variableOf(state, name);
      const values = lookUp(name, state, shell).filter((value) => isGiven || value === SECRET);
      shell.analysis.budget.step(values.join(''));
      for (const value of values) texts.add(value);
    }
  }
  return [...texts];
}
