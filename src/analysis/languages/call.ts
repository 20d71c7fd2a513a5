import { derivedFrom, isResolved, UNKNOWN } from '../../core/text/holes.ts';
import { flatten, memberOf, textsOf } from './access.ts';
import { type Call, INTRINSIC, type Report, type Run } from './language.ts';
import { type Arguments, allOf, combinations, isNull, positional, texts, union, type Value } from './values.ts';

export class LibraryCall implements Call {
  readonly run: Run;
  readonly name: string;
  readonly args: Arguments;
  readonly site: object;

  constructor(run: Run, name: string, args: Arguments, site: object) {
    this.run = run;
    this.name = name;
    this.args = args;
    this.site = site;
  }

  argument(index: number, ...names: readonly string[]): Value | undefined {
    const { positional: listed, named, more } = this.args;
    const given = listed[index] ?? names.map((name) => named.get(name)).find((value) => value !== undefined);
    return given ?? (more && texts(flatten(this.run, more)));
  }

  texts(index: number, ...names: readonly string[]): string[] {
    return textsOf(this.run, this.argument(index, ...names) ?? texts(UNKNOWN));
  }

  option(...names: readonly string[]): Value | undefined {
    const { positional: listed, named, more } = this.args;
    const records = listed.flatMap((value, index) => value.filter(({ kind }) => index > 0 && kind === 'record'));
    const found = names.flatMap((name) => [
      named.get(name) ?? [],
      ...records.map((record) => memberOf(this.run, record, name, true)),
    ]);
    const value = union(...found, more ? texts(UNKNOWN) : []).filter((item) => !isNull(item));
    return value.length > 0 ? value : undefined;
  }

  mayBe(...names: readonly string[]): boolean {
    return this.option(...names)?.some((item) => item.kind !== 'constant' || item.text !== 'false') ?? false;
  }

  derived({ from = 0, escapes = false, also = '' } = {}): string {
    const all = allOf(this.args, from);
    const data = all.filter(({ kind }) => kind !== 'function' && kind !== 'api');
    const instances = all.flatMap((item) =>
      item.kind === 'api' && item.name !== INTRINSIC.project ? [item.subject ?? ''] : [],
    );
    const given = texts(derivedFrom(flatten(this.run, data), ...instances, also));
    return derivedFrom(flatten(this.run, all, { escapes, given }), also);
  }

  outgoing(text: string): string {
    if (this.run.isProjectCode) return text;
    return isResolved(text) ? text : text + textsOf(this.run, this.run.heap.read(this.run.spilled)).join('');
  }

  invoke(callee: Value, ...args: readonly Value[]): Value {
    return this.run.invoke(callee, positional(...args), this.site);
  }

  callBack(result: Value): Value {
    const { functions } = this.run.language;
    const callbacks = allOf(this.args).filter(
      (item) => item.kind === 'function' || (item.kind === 'api' && functions.get(item.name)),
    );
    if (callbacks.length > 0) this.run.invoke(callbacks, { ...positional(), more: result }, this.site);
    return result;
  }

  perform(lists: readonly (readonly string[])[], effect: Report, key = ''): string[] {
    const { run, site, name } = this;
    if (lists.some((list) => list.length === 0)) run.unknown(`an argument of ${name}`);
    if (this.args.more) run.unknown(`the further arguments of ${name}`);
    return combinations([textsOf(run, run.get(run.cwd)), ...lists]).map(([cwd = UNKNOWN, ...row]) =>
      run.heap.at(site, JSON.stringify([name, key, cwd, row]), () => effect(run.command.in(cwd), ...row) ?? UNKNOWN),
    );
  }
}
