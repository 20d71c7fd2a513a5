import { derivedFrom, isLiteral, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import { print } from '../files/actions.ts';
import { environmentValue, noteSetting } from '../shells/environment.ts';
import { INTRINSIC, type Run } from './language.ts';
import {
  type Api,
  api,
  type Closure,
  type Collection,
  DATA,
  type Item,
  isCollection,
  isNull,
  keyOf,
  NULL,
  positional,
  texts,
  union,
  type Value,
} from './values.ts';

/** Reading and changing the members, elements and text of values. */

interface Flattening {
  /** The value goes to code that may keep or change it. */
  readonly escapes?: boolean;
  /** What the functions in it may be called with. */
  readonly given?: Value;
}

/**
 * Stops tracking a value's structure, and returns a hole that says whether it holds a secret or a download. Every
 * function in it is assumed to be called.
 */
export function flatten(run: Run, value: Value, { escapes = false, given = DATA }: Flattening = {}): string {
  const found: string[] = [];
  const items = new Set(value);
  for (const item of items) {
    run.spend(1);
    if (isCollection(item)) {
      for (const inner of run.heap.contents(item)) items.add(inner);
      if (escapes && item.kind !== 'class') run.heap.add(item.rest, DATA);
    } else if (item.kind === 'function' || (item.kind === 'api' && !isInstance(item))) {
      found.push(flattenResult(run, item, given));
    } else {
      found.push(item.kind === 'api' ? flattenInstance(run, item, escapes) : item.text);
    }
  }
  return derivedFrom(found.join(''));
}

function flattenInstance(run: Run, instance: Api, escapes: boolean): string {
  // Whatever is handed an open file may write to it.
  if (escapes && instance.subject) run.emptied.fill(instance.subject);
  return textOfInstance(instance);
}

function flattenResult(run: Run, callee: Api | Closure, given: Value): string {
  const site = run.heap.at(run, `flatten ${keyOf(callee)}`, () => ({ isUnderWay: false }));
  if (site.isUnderWay) return UNKNOWN;
  site.isUnderWay = true;
  const hole = flatten(run, run.invoke([callee], { ...positional(), more: given }, site), { escapes: true });
  site.isUnderWay = false;
  return hole;
}

function isInstance({ name }: Api): boolean {
  return (
    name.endsWith('()') || name === INTRINSIC.environment || name === INTRINSIC.project || name === INTRINSIC.unselected
  );
}

function textOfInstance({ name, subject }: Api): string {
  if (name === INTRINSIC.project) return UNKNOWN;
  return name === INTRINSIC.environment ? SECRET : (subject ?? UNKNOWN);
}

/** The strings that a value may turn into. */
export function textsOf(run: Run, value: Value): string[] {
  const all = (run.isProjectCode ? withoutPlaceholders(value) : value).map((item) => {
    if ('text' in item) return item.text;
    return item.kind === 'api' && /(?:Path|URL|Request)\(\)$/.test(item.name)
      ? textOfInstance(item)
      : flatten(run, [item]);
  });
  return [...new Set(all)];
}

/**
 * Drops `null` and `''` if there are other values: a variable often starts out empty, and is used only once it has its
 * real value.
 */
function withoutPlaceholders(value: Value): Value {
  const real = value.filter((item) => !isNull(item) && !(item.kind === 'text' && item.text === ''));
  return real.length > 0 ? real : value;
}

/** All the strings inside a value. Unlike the hole from `flatten`, they show which parts are literal. */
export function partsOf(run: Run, value: Value): string[] {
  const items = new Set(value);
  for (const item of items) for (const inner of isCollection(item) ? run.heap.contents(item) : []) items.add(inner);
  return [...items].flatMap((item) => (isCollection(item) ? [] : ['text' in item ? item.text : flatten(run, [item])]));
}

/** What a loop over the value gives. */
export function elementsOf(run: Run, value: Value): Value {
  return union(
    ...value.map((item) => {
      if (item.kind === 'list') return run.heap.contents(item);
      if (item.kind === 'record') return keysOf(run, item);
      const isEnvironment = item.kind === 'api' && item.name === INTRINSIC.environment;
      return isEnvironment ? DATA : texts(flatten(run, [item]));
    }),
  );
}

export function keysOf(run: Run, { fields, rest }: Collection): Value {
  const others = run.heap.read(rest);
  return texts(...fields.keys(), ...(others.length > 0 ? [UNKNOWN] : []));
}

/** `object.name`, or with `isKey` `object[name]`, in which the name may hold holes. */
export function memberOf(run: Run, item: Item, name: string, isKey = false): Value {
  if (run.language.reflective.test(name)) return run.unknown(`the member ${name}`);
  noteQuoted(run, [name]);
  if (isCollection(item)) return fieldOf(run, item, name, isKey);
  if (item.kind === 'api') return apiMember(run, item, name, isKey);
  if (item.kind === 'function') return texts(flatten(run, [item]));
  if (name === 'length' && !isKey) return DATA;
  const assumed = isKey ? undefined : run.language.assumed?.(name);
  return assumed ? api(assumed, derivedFrom(item.text)) : texts(derivedFrom(item.text));
}

export function membersOf(run: Run, value: Value, name: string): Value {
  return union(...value.map((item) => memberOf(run, item, name)));
}

function fieldOf(run: Run, item: Collection, name: string, isKey: boolean): Value {
  const { heap } = run;
  const rest = heap.read(item.rest);
  const field = item.fields.get(name);
  const isPosition = item.kind === 'list' && (isKey || /^\d+$/.test(name));
  if (run.isProjectCode && isPosition && !field && rest.length === 0 && /^\d+$/.test(name)) return NULL;
  if (!isLiteral(name) || (isPosition && (!field || rest.length > 0))) {
    const contents = heap.contents(item);
    return contents.length > 0 ? contents : NULL;
  }
  if (field) return union(heap.read(field), rest);
  // A method that is detached from its object, as in `const add = list.push`, can later change the object unnoticed.
  if (!isKey && run.language.methods.get(name)) return texts(flatten(run, [item], { escapes: true }));
  if (name === 'default') return [item];
  return item.kind === 'record' ? union(rest, NULL) : union(rest, DATA);
}

function apiMember(run: Run, item: Api, name: string, isKey: boolean): Value {
  const { functions, properties } = run.language;
  if (item.name === INTRINSIC.unselected || name === 'default') return [item];
  if (item.name === INTRINSIC.project) return api(item.name, name);
  const qualified = `${item.name}.${name}`;
  if (item.name === INTRINSIC.environment && (isKey || !functions.get(qualified))) return variableOf(run, name);
  if (/^[\w$]+$/.test(name)) return resolveApi(run, qualified, item.subject);
  return properties.get(`${item.name}.*`)?.(run, item.subject) ?? run.unknown(`a computed member of ${item.name}`);
}

export function resolveApi(run: Run, name: string, subject?: string): Value {
  return run.language.properties.get(name)?.(run, subject) ?? api(name, subject);
}

/** The value of an environment variable. One whose name is computed may be any. */
export function variableOf(run: Run, name: string): Value {
  if (!isLiteral(name)) return run.isProjectCode ? DATA : texts(SECRET);
  const set = run.environment.get(name);
  if (set !== undefined && run.isProjectCode) return texts(set);
  return texts(environmentValue(run.command, name), ...(set === undefined ? [] : [set]));
}

export function setVariable(run: Run, name: string, value: Value): void {
  if (!isLiteral(name)) run.unknown('setting an environment variable whose name is computed');
  for (const text of textsOf(run, value)) {
    run.heap.at(run.environment, `${name}=${text}`, () => {
      noteSetting(run.command, name, text);
      const earlier = run.environment.get(name);
      run.environment.set(name, earlier === undefined ? text : derivedFrom(earlier, text));
      run.heap.isSettled = false;
    });
  }
}

export function setMember(run: Run, item: Item, name: string, value: Value): void {
  if (run.language.reflective.test(name)) run.unknown(`setting the member ${name}`);
  if (isCollection(item)) {
    const isField = item.kind === 'list' ? item.fields.has(name) : isLiteral(name);
    run.heap.add(isField ? run.heap.field(item, name) : item.rest, value);
    spill(run, texts(name));
  } else if (item.kind === 'api' && item.name === INTRINSIC.environment) {
    setVariable(run, name, value);
  } else {
    const isHarmless = item.kind === 'api' ? name === 'exitCode' : !/^(?:then|toString|valueOf|toJSON)$/.test(name);
    if (!isHarmless) run.unknown(`setting ${item.kind === 'api' ? item.name : 'the member '}.${name}`);
    if (item.kind === 'api' && name === 'argv') run.heap.add(run.replacedArguments, value);
    spill(run, value);
  }
}

/**
 * Reports a secret among texts that an error message would print. Project code is trusted not to leak secrets this way.
 */
export function noteQuoted(run: Run, quoted: readonly string[]): void {
  const { command } = run;
  if (!command.frame.definiteOnly && quoted.some((text) => text.includes(SECRET)))
    run.heap.at(run, 'quoted secret', () => print(command, SECRET));
}

/** Stores a value somewhere that is not tracked. See `Run.spilled`. */
export function spill(run: Run, value: Value): void {
  const hole = flatten(run, value, { escapes: true });
  if (hole !== UNKNOWN) run.heap.add(run.spilled, texts(hole));
}
