import { isRiskyName } from '../../core/policy/risky-words/tasks.ts';
import { derivedFrom, isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import { noteOpaqueArguments } from '../programs/opaque.ts';
import { mayAimElsewhere, mayBeCommand, mayDeleteWork } from '../scripts/project-code.ts';
import { flatten, memberOf, partsOf, textsOf } from './access.ts';
import { maySelect } from './arguments.ts';
import { LibraryCall } from './call.ts';
import { INTRINSIC, type Run } from './language.ts';
import { boundNames, type Parameter } from './tree.ts';
import {
  type Api,
  type Arguments,
  allOf,
  api,
  Cell,
  type Closure,
  type Collection,
  type Item,
  isCollection,
  isNull,
  NULL,
  signatureOf,
  texts,
  union,
  type Value,
} from './values.ts';

/** Past this many different calls of one function in a pass, their arguments are no longer told apart. */
const MAX_CALLS = 64;
const PROJECT_CALLS = 16;

/** Reports what calling a value does, and returns the result. */
export function invoke(run: Run, callee: Value, args: Arguments, site: object): Value {
  if (callee.length === 0) run.unknown('a call of something that cannot be told');
  return union(
    ...callee.map((item) => {
      if (item.kind === 'function') return invokeClosure(run, item, args);
      if (item.kind === 'api') return invokeApi(run, item, args, site);
      if (item.kind === 'class') return construct(run, item, args, site);
      return isNull(item) && callee.length > 1 ? [] : opaque(run, 'a function that is computed', args, [item]);
    }),
  );
}

export function invokeMethod(run: Run, item: Item, name: string, args: Arguments, site: object): Value {
  const { functions, methods, assumed } = run.language;
  if (run.isProjectCode && declaresOtherCommand(run, item, name, args)) return api(INTRINSIC.unselected);
  const isInstance = item.kind === 'api' && item.name.endsWith('()') && !functions.get(`${item.name}.${name}`);
  const isOwn = isCollection(item) ? item.fields.has(name) : item.kind === 'api' && !isInstance;
  if (isOwn || (item.kind === 'text' && assumed?.(name))) return invoke(run, memberOf(run, item, name), args, site);
  const method = methods.get(name);
  if (!method) return opaque(run, `the method ${name}`, args, [item]);
  // A member that was set under a computed key may have replaced the method.
  const computedMembers = item.kind === 'list' || !isCollection(item) ? [] : run.heap.read(item.rest);
  flatten(
    run,
    computedMembers.filter(({ kind }) => kind === 'api' || kind === 'function'),
  );
  return method(new LibraryCall(run, name, { ...args, positional: [[item], ...args.positional] }, site));
}

/** Whether a method call sets up a subcommand that the arguments do not name, as `program.command('x').action(f)` may. */
function declaresOtherCommand(
  run: Run,
  item: Item,
  method: string,
  { positional: [first = []], named }: Arguments,
): boolean {
  if (method !== 'command' && method !== 'add_parser')
    return item.kind === 'api' && item.name === INTRINSIC.unselected && method !== 'alias';
  const names = partsOf(run, union(first, named.get('aliases') ?? []));
  return !isCollection(item) && names.length > 0 && !maySelect(run, names);
}

/**
 * A call into a project module that is not analysed. The module is trusted, but arguments from code that the agent
 * wrote are not.
 */
function invokeUnread(run: Run, { subject: member = '' }: Api, args: Arguments): Value {
  noteArguments(run, args);
  const hole = flatten(run, allOf(args), { escapes: true });
  if (run.isProjectCode) return api(INTRINSIC.project);
  const isSuspicious = (text: string): boolean => mayAimElsewhere(run.command, text) || mayBeCommand(text);
  const given = partsOf(run, allOf(args));
  if (hole !== UNKNOWN) run.unknown('handing a secret or a download to code that is not read');
  else if (
    run.unread.size > 0 &&
    (isRiskyName(member) || given.some(isSuspicious) || mayDeleteWork(run.command, member, given))
  )
    run.unknown(describeCall(run, `the project's function ${member}`, args));
  return api(INTRINSIC.project);
}

function invokeApi(run: Run, item: Api, args: Arguments, site: object): Value {
  if (item.name === INTRINSIC.project) return invokeUnread(run, item, args);
  if (item.name === INTRINSIC.unselected) return opaque(run, 'a parser of arguments', args, []);
  const behaviour = run.language.functions.get(item.name);
  if (!behaviour) return opaque(run, item.name, args, texts(item.subject ?? ''));
  const object: Value[] = item.subject === undefined ? [] : [texts(item.subject)];
  return behaviour(new LibraryCall(run, item.name, { ...args, positional: [...object, ...args.positional] }, site));
}

/** A call that is not understood. As with an unknown program, its result is not taken for a secret. */
function opaque(run: Run, what: string, args: Arguments, object: Value): Value {
  run.unknown(describeCall(run, what, args));
  noteArguments(run, args);
  const hole = flatten(run, union(allOf(args), object.filter(isPlain)), { escapes: true });
  return texts(derivedFrom(hole.replace(SECRET, '')));
}

function noteArguments(run: Run, args: Arguments): void {
  if (run.isProjectCode) return;
  for (const text of textsOf(run, allOf(args)))
    run.heap.at(run, `handed over ${text}`, () => noteOpaqueArguments(run.command, [text]));
}

/**
 * Describes a call. When a script's old and new text are compared, the arguments are included so that different calls
 * stay distinct.
 */
function describeCall(run: Run, what: string, args: Arguments): string {
  if (!run.isCompared) return what;
  return `${what}(${partsOf(run, allOf(args).filter(isData)).join(', ')})`;
}

function isData({ kind }: Item): boolean {
  return kind === 'text' || kind === 'constant';
}

function isPlain({ kind }: Item): boolean {
  return kind !== 'api';
}

function construct(run: Run, made: Collection, args: Arguments, site: object): Value {
  const initialiser = made.fields.get('__init__') ?? made.fields.get('<constructor>');
  if (initialiser) invoke(run, run.heap.read(initialiser), args, site);
  else run.heap.add(made.rest, allOf(args));
  const call = made.fields.get('__call__');
  return union([made], call ? invoke(run, run.heap.read(call), args, site) : []);
}

function invokeClosure(run: Run, closure: Closure, args: Arguments): Value {
  const { heap } = run;
  const { node, scope } = closure;
  const crossesOver = scope.module.command.frame.definiteOnly && !run.isProjectCode;
  // Project code may use unknown values freely, so the agent's code must not be able to hide an action by passing it
  // one.
  if (crossesOver && !partsOf(run, allOf(args)).every(isResolved))
    run.unknown(`a computed argument for ${scope.module.path}`);
  const results = run.functions.get(closure) ?? new Map<string, Value>();
  run.functions.set(closure, results);
  const signature = `${[...args.named.keys()]} ${signatureOf([...args.positional, ...args.named.values(), args.more ?? []])}`;
  const known = results.get(signature);
  if (known) return known;
  const everReturned = heap.at(closure, 'results', () => new Cell());
  const bindAll = (): void => {
    node.parameters.forEach((parameter, index) => {
      run.bind(parameter.target, argumentFor(run, parameter, index, args));
    });
  };
  if (
    run.running.has(closure) ||
    results.size >= (scope.module.command.frame.definiteOnly ? PROJECT_CALLS : MAX_CALLS)
  ) {
    // The body is not entered again. It sees these arguments in the next pass.
    for (const name of boundNames(node.parameters)) run.share(scope.variable(name), []);
    run.branch(bindAll, { scope });
    return heap.read(everReturned);
  }
  const outer = run.returned;
  run.returned = [];
  run.running.add(closure);
  const body = (): Value => {
    bindAll();
    return run.evaluate(node.body);
  };
  run.branch(body, { repeats: true, scope });
  const result = run.returned.length > 0 ? union(...run.returned) : NULL;
  run.running.delete(closure);
  run.returned = outer;
  heap.add(everReturned, result);
  results.set(signature, result);
  return result;
}

function argumentFor(run: Run, parameter: Parameter, index: number, { positional, named, more }: Arguments): Value {
  const { target, fallback, gathers } = parameter;
  if (gathers === 'named') return [run.heap.collection(parameter, 'record', named, more)];
  if (gathers) {
    const fields = new Map(positional.slice(index).map((item, position) => [`${position}`, item]));
    return [run.heap.collection(parameter, 'list', fields, more)];
  }
  const given = (target.kind === 'name' ? named.get(target.name) : undefined) ?? positional[index];
  if (given && !(fallback && given.some(isNull))) return given;
  return union(given ?? more ?? (fallback ? [] : NULL), fallback ? run.evaluate(fallback) : []);
}
