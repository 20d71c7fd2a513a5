import { derivedFrom, isLiteral, TOKEN } from '../../core/text/holes.ts';
import { elementsOf, flatten, textsOf } from './access.ts';
import type { Run } from './language.ts';
import type { NodeOf } from './tree.ts';
import { api, combinations, type Item, isCollection, MAX_ALTERNATIVES, texts, union, type Value } from './values.ts';

/** Joins paths as Python does: an absolute part, or one that may be, drops all before it. */
export function resolvePath(parts: readonly string[]): string {
  return parts.reduce((path, part) => {
    if (path === '' || /^(?:[/\\]|[a-z]:[/\\])/i.test(part)) return part;
    return part === '' || path.endsWith('/') ? path + part : `${path}/${part}`;
  }, '');
}

/** The result of a binary operator. Joining strings, lists and paths is followed; the rest is plain data. */
export function operate(run: Run, node: NodeOf<'operator'>, left: Value, right: Value): Value {
  if (left.length * right.length > MAX_ALTERNATIVES) return texts(flatten(run, union(left, right), { escapes: true }));
  return union(...left.flatMap((first) => right.map((second) => operateOn(run, node, first, second))));
}

function operateOn(run: Run, node: NodeOf<'operator'>, left: Item, right: Item): Value {
  const operator = node.operator.replace(/=$/, '');
  if (operator !== node.operator && isCollection(left)) {
    // `+=` changes a collection in place, so other references to it see the change.
    run.heap.add(left.rest, isCollection(right) ? run.heap.contents(right) : elementsOf(run, [right]));
    if (operator !== '+' || right.kind !== 'list') flatten(run, [left], { escapes: true });
    return [left];
  }
  const isNumber = (item: Item): boolean => item.kind === 'constant' || ('text' in item && item.text === TOKEN);
  const pairs = (): string[][] => combinations([textsOf(run, [left]), textsOf(run, [right])]);
  if (isNumber(left) && isNumber(right)) return texts(TOKEN);
  const path = [left, right].find((item) => item.kind === 'api' && item.name.endsWith('Path()'));
  if (operator === '/' && path?.kind === 'api') return pairs().flatMap((pair) => api(path.name, resolvePath(pair)));
  if (operator === '+' && left.kind === 'list') return joinLists(run, node, left, right);
  if (operator === '+' && !isCollection(right)) return texts(...pairs().map((pair) => pair.join('')));
  if (operator === '%' && left.kind === 'text' && isLiteral(left.text)) return interpolate(run, left.text, right);
  return texts(flatten(run, [left, right], { escapes: true }));
}

function joinLists(run: Run, site: object, left: Item, right: Item): Value {
  const [first, second] = [run.heap.itemsOf(left), run.heap.itemsOf(right)];
  if (first && second && first.length < MAX_ALTERNATIVES) return run.heap.tuple(site, [...first, ...second]);
  return run.heap.list(site, elementsOf(run, [left, right]));
}

function interpolate(run: Run, format: string, values: Item): Value {
  const items = run.heap.itemsOf(values) ?? [[values]];
  const rows = combinations(items.map((item) => textsOf(run, item)));
  if (/%[^sd]/.test(format)) return texts(derivedFrom(...rows.flat()));
  return texts(...rows.map((row) => format.replace(/%[sd]/g, () => row.shift() ?? derivedFrom())));
}
