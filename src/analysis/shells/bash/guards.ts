import { isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Context } from './context.ts';
import type { Assignment, Command, TestCommand } from './parse.ts';
import { ends, type Outcome, type State, variableOf, withVariable } from './state.ts';

/**
 * The ways in which a script guards against a substitution that fails. They matter only while failing ones are left
 * empty: the empty value must not reach a command that the guard keeps it from.
 */

/** A substitution of one program that prints something whenever it succeeds, as `git log` or a pipeline need not. */
const PRINTS_OR_FAILS =
  /^"?\$\(\s*(mktemp|realpath|readlink|date|uuidgen|nproc|pgrep|git(?= rev-parse ))(?=[ )])[^|;&(`\n]*\)"?$/;
/** Without quotes, `[ -n $x ]` is true of an empty value. */
const CLASSIC_TEST = /^(?:\[|test) (! )?-([nzdefs]) "\$\{?(\w+)\}?"(?: \])?$/;
const EXTENDED_TEST = /^(! )?-([nzdefs]) "?\$\{?(\w+)\}?"?$/;

/** In `x=$(cmd) && …`, `x=$(cmd) || exit` and under `set -e`, the value is empty only where the assignment has failed. */
export function checkedAssignment(
  [assignment, ...others]: readonly Assignment[],
  state: State,
  { shell: { analysis, frame }, tested }: Context,
  assign: () => State,
): Outcome[] | undefined {
  if (!analysis.reading.substitutionsFail || !(tested || state.exitsOnError) || others.length > 0) return undefined;
  const [, program] = (assignment?.value.type === 'Word' && PRINTS_OR_FAILS.exec(assignment.value.text)) || [];
  const isListed = program !== undefined && !state.functions.has(program);
  if (!isListed && !frame.definiteOnly) return undefined;
  const failed = assign();
  const worked = analysis.assuming({ substitutionsFail: false }, assign);
  // Project code is trusted to get a value from a helper that succeeds.
  if (!isListed && variableOf(worked, assignment?.name ?? '')?.values.every(isResolved)) return ends(failed);
  return [...ends(worked, 'ok'), ...ends(failed, 'failed')];
}

/** A test such as `[ -n "$x" ]` or `[[ -d $x ]]` has a known result for an empty value. In the other branch the value becomes unknown. */
export function testOfEmptyValue(node: Command | TestCommand, state: State, { shell }: Context): Outcome[] | undefined {
  if (!shell.analysis.reading.substitutionsFail) return undefined;
  const [, negation, operator, name] = simpleTestIn(node) ?? [];
  if (name === undefined || variableOf(state, name)?.values.join('') !== '') return undefined;
  const holds = (operator === 'z') !== Boolean(negation);
  return [...ends(state, holds ? 'ok' : 'failed'), ...ends(withVariable(state, name, UNKNOWN))];
}

function simpleTestIn(node: Command | TestCommand): RegExpExecArray | null {
  if (node.type === 'Command') return CLASSIC_TEST.exec([node.name, ...node.args].map((word) => word?.text).join(' '));
  const { expression } = node;
  const [negation, test] =
    expression.type === 'TestNot' ? ['! '.repeat(expression.negations.length), expression.operand] : ['', expression];
  return test.type === 'TestUnary' ? EXTENDED_TEST.exec(`${negation}${test.operator} ${test.operand.text}`) : null;
}
