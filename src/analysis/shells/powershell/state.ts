import { nativePath } from '../../../core/paths/path.ts';
import { isResolved, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { Bindings } from '../../../core/util/bindings.ts';
import type { Command } from '../../engine/command.ts';
import { fewFolders } from '../../windows/files.ts';
import { setVariable, variableValue } from '../../windows/settings.ts';
import type { Block } from './syntax.ts';
import { derived, isNumber, joined, TRUE, textOf, type Value } from './values.ts';

/** Assigning to one of these fails, and the script goes on with the old value. */
const READ_ONLY =
  /^(?:home|pid|true|false|null|host|pshome|error|shellid|psculture|psedition|psversiontable|is(?:windows|linux|macos))$/;
/** These change what later commands do. */
const STEERING =
  /^(?:psdefaultparametervalues|ofs|executioncontext|psmoduleautoloadingpreference|psnativecommandargumentpassing)$/;
/** PowerShell itself overwrites these. */
const VOLATILE = /^(?:_|matches|input|args|this|foreach|switch|lastexitcode|pwd|psscriptroot)$/;
const SCOPE = /^(?:global|script|local|private|using|variable):/;
/** Keys that no variable can have. */
const [LOCATION, PUSHED] = [':location', ':pushed'];

/** The variables, functions and location of a PowerShell session. All scopes are one: what an inner one sets is unknown after it. */
export class SessionState {
  private values = Bindings.empty<Value>();
  /** What a program that the session starts would see. */
  private env: Bindings<string>;
  /** For each part that may not run to its end, the values that its variables have had. */
  private readonly histories: Map<string, Value[]>[] = [];

  constructor({ cwd, frame }: Command) {
    this.env = frame.env;
    this.put(LOCATION, [cwd]);
  }

  /** The command as it would run now, in each folder that the session may be in. */
  situate(command: Command): Command[] {
    return this.folders(LOCATION).map((cwd) => command.with({ cwd, env: this.env }));
  }

  get(command: Command, typed: string): Value {
    const name = plainName(typed);
    const known = this.values.get(name);
    if (known) return SCOPE.test(typed) ? derived(known) : known;
    if (name.startsWith('env:')) return [variableValue(command, name.slice(4))];
    if (name.includes(':')) command.unknown(`the variable \${${name}}`, 'code');
    return this.automatic(command, name);
  }

  set(command: Command, typed: string, value: Value): void {
    const name = plainName(typed);
    if (READ_ONLY.test(name)) return;
    if (name.startsWith('env:')) this.store(name, [setVariable(command, name.slice(4), joined(value))]);
    else if (name.includes(':') || STEERING.test(name) || !isResolved(name))
      command.unknown(`setting $${name}`, 'code');
    else this.store(name, SCOPE.test(typed) || VOLATILE.test(name) ? derived(value, this.values.get(name)) : value);
  }

  /** Gives a variable a value for the length of a step, as a pipeline does with `$_`. */
  binding<Result>(name: string, value: Value, step: () => Result): Result {
    const before = this.values.get(name);
    this.put(name, value);
    const result = step();
    this.put(name, before ?? [UNKNOWN]);
    return result;
  }

  define(name: string, block: Block): void {
    this.store(`function:${name}`, [block]);
  }

  /** The bodies that a function may have, and a hole if it may not exist. */
  definitions(name: string): Value {
    return this.values.get(`function:${name}`) ?? [UNKNOWN];
  }

  moveTo(folders: readonly string[]): void {
    this.store(LOCATION, fewFolders(folders));
  }

  /** Only the top of the stack of locations is kept. */
  push(): void {
    this.store(PUSHED, this.folders(LOCATION));
  }

  pop(): void {
    this.moveTo(this.folders(PUSHED));
    this.store(PUSHED, [UNKNOWN]);
  }

  /** Follows a part that may not run, or may stop halfway. What it assigns is unknown afterwards. */
  maybe(part: () => Value): Value {
    const history = new Map<string, Value[]>();
    this.histories.push(history);
    const output = part();
    this.histories.pop();
    for (const [name, values] of history) {
      this.put(name, values[0] ?? [UNKNOWN]);
      this.store(name, anyOf(name, values.flat()));
    }
    return output;
  }

  /** Follows a part that may run any number of times, until another round would start from the same state. */
  repeatedly(command: Command, part: () => Value): Value {
    for (;;) {
      const before = this.values;
      command.analysis.budget.step();
      const output = this.maybe(part);
      const isSettled = this.values
        .namesUnlike([before])
        .every((name) => isSame(this.values.get(name) ?? [UNKNOWN], before.get(name) ?? [UNKNOWN]));
      if (isSettled) return output;
    }
  }

  private folders(key: string): string[] {
    return (this.values.get(key) ?? [UNKNOWN])
      .map(textOf)
      .map((folder) => (isResolved(folder) ? folder : `/${UNKNOWN}`));
  }

  private store(name: string, value: Value): void {
    const history = this.histories.at(-1);
    const values = history?.get(name) ?? [this.values.get(name) ?? [UNKNOWN]];
    values.push(value);
    history?.set(name, values);
    this.put(name, value);
  }

  private put(name: string, value: Value): void {
    this.values = this.values.with(name, value);
    if (name.startsWith('env:')) this.env = this.env.with(name.slice(4).toUpperCase(), joined(value));
  }

  private automatic(command: Command, name: string): Value {
    const { platform, home } = command.fileSystem;
    const [folder, ...others] = this.folders(LOCATION);
    const known: Readonly<Record<string, Value>> = {
      home: [nativePath(home, platform)],
      pwd: [folder === undefined || others.length > 0 ? UNKNOWN : nativePath(folder, platform)],
      profile: [`${home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`],
      null: [],
      true: [TRUE],
      false: ['False'],
      pid: [TOKEN],
      lastexitcode: [TOKEN],
    };
    return (Object.hasOwn(known, name) && known[name]) || [UNKNOWN];
  }
}

function plainName(typed: string): string {
  return typed.replace(SCOPE, '').replace(/^psitem$/, '_');
}

function anyOf(name: string, items: Value): Value {
  if (name === LOCATION)
    return fewFolders(items.map(textOf).some((folder) => !isResolved(folder)) ? [`/${UNKNOWN}`] : items.map(textOf));
  if (items.every(isNumber)) return [TOKEN];
  return derived(items);
}

function isSame(a: Value, b: Value): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
