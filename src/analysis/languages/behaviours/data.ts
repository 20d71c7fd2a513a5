import { derivedFrom, isLiteral, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { print } from '../../files/actions.ts';
import { elementsOf, flatten, keysOf, memberOf, noteQuoted, spill, textsOf } from '../access.ts';
import { maySelect } from '../arguments.ts';
import { membership } from '../conditions.ts';
import { type Behaviour, type Call, INTRINSIC } from '../language.ts';
import { allOf, combinations, DATA, isCollection, NULL, texts, union, type Value } from '../values.ts';

/** Behaviours that touch nothing outside the process. */

/** Returns data computed from the arguments. The function may also store or change them. */
export const compute: Behaviour = (call) => texts(call.derived({ escapes: true }));

/** Computes a new value from its arguments, and leaves them alone. */
export const derive: Behaviour = (call) => texts(call.derived());

/** Gives a number, a date or a truth value. */
export const measure: Behaviour = (call) => {
  // A function among the arguments still runs.
  flatten(
    call.run,
    allOf(call.args).filter(({ kind }) => kind === 'function'),
  );
  return texts(TOKEN);
};

/** `list.includes(value)`. */
export const includes: Behaviour = (call) => {
  const [list = DATA, value = DATA] = call.args.positional;
  return call.run.isProjectCode ? membership(call.run, value, list) : measure(call);
};

/** Converts to a number, which is still a secret if the argument was one. */
export const toNumber: Behaviour = (call) => texts(call.derived().includes(SECRET) ? SECRET : TOKEN);

/** Wraps the behaviour of a function whose error messages quote its arguments, from position `from` on. */
export function quoting(behaviour: Behaviour, from = 0): Behaviour {
  return (call) => {
    noteQuoted(call.run, [call.derived({ from })]);
    return behaviour(call);
  };
}

/** Returns a hash, which does not reveal its arguments. */
export const digest: Behaviour = (call) => {
  call.derived();
  return DATA;
};

/** The same, where the first argument names the algorithm. */
export const namedDigest: Behaviour = (call) => {
  noteQuoted(call.run, call.texts(0, 'name'));
  return digest(call);
};

export const same: Behaviour = (call) => call.argument(0) ?? NULL;

/** The first argument as text, unless an encoding is given that could change it. */
export const asText: Behaviour = (call) => {
  const isSame =
    !call.argument(1, 'encoding') || call.texts(1, 'encoding').every((name) => /^(?:utf-?8|ascii)$/i.test(name));
  return isSame ? texts(...call.texts(0, 'object')) : quoting(derive, 1)(call);
};

export const trim: Behaviour = (call) =>
  call.args.positional.length > 1 ? derive(call) : texts(...call.texts(0).map((text) => text.trim()));

export const notFollowed: Behaviour = (call) => union(call.run.unknown(call.name), compute(call));

/**
 * For a function that stores some arguments inside another. A secret cannot be tracked there, so it is reported as not
 * followed.
 */
export const keep: Behaviour = (call) => (call.derived().includes(SECRET) ? notFollowed(call) : compute(call));

export const show: Behaviour = (call) => {
  call.run.printed.add(call.outgoing(call.derived()));
  return NULL;
};

/** Standard error reaches the agent wherever the output goes. */
export const warn: Behaviour = (call) => {
  const shown = call.outgoing(call.derived());
  call.run.heap.at(call.site, shown, () => print(call.run.command, shown));
  return NULL;
};

/** An error prints its arguments if it is raised. That is not definite harm, so it is ignored in project code. */
export const fail: Behaviour = (call) => (call.run.isProjectCode ? derive(call) : warn(call));

export const input: Behaviour = (call) => call.callBack(texts(derivedFrom(call.run.command.stdin)));

/** Gives the settings that a parser of options finds among the script's arguments. */
export const parseArguments: Behaviour = (call) => texts(derivedFrom(call.derived(), ...call.run.start.argv));

export function elements(call: Call, index = 0): Value {
  return elementsOf(call.run, call.argument(index, 'iterable') ?? []);
}

function callEach(call: Call, callee: Value, given: Value): Value {
  // JavaScript also passes the index and the list itself, through which the callback can change the list.
  return call.invoke(callee, given, texts(TOKEN), call.argument(0) ?? []);
}

/** Some of the same elements, in any order. Functions among the other arguments are given each element. */
export const reorder: Behaviour = (call) => {
  const items = elements(call);
  const others = allOf(call.args, 1);
  flatten(call.run, others, { given: items });
  const strings = (call.argument(0) ?? []).filter(({ kind }) => kind === 'text');
  return strings.length === call.argument(0)?.length ? items : call.run.heap.list(call.site, items);
};

/** A list method that changes the order or the length. */
export const rearrange: Behaviour = (call) => {
  for (const list of (call.argument(0) ?? []).filter(({ kind }) => kind === 'list').filter(isCollection))
    call.run.heap.add(list.rest, call.run.heap.contents(list));
  return reorder(call);
};

/** Takes out one element, or gives the default. */
export const take: Behaviour = (call) => {
  rearrange(call);
  return union(contentsOf(call), call.argument(2) ?? []);
};

export const pick: Behaviour = (call) => {
  reorder(call);
  return union(elements(call), call.argument(1)?.filter(({ kind }) => kind !== 'function') ?? []);
};

/** `list.map(f)`. */
export const mapEach: Behaviour = (call) =>
  call.run.heap.list(call.site, callEach(call, call.argument(1) ?? [], elements(call)));

/** `list.filter(f)`. */
export const filterEach: Behaviour = (call) => {
  callEach(call, call.argument(1) ?? [], elements(call));
  return call.run.heap.list(call.site, elements(call));
};

function store(call: Call, value: Value): Value {
  for (const item of call.argument(0) ?? []) {
    if (isCollection(item)) call.run.heap.add(item.rest, value);
    else if (item.kind === 'api') call.run.unknown(`changing ${item.name}`);
    else spill(call.run, value);
  }
  return call.name === 'setdefault' ? union(contentsOf(call), value) : same(call);
}

/** Adds its arguments to a collection. */
export const insert: Behaviour = (call) => store(call, allOf(call.args, 1));

/** Adds what other collections hold to a collection. */
export const merge: Behaviour = (call) => {
  const others = call.args.positional.slice(1).map((_, index) => contentsOf(call, index + 1));
  return store(call, union(...others, ...call.args.named.values(), call.args.more ?? []));
};

function contentsOf(call: Call, index = 0): Value {
  const { run } = call;
  const held = (call.argument(index) ?? []).map((item) =>
    isCollection(item) ? run.heap.contents(item) : texts(flatten(run, [item])),
  );
  return union(...held);
}

/** `record.get(key, fallback)`. */
export const lookUp: Behaviour = (call) => {
  const found = (call.argument(0) ?? []).flatMap((item) =>
    call.texts(1).map((key) => memberOf(call.run, item, key, true)),
  );
  return union(...found, call.argument(2) ?? []);
};

function keysIn(call: Call): Value {
  const named = (call.argument(0) ?? []).map((item) => {
    if (item.kind === 'record') return keysOf(call.run, item);
    return item.kind === 'list' ? DATA : elementsOf(call.run, [item]);
  });
  return union(...named);
}

export const keys: Behaviour = (call) => call.run.heap.list(call.site, keysIn(call));

export const values: Behaviour = (call) => call.run.heap.list(call.site, contentsOf(call));

export function rows(call: Call, columns: readonly Value[]): Value {
  return call.run.heap.list(call.site, call.run.heap.tuple(call.site, columns));
}

export const entries: Behaviour = (call) => rows(call, [keysIn(call), contentsOf(call)]);

/** Joins the elements of one argument with the text of another. */
export function join(list: number, separator: number): Behaviour {
  return (call) => {
    const joined = (call.argument(list) ?? []).flatMap((item) => {
      const items = call.run.heap.itemsOf(item);
      if (!items || !call.argument(separator)) return [call.derived()];
      const lists = [call.texts(separator), ...items.map((each) => textsOf(call.run, each))];
      return combinations(lists).map(([between, ...parts]) => parts.join(between));
    });
    return texts(...joined);
  };
}

export const split: Behaviour = (call) => {
  const { positional, named } = call.args;
  const separators = positional.length === 1 ? [''] : call.texts(1);
  const parts = combinations([call.texts(0), separators]).map(([text = '', separator = UNKNOWN]) => {
    const isPlain = isLiteral(text + separator) && !/[*?[]/.test(text) && positional.length <= 2 && named.size === 0;
    if (!isPlain || (separator === '' && positional.length > 1)) return texts(derivedFrom(text));
    const words = separator === '' ? text.trim().split(/\s+/) : text.split(separator);
    return call.run.heap.strings(call.site, words);
  });
  return union(...parts);
};

export const slice: Behaviour = (call) => {
  const [list, ...others] = call.argument(0) ?? [];
  const items = list && others.length === 0 ? call.run.heap.itemsOf(list) : undefined;
  const bounds = call.args.positional.slice(1).map((bound) => textsOf(call.run, bound).join('|'));
  if (!items || bounds.length > 2 || !bounds.every((bound) => /^(?:\d+|null)$/.test(bound))) return reorder(call);
  const [start, end] = bounds.map((bound) => (bound === 'null' ? undefined : Number(bound)));
  return call.run.heap.tuple(call.site, items.slice(start, end));
};

/** Narrows a name from a folder listing, or a list of them, to a known suffix: `*` becomes `*.md`. */
const withEnding: Behaviour = (call) => {
  const [ending = ''] = call.texts(1);
  const narrowed = (value: Value): Value =>
    value.flatMap((item) => (item.kind === 'text' && item.text.endsWith('*') ? texts(item.text + ending) : [item]));
  return narrowed(call.argument(0) ?? []).flatMap((item) =>
    item.kind === 'list' ? call.run.heap.list(call.site, narrowed(call.run.heap.contents(item))) : [item],
  );
};

export const INTRINSICS: Readonly<Record<string, Behaviour>> = {
  [INTRINSIC.fail]: fail,
  [INTRINSIC.selected]: (call) => (maySelect(call.run, call.texts(0)) ? DATA : NULL),
  [INTRINSIC.derive]: derive,
  [INTRINSIC.slice]: slice,
  [INTRINSIC.ending]: withEnding,
};
