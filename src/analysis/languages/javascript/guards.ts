import type * as Es from 'acorn';

/** Recognises conditions that filter the names of a folder listing, such as `name.endsWith('.md')`. */

export interface Guard {
  readonly variable: Es.Identifier;
  readonly ending: string;
}

/** What holds if a condition such as `name.endsWith('.md') && ...` does. */
export function guardOf(condition: Es.AnyNode): Guard | undefined {
  if (condition.type === 'LogicalExpression' && condition.operator === '&&')
    return guardOf(condition.left) ?? guardOf(condition.right);
  const [variable, ending] = methodCall(condition, 'endsWith') ?? [];
  if (variable?.type !== 'Identifier' || ending?.type !== 'Literal') return undefined;
  return typeof ending.value === 'string' && /^[\w.-]+$/.test(ending.value)
    ? { variable, ending: ending.value }
    : undefined;
}

/** What holds after `if (!condition) continue`. */
export function guardAfter({ test, consequent, alternate }: Es.IfStatement): Guard | undefined {
  const last = consequent.type === 'BlockStatement' ? consequent.body.at(-1) : consequent;
  const leaves = !alternate && (last?.type === 'ContinueStatement' || last?.type === 'ReturnStatement');
  return leaves && test.type === 'UnaryExpression' && test.operator === '!' ? guardOf(test.argument) : undefined;
}

/** The ending of every name that `names.filter((name) => condition)` keeps. */
export function endingKeptBy(call: Es.AnyNode): string | undefined {
  const [, callback] = methodCall(call, 'filter') ?? [];
  if (callback?.type !== 'ArrowFunctionExpression') return undefined;
  const [guard, parameter] = [guardOf(callback.body), callback.params[0]];
  return parameter?.type === 'Identifier' && parameter.name === guard?.variable.name ? guard.ending : undefined;
}

/** The object and the only argument of a call of a method. */
function methodCall(node: Es.AnyNode, name: string): Es.AnyNode[] | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const { object, property, computed } = node.callee;
  const isNamed = !computed && property.type === 'Identifier' && property.name === name;
  return isNamed && node.arguments.length === 1 ? [object, ...node.arguments] : undefined;
}
