import { derivedFrom, isLiteral } from '../../core/text/holes.ts';
import { elementsOf, flatten, memberOf, membersOf, resolveApi, setMember, spill, textsOf } from './access.ts';
import { isSubcommand, maySelect } from './arguments.ts';
import { choose, fallBack, isAmong } from './conditions.ts';
import { invokeMethod } from './invoke.ts';
import type { Run } from './language.ts';
import { operate } from './operators.ts';
import type { Field, Node, NodeOf } from './tree.ts';
import {
  type Arguments,
  Cell,
  type Closure,
  type Collection,
  combinations,
  DATA,
  type Item,
  isCollection,
  isNull,
  LexicalScope,
  MAX_ALTERNATIVES,
  NULL,
  texts,
  union,
  type Value,
} from './values.ts';

/** Reports the effects of a piece of code, and returns every value that it may have. */
export function evaluate(run: Run, node: Node): Value {
  run.descend(1);
  const value = valueOfNode(run, node);
  run.descend(-1);
  run.spend(1 + value.length);
  if (value.length <= 2 * MAX_ALTERNATIVES) return value;
  const excess = flatten(run, value.slice(MAX_ALTERNATIVES), { escapes: true });
  return union(value.slice(0, MAX_ALTERNATIVES), texts(excess));
}

function valueOfNode(run: Run, node: Node): Value {
  switch (node.kind) {
    case 'text':
    case 'constant':
      return [node];
    case 'name':
      return lookUp(run, node.name);
    case 'api':
      return resolveApi(run, node.name);
    case 'member':
      return membersOf(run, evaluate(run, node.object), node.name);
    case 'index': {
      const object = evaluate(run, node.object);
      const keys = textsOf(run, evaluate(run, node.key));
      const isDispatch = !keys.every(isLiteral) && isSubcommand(run, node.key);
      const keysOf = (item: Item): string[] =>
        isDispatch && item.kind === 'record' && run.heap.read(item.rest).length === 0
          ? [...item.fields.keys()].filter((key) => maySelect(run, [key]))
          : keys;
      return union(...object.flatMap((item) => keysOf(item).map((key) => memberOf(run, item, key, true))));
    }
    case 'call':
      return call(run, node);
    case 'spread':
      return elementsOf(run, evaluate(run, node.value));
    case 'list': {
      const { positional, more } = sequence(run, node.items);
      const fields = new Map(positional.map((item, index) => [`${index}`, item]));
      return [run.heap.collection(node, 'list', fields, more)];
    }
    case 'record': {
      const { named, more } = fieldsOf(run, node.fields);
      return [run.heap.collection(node, 'record', named, more)];
    }
    case 'template': {
      const parts = node.parts.map((part) => textsOf(run, evaluate(run, part)));
      return texts(...combinations(parts).map((row) => row.join('')));
    }
    case 'operator':
      return operate(run, node, evaluate(run, node.left), evaluate(run, node.right));
    case 'either':
      return union(...node.options.map((option) => run.branch(() => evaluate(run, option))));
    case 'if':
      return choose(run, node);
    case 'otherwise':
      return fallBack(run, node);
    case 'among':
      return isAmong(run, node);
    case 'leave':
      run.region.isLeft = run.isProjectCode;
      return NULL;
    case 'steps':
      return node.steps.reduce((last, step) => (run.region.isLeft ? last : evaluate(run, step)), NULL);
    case 'loop':
      return loop(run, node);
    case 'assign': {
      const value = evaluate(run, node.value);
      bind(run, node.target, value, node.outer);
      return value;
    }
    case 'function':
      return [define(run, node)];
    case 'class':
      return [defineClass(run, node)];
    case 'return':
      run.returned.push(evaluate(run, node.value));
      return NULL;
    case 'unknown':
      return run.unknown(node.what);
  }
}

function lookUp(run: Run, name: string): Value {
  const variables = run.scope.candidates(name);
  const value = union(...variables.map((variable) => run.get(variable)));
  if (variables.at(-1)?.isSurelySet) return value;
  const { functions, properties } = run.language;
  const isGlobal = !run.scope.module.boundNames.has(name) || functions.get(name) || properties.get(name);
  const isNamespace = value.length === 0 && (functions.hasRoot(name) || properties.hasRoot(name));
  return isGlobal || isNamespace ? union(value, resolveApi(run, name)) : value;
}

/** Gives a value to a variable, a member or a pattern of them. */
export function bind(run: Run, target: Node, value: Value, outer = false): void {
  switch (target.kind) {
    case 'name':
      for (const variable of outer ? run.scope.candidates(target.name) : [run.scope.variable(target.name)]) {
        if (variable === run.scope.variable(target.name) && (!outer || variable.isSurelySet)) run.set(variable, value);
        else run.share(variable, value);
      }
      return;
    case 'member':
    case 'index': {
      const objects = evaluate(run, target.object);
      const names = target.kind === 'member' ? [target.name] : textsOf(run, evaluate(run, target.key));
      for (const item of objects) for (const name of names) setMember(run, item, name, value);
      return;
    }
    case 'assign':
      bind(run, target.target, union(value, evaluate(run, target.value)), outer);
      return;
    case 'list':
      unpack(run, target, value, outer);
      return;
    case 'record':
      unpackFields(run, target, value, outer);
      return;
    default:
      if (target.kind === 'call') setSlice(run, target, value);
      spill(run, union(value, evaluate(run, target)));
  }
}

/**
 * `list[from:to] = value`, after which any item may be at any index. For the program's own arguments, the order is kept
 * as well.
 */
