import { isPattern } from '../../core/paths/glob.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { isSubcommand, maySelect, PARSED, switchedOn } from './arguments.ts';
import type { Run } from './language.ts';
import { lastName, type Node, type NodeOf } from './tree.ts';
import { type Item, isNull, union, type Value } from './values.ts';

/**
 * Evaluates conditions. In code that the agent wrote, every branch counts. In project code, only the branches that its
 * values allow.
 */

/** `undefined` if it may be either. */
type Truth = boolean | undefined;

const TRUE: Value = [{ kind: 'constant', text: 'true' }];
const FALSE: Value = [{ kind: 'constant', text: 'false' }];
const EITHER = union(TRUE, FALSE);

function agreed(truths: readonly Truth[]): Truth {
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}

function truthOfItem(item: Item): Truth {
  if (item.kind === 'constant')
    return /^(?:null|false|0)$/.test(item.text) ? false : /^(?:true|[1-9]\d*)$/.test(item.text) || undefined;
  if (item.kind === 'text') return isLiteral(item.text) ? item.text !== '' : undefined;
  return item.kind === 'function' || undefined;
}

function truthOf(run: Run, node: Node, value: Value): Truth {
  if (!run.isProjectCode) return undefined;
  const truth = agreed(value.map(truthOfItem));
  const isSetting = node.kind === 'member' && PARSED.test(lastName(node.object));
  return truth ?? (isSetting ? run.heap.at(run, `switch ${node.name}`, () => switchedOn(run, node.name)) : undefined);
}

export function choose(run: Run, { condition, yes, no }: NodeOf<'if'>): Value {
  const truth = truthOf(run, condition, run.evaluate(condition));
  if (truth !== undefined) return run.evaluate(truth ? yes : no);
  const left: boolean[] = [];
  const values = [yes, no].map((way) =>
    run.branch(() => {
      const value = run.evaluate(way);
      left.push(run.region.isLeft === true);
      return value;
    }),
  );
  run.region.isLeft ||= left.every(Boolean);
  return union(...values);
}

export function fallBack(run: Run, { unless, left, right }: NodeOf<'otherwise'>): Value {
  const first = run.evaluate(left);
  const second = (): Value => run.branch(() => run.evaluate(right));
  if (!run.isProjectCode) return union(first, second());
  const settles = (item: Item): Truth => {
    if (unless === 'present') return isNull(item) ? false : truthOfItem(item) !== undefined || undefined;
    const truth = truthOf(run, left, [item]);
    return truth === undefined ? undefined : truth === (unless === 'true');
  };
  if (agreed(first.map(settles))) return first;
  // If `a and b` stops at `a`, the result is falsy, so `false` can stand for it.
  const kept = first.filter((item) => settles(item) !== false);
  return union(unless === 'false' && kept.length > 0 ? FALSE : kept, second());
}

export function isAmong(run: Run, node: NodeOf<'among'>): Value {
  const [value, list] = [run.evaluate(node.value), run.evaluate(node.list)];
  if (!run.isProjectCode) return EITHER;
  const result = membership(run, value, list);
  if (result !== EITHER || !isSubcommand(run, node.value) || value.some(isExact)) return result;
  const names = list.flatMap((item) => run.heap.itemsOf(item)?.flat() ?? [item]);
  const words = names.flatMap((item) => (item.kind === 'text' ? item.text : []));
  return words.length < names.length || maySelect(run, words) ? EITHER : FALSE;
}

/** Whether a value is among the elements of a list. */
export function membership(run: Run, value: Value, list: Value): Value {
  const truths = list.flatMap((candidate) => {
    const elements = run.heap.itemsOf(candidate);
    return value.map((item): Truth => {
      const found = elements?.map((element) => agreed(element.map((each) => isSame(item, each))));
      return found?.includes(true) || (found?.every((truth) => truth === false) ? false : undefined);
    });
  });
  const truth = agreed(truths);
  return truth === undefined ? EITHER : truth ? TRUE : FALSE;
}

function isExact(item: Item): item is Extract<Item, { text: string }> {
  return 'text' in item && isLiteral(item.text) && !isPattern(item.text);
}

function isSame(a: Item, b: Item): Truth {
  if ((isNull(a) && b.kind === 'record') || (isNull(b) && a.kind === 'record')) return false;
  if (!isExact(a) || !isExact(b)) return undefined;
  // Numbers and truth values have several spellings, and compare loosely with text.
  if ((a.kind === 'text' && b.kind === 'text') || isNull(a) || isNull(b)) return a.kind === b.kind && a.text === b.text;
  return a.kind === b.kind && a.text === b.text ? true : undefined;
}
