import { isLiteral, isResolved, SECRET } from '../../../core/text/holes.ts';
import { print } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { afterNumber } from './arithmetic.ts';
import { amended, type Context, commandIn } from './context.ts';
import { Expander } from './expand.ts';
import { lookUp } from './parameters.ts';
import type { Assignment } from './parse.ts';
import { noteAssignment, reportIfFixed } from './settings.ts';
import { anyElements, type Exported, type State, type Value, variableOf, withVariable } from './state.ts';

/** Every environment has these, so setting one reaches other programs without `export`. */
const ALWAYS_EXPORTED = new Set(['PATH', 'HOME']);

/** Sets a variable, and reports what that does to the programs that will see it. */
export function setVariable(state: State, context: Context, name: string, value: Value, exported?: Exported): State {
  if (!/^[a-z_]\w*$/i.test(name)) {
    // A whole `.env` file is exported with `export $(...)`; any other unseen name could be `PATH`.
    if (!exported || !name.includes(SECRET)) reportUnseenName(state, context, name);
    return state;
  }
  if (!exported) reportIfFixed(name, state, context);
  const exporting = exported || ALWAYS_EXPORTED.has(name) || undefined;
  const after =
    context.zsh?.assign(state, context, name, value, exporting) ?? withVariable(state, name, value, exporting);
  context.shell.analysis.budget.items(variableOf(after, name)?.values.length ?? 0);
  noteAssignment(name, value, state, context);
  return after;
}

function reportUnseenName(state: State, context: Context, name: string): void {
  // Bash's error for an invalid name prints it.
  print(context.shell, name);
  if (/\$\(|`/.test(name)) reportUnseenCode(context.shell, name, 'a command inside a subscript');
  else commandIn(state, context).unknown(isLiteral(name) ? `the variable ${name}` : 'which variable is set');
}

/** An assignment whose words are expanded, and which is yet to be made. */
type PendingAssignment = (state: State, exported?: boolean) => State;

export function expandAssignment(
  { name, value, append, index }: Assignment,
  state: State,
  context: Context,
): [State, PendingAssignment] {
  const expander = Expander.of(state, amended(context, { assigning: true }));
  const isList = value.type === 'ArrayValue';
  const added = isList ? value.elements.flatMap((element) => expander.fields(element)) : [expander.text(value)];
  const subscript = index && expander.subscript(index);
  const isKeyed = isList ? value.elements.some(({ text }) => text.startsWith('[')) : Boolean(index);
  const keys = isList && isKeyed ? added.filter((element) => element.startsWith('[')) : [];
  const expanded = keys.reduce(
    (current, key) => afterNumber(key.replace(/(?<=\])\+?=[^\]]*$/, ''), current, context),
    expander.state,
  );
  // An element cannot be a list, and all of them cannot be set at once.
  if (index && (isList || subscript === '@' || subscript === '*')) context.failures.push(expanded);
  const set: PendingAssignment = (current, exported) => {
    const before =
      append || index ? (context.zsh?.lookUp(name, current, context) ?? lookUp(name, current, context.shell)) : [];
    const all = before.concat(added);
    const addsElement = append && context.zsh?.isArray(name, current);
    const isOpen = isKeyed || (addsElement && !before.every(isResolved));
    const result = isOpen ? anyElements(all) : isList || addsElement ? all : (before[0] ?? '') + added.join('');
    return setVariable(current, context, name, result, exported);
  };
  return [expanded, set];
}