function setSlice(run: Run, slice: NodeOf<'call'>, value: Value): void {
  const { heap, start } = run;
  const [lists = [], from = []] = slice.args.map((argument) => evaluate(run, argument));
  if (heap.strings(start, start.argv).some((own) => lists.includes(own))) {
    const kept = start.argv.slice(0, Number(textsOf(run, from)[0])).map((text) => texts(text));
    for (const given of value.filter(isCollection)) {
      const items = [...given.fields.values()].map((cell) => heap.read(cell));
      heap.add(run.replacedArguments, heap.tuple(slice, [...kept, ...items]));
    }
  }
  for (const list of lists.filter(isCollection)) heap.add(list.rest, elementsOf(run, value));
  spill(run, lists);
}

function unpack(run: Run, { items: targets }: NodeOf<'list'>, value: Value, outer: boolean): void {
  const firstSpread = targets.findIndex(({ kind }) => kind === 'spread');
  targets.forEach((target, index) => {
    const isPlaced = firstSpread < 0 || index < firstSpread;
    const partOf = (item: Item): Value => {
      const items = isPlaced ? run.heap.itemsOf(item) : undefined;
      return items ? (items[index] ?? NULL) : elementsOf(run, [item]);
    };
    const part = union(...value.map(partOf));
    if (target.kind === 'spread') bind(run, target.value, run.heap.list(target, part), outer);
    else bind(run, target, part, outer);
  });
}

function unpackFields(run: Run, { fields }: NodeOf<'record'>, value: Value, outer: boolean): void {
  for (const { key, value: target } of fields) {
    const names = key ? textsOf(run, evaluate(run, key)) : [];
    const parts = names.map((name) => membersOf(run, value, name));
    bind(run, target, key ? union(...parts) : value, outer);
  }
}

function loop(run: Run, node: NodeOf<'loop'>): Value {
  const { over, body } = node;
  const elements = over ? elementsOf(run, evaluate(run, over.source)) : [];
  const once = (): Value => {
    if (over) bind(run, over.target, elements, over.outer);
    return evaluate(run, body);
  };
  return run.heap.list(node, run.branch(once, { repeats: true }));
}

function call(run: Run, node: NodeOf<'call'>): Value {
  const { callee } = node;
  const subject = evaluate(run, callee.kind === 'member' ? callee.object : callee);
  const listed = sequence(run, node.args);
  const { named, more } = fieldsOf(run, node.named ?? []);
  const args = {
    positional: listed.positional,
    named,
    more: listed.more || more ? union(listed.more ?? [], more ?? []) : undefined,
  };
  if (callee.kind !== 'member' || subject.length === 0) return run.invoke(subject, args, node);
  return union(...subject.map((item) => invokeMethod(run, item, callee.name, args, node)));
}

/** The items of a list or the arguments of a call, as far as their positions are known. */
function sequence(run: Run, nodes: readonly Node[]): Pick<Arguments, 'positional' | 'more'> {
  const positional: Value[] = [];
  let more: Value | undefined;
  for (const node of nodes) {
    const value = evaluate(run, node.kind === 'spread' ? node.value : node);
    const [only, ...others] = value;
    const spread = only && others.length === 0 && node.kind === 'spread' ? run.heap.itemsOf(only) : undefined;
    const items = node.kind === 'spread' ? spread : [value];
    if (items && !more) positional.push(...items);
    else more = union(more ?? [], ...(items ?? [elementsOf(run, value)]));
  }
  return { positional, more };
}

function fieldsOf(run: Run, fields: readonly Field[]): Pick<Arguments, 'named' | 'more'> {
  const named = new Map<string, Value>();
  const more: Value[] = [];
  const put = (name: string, value: Value): void => {
    if (isLiteral(name)) named.set(name, union(named.get(name) ?? [], value));
    else {
      more.push(value, texts(derivedFrom(name)));
      spill(run, texts(name));
    }
  };
  const spread = (item: Item): void => {
    if (isCollection(item)) {
      more.push(run.heap.read(item.rest));
      for (const [name, cell] of item.fields) put(name, run.heap.read(cell));
    } else if (!isNull(item)) more.push(texts(flatten(run, [item])));
  };
  for (const field of fields) {
    const names = field.key && textsOf(run, evaluate(run, field.key));
    const value = evaluate(run, field.value);
    if (names) for (const name of names) put(name, value);
    else value.forEach(spread);
  }
  return { named, more: more.some((value) => value.length > 0) ? union(...more) : undefined };
}

function define(run: Run, node: NodeOf<'function'>): Closure {
  const { scope } = run;
  const closure = run.heap.at(node, '', (id): Closure => {
    return { kind: 'function', id, node, scope: new LexicalScope(scope.module, scope) };
  });
  if (!run.functions.has(closure)) run.functions.set(closure, new Map());
  return closure;
}

function defineClass(run: Run, node: NodeOf<'class'>): Collection {
  const { heap } = run;
  const scope = heap.at(node, 'scope', () => new LexicalScope(run.scope.module, run.scope, true));
  const made = heap.at(node, '', (id): Collection => ({ kind: 'class', id, fields: new Map(), rest: new Cell() }));
  const bases = union(...node.bases.map((base) => evaluate(run, base)));
  // A class and its bases share their instances, so either may set what the other reads.
  for (const base of bases.filter(isCollection)) heap.add(base.rest, DATA);
  if (bases.length > 0) heap.add(made.rest, texts(flatten(run, bases, { escapes: true })));
  run.set(scope.variable('this'), [made]);
  run.branch(() => evaluate(run, node.body), { scope });
  for (const [name, variable] of scope.variables) {
    if (name !== 'this' && variable.items.size > 0) heap.add(heap.field(made, name), heap.read(variable));
  }
  if (!run.isProjectCode) flatten(run, [made]);
  return made;
}
