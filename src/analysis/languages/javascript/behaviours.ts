import { derivedFrom, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import { flatten, spill, textsOf } from '../access.ts';
import { derive, elements, filterEach, mapEach, reorder, same, show, warn } from '../behaviours/data.ts';
import { foldersOf, namesIn } from '../behaviours/files.ts';
import { normalised, parentOf, pathFrom } from '../behaviours/paths.ts';
import { commandLines, launch } from '../behaviours/processes.ts';
import type { Behaviour } from '../language.ts';
import { resolvePath } from '../operators.ts';
import { allOf, api, DATA, isCollection, isNull, NULL, texts, union } from '../values.ts';

/** Behaviours that only JavaScript's libraries have. */

export const URL_TYPE = 'URL()';

export const joinPath = pathFrom((parts) => normalised(parts.filter((part) => part !== '').join('/')));

export const absolutePath = pathFrom((parts, command) => normalised(command.absolute(resolvePath(parts))));

export const makeUrl: Behaviour = (call) => {
  const resolved = pathFrom(([url = UNKNOWN, base]) => {
    if (base === undefined || /^[a-z]+:/i.test(url))
      return url.startsWith('file:') && url.includes('%') ? UNKNOWN : url;
    if (!base.startsWith('file:///') || /[%?#\\]|^\/\//.test(url)) return derivedFrom(url, base);
    const path = base.slice('file://'.length);
    return `file://${normalised(resolvePath([path.endsWith('/') ? path : parentOf(path), url]))}`;
  });
  return textsOf(call.run, resolved(call)).flatMap((url) => api(URL_TYPE, url));
};

export const readFolder: Behaviour = (call) => {
  const names = namesIn(call, foldersOf(call), call.mayBe('recursive') ? '**/*' : '*');
  const entries = call.mayBe('withFileTypes') ? names.flatMap((name) => api('Dirent()', name)) : texts(...names);
  return call.callBack(call.run.heap.list(call.site, entries));
};

/** `spawn(program, arguments, settings)`. */
export const spawn: Behaviour = (call) => {
  const given = call.argument(1)?.filter((item) => item.kind !== 'record' && item.kind !== 'function' && !isNull(item));
  const tails = given?.length ? commandLines(call, given) : [[]];
  if (given?.some(({ kind }) => kind !== 'list')) call.run.unknown(`the arguments of ${call.name}`);
  const programs = call.name.endsWith('fork')
    ? call.texts(0).map((script) => ['node', script])
    : call.texts(0).map((program) => [program]);
  const lines = programs.flatMap((program) => tails.map((tail) => [...program, ...tail]));
  return launch(call, { lines, shell: call.mayBe('shell'), captures: !call.option('stdio') });
};

/** Wraps a method that takes a callback, and reports a callback that is computed and so cannot be analysed. */
export function callingBack(behaviour: Behaviour): Behaviour {
  return (call) => {
    if (call.argument(1)?.some(({ kind }) => kind === 'text')) call.run.unknown('a function that is computed');
    return behaviour(call);
  };
}

export const find: Behaviour = (call) => {
  filterEach(call);
  return union(elements(call), NULL);
};

export const listFrom: Behaviour = (call) => {
  if (call.argument(1)) return mapEach(call);
  return call.run.heap.list(call.site, elements(call));
};

/** `concat` and `flat`: the elements of the arguments, and those of the lists among them. */
export const flattened: Behaviour = (call) => {
  const { heap } = call.run;
  const items = new Set(call.name === 'flatMap' ? mapEach(call) : allOf(call.args));
  for (const item of items) for (const inner of item.kind === 'list' ? heap.contents(item) : []) items.add(inner);
  if (call.argument(0)?.every(({ kind }) => kind === 'text') && call.name === 'concat') return derive(call);
  return heap.list(call.site, [...items]);
};

export const splice: Behaviour = (call) => {
  const added = union(elements(call), ...call.args.positional.slice(1), call.args.more ?? []);
  for (const item of call.argument(0) ?? []) {
    if (isCollection(item)) call.run.heap.add(item.rest, added);
    else spill(call.run, added);
  }
  return reorder(call);
};

/** A promise is represented by the value that it resolves to. */
export const whenSettled: Behaviour = (call) => {
  const [value = NULL, ...handlers] = call.args.positional;
  const results = handlers.map((handler, index) =>
    call.invoke(handler, call.name === 'then' && index === 0 ? value : DATA),
  );
  return call.name === 'then' ? union(...results) : union(same(call), ...results);
};

export const promise: Behaviour = (call) => {
  call.invoke(call.argument(0) ?? DATA, api('<resolve>'), api('<resolve>'));
  return texts(call.outgoing(UNKNOWN));
};

export const resolve: Behaviour = (call) => {
  spill(call.run, allOf(call.args));
  return NULL;
};

export const later: Behaviour = (call) => {
  call.invoke(call.argument(0) ?? DATA, ...call.args.positional.slice(call.name.startsWith('set') ? 2 : 1));
  return DATA;
};

/** `stream.on(event, listener)`. The listener is called with the stream's content. */
export const listen: Behaviour = (call) => {
  call.invoke(call.argument(2) ?? DATA, texts(flatten(call.run, call.argument(0) ?? [])));
  return same(call);
};

export const lines: Behaviour = (call) => {
  const [settings] = call.argument(0) ?? [];
  const input = settings?.kind === 'record' ? settings.fields.get('input') : undefined;
  return input ? call.run.heap.read(input) : call.run.unknown(call.name);
};

/** `fs.writeSync(descriptor, text)`. */
export const writeDescriptor: Behaviour = (call) =>
  union(
    ...(call.argument(0) ?? DATA).map((item) => {
      if (item.kind === 'constant') return item.text === '1' ? show(call) : warn(call);
      const isFile = item.kind === 'api' && item.subject !== undefined && isResolved(item.subject);
      return isFile
        ? call.invoke(api(`${item.name}.write`, item.subject), call.argument(1) ?? DATA)
        : call.run.unknown(call.name);
    }),
  );
