import { derivedFrom, isLiteral, SECRET, UNKNOWN } from '../../model/text.ts';
import { noteSetting } from '../environment.ts';
import { reportUnseenCode } from '../script.ts';
import { amended, type Context, commandIn } from './context.ts';
import { Expander } from './expand.ts';
import { lookUp } from './parameters.ts';
import type { Assignment } from './parse.ts';
import { type Exported, type State, withVariable } from './state.ts';

/** Every environment has these, so setting one reaches other programs without `export`. */
const ALWAYS_EXPORTED = new Set(['PATH', 'HOME']);

/** Sets a variable, and reports what that does to the programs that will see it. */
export function setVariable(
  state: State,
  context: Context,
  name: string,
  values: readonly string[],
  exported?: Exported,
): State {
  const shell = commandIn(state, context);
  if (!/^[a-z_]\w*$/i.test(name)) {
    // A whole `.env` file is exported with `export $(...)`; any other unseen name could be `PATH`.
    if (!name.includes(SECRET)) reportUnseenName(state, context, name);
    return state;
  }
  shell.analysis.spend((values.length >> 7) + ((values[0]?.length ?? 0) >> 11));
  noteSetting(shell, name, values[0] ?? '');
  return withVariable(state, name, values, exported || ALWAYS_EXPORTED.has(name) || undefined);
}

function reportUnseenName(state: State, context: Context, name: string): void {
  if (/\$\(|`/.test(name)) reportUnseenCode(context.shell, name, 'a command inside a subscript');
  else commandIn(state, context).unknown(isLiteral(name) ? `the variable ${name}` : 'which variable is set');
}

export function assign(assignment: Assignment, state: State, context: Context, exported?: boolean): State {
  const { name, value, append, index } = assignment;
  const expander = new Expander(state, amended(context, { assigning: true }));
  const before = append || index ? lookUp(name, state, context.shell) : [];
  const set = (values: readonly string[]): State => setVariable(expander.state, context, name, values, exported);
  if (value.type === 'ArrayValue') {
    const elements = value.elements.flatMap((element) => expander.fields(element));
    const isKeyed = value.elements.some(({ text }) => text.startsWith('['));
    return set(isKeyed ? [derivedFrom(...before, ...elements)] : before.concat(elements));
  }
  const text = expander.text(value);
  if (!index) return set([(before[0] ?? '') + text, ...before.slice(1)]);
  expander.refuseSubscript(expander.text(index));
  return set([derivedFrom(...before, text, UNKNOWN)]);
}
