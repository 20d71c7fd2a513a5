import { isResolved } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import type { SessionState } from './state.ts';
import { derived, joined, TRUE, textOf, type Value } from './values.ts';

/** What is known of a cmdlet. Lists are separated by spaces, and `Path|LP` is a parameter with another name. */
export interface Cmdlet {
  /** The name and its aliases. */
  readonly names: string;
  /** The parameters that arguments without a name go to, in order. */
  readonly positional?: string;
  readonly named?: string;
  readonly switches?: string;
  /** States that no unlisted parameter changes what is reported. */
  readonly otherParameters?: 'harmless';
  /** It exists to run script blocks, as `ForEach-Object` does. Other cmdlets take a block for the value that it computes. */
  readonly runsBlocks?: true;
  /** It changes the location, so it is followed once and not in each folder that the session may be in. */
  readonly moves?: true;
  /** Reports the effects and returns the output. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a cmdlet without output needs no return statement.
  readonly run: (call: Bound) => Value | void;
}

/** An evaluated argument: `-Name`, `-Name:value` or a value. */
export type Given =
  { readonly name: string; readonly value: Value | undefined } | { readonly name?: undefined; readonly value: Value };

export interface CmdletContext {
  readonly command: Command;
  readonly state: SessionState;
  /** What comes through the pipeline. */
  readonly input: Value | undefined;
  /** What the script blocks among the arguments put out. */
  readonly blockOutput: Value;
  /** Follows source in the same session. */
  readonly follow: (source: string) => Value;
}

interface Parameter {
  readonly name: string;
  readonly spellings: readonly string[];
  readonly isSwitch: boolean;
}

const COMMON = [
  ...parametersOf('ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga OutBuffer|ob', false),
  ...parametersOf(
    'OutVariable|ov ErrorVariable|ev WarningVariable|wv InformationVariable|iv PipelineVariable|pv',
    false,
  ),
  ...parametersOf('Verbose|vb Debug|db Confirm|cf', true),
];

function parametersOf(list: string | undefined, isSwitch: boolean): Parameter[] {
  return splitWords(list).map((entry) => ({
    name: entry.replace(/\|.*/, ''),
    spellings: entry.toLowerCase().split('|'),
    isSwitch,
  }));
}

/** A parameter may be shortened to any start that is unique, and a cmdlet's own come before the common ones. */
function find(own: readonly Parameter[], typed: string): Parameter | undefined {
  const name = typed.toLowerCase();
  const starting = (list: readonly Parameter[]): Parameter[] =>
    list.filter(({ spellings }) => spellings.some((spelling) => spelling.startsWith(name)));
  const exact = [...own, ...COMMON].find(({ spellings }) => spellings.includes(name));
  const candidates = starting(own).length > 0 ? starting(own) : starting(COMMON);
  return exact ?? (candidates.length === 1 ? candidates[0] : undefined);
}

/** A call of a cmdlet, with its arguments bound to parameters. */
export class Bound implements CmdletContext {
  readonly command: Command;
  readonly state: SessionState;
  readonly input: Value | undefined;
  readonly blockOutput: Value;
  readonly follow: CmdletContext['follow'];
  private readonly bound = new Map<string, Value>();

  constructor(context: CmdletContext, cmdlet: Cmdlet, args: readonly Given[]) {
    this.command = context.command;
    this.state = context.state;
    this.input = context.input;
    this.blockOutput = context.blockOutput;
    this.follow = context.follow;
    const positional = parametersOf(cmdlet.positional, false);
    const own = [...positional, ...parametersOf(cmdlet.named, false), ...parametersOf(cmdlet.switches, true)];
    const unnamed: Value[] = [];
    const pending = args.toReversed();
    for (let given = pending.pop(); given; given = pending.pop()) {
      const parameter = given.name === undefined ? undefined : find(own, given.name);
      if (parameter)
        this.bound.set(parameter.name, given.value ?? (parameter.isSwitch ? [TRUE] : (pending.pop()?.value ?? [])));
      else if (given.value) unnamed.push(given.value);
      if (!parameter && given.name !== undefined && (!cmdlet.otherParameters || !isResolved(given.name)))
        this.command.unknown(`the parameter -${given.name} of ${this.command.program}`);
    }
    const free = positional.filter(({ name }) => !this.bound.has(name));
    for (const [index, value] of unnamed.entries()) {
      // An argument too many is an error, unless a parameter was misread. It is then taken for the main one.
      const name = (free[index] ?? positional[0])?.name ?? '';
      this.command.analysis.budget.items(this.value(name).length);
      this.bound.set(name, [...this.value(name), ...value]);
    }
  }

  has(name: string): boolean {
    return this.bound.has(name);
  }

  /** Whether a switch is certainly on. */
  isOn(name: string): boolean {
    return this.text(name) === TRUE;
  }

  value(name: string): Value {
    return this.bound.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.has(name) ? joined(this.value(name)) : undefined;
  }

  texts(name: string): string[] {
    return this.value(name).map(textOf);
  }

  /** A parameter's value, or else what is piped in. */
  piped(name: string): Value {
    return this.bound.get(name) ?? this.input ?? [];
  }

  /** An unknown value that is computed from the input and the arguments. */
  derived(): Value {
    return derived(this.input, [...this.bound.values()].flat());
  }

  /** The variables that common parameters such as `-OutVariable` fill. */
  filledVariables(): string[] {
    const names = COMMON.filter(({ name }) => name.endsWith('Variable')).flatMap(({ name }) => this.texts(name));
    return names.map((name) => name.replace(/^\+/, '').toLowerCase());
  }
}
