import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import type { FindComments } from '../engine/trace.ts';
import type { EmptiedFiles } from './emptied.ts';
import type { Heap } from './heap.ts';
import type { Start } from './start.ts';
import type { Node } from './tree.ts';
import type { Arguments, Cell, Closure, LexicalScope, Module, Region, Value, Variable } from './values.ts';

/** Reports what a library function does, and returns its result. The object of a method is its first argument. */
export type Behaviour = (call: Call) => Value;

/** Gives the value of a library's member. `subject` is what its object holds. */
export type Property = (run: Run, subject: string | undefined) => Value;

/** Aborts the analysis of one program's code. The rest of the call is still analysed. */
export class PastLimit extends Error {}

/** A parser calls this with the tokens that it has read. It throws when there are too many. */
export type Meter = (tokens: number) => void;

/** What the evaluator needs to know of a language. Whatever its tables do not list is unknown. */
export interface Language {
  readonly name: 'javascript' | 'python';
  /** Lowers source text. What does not parse becomes an `unknown` node. */
  parse(source: string, path: string | undefined, meter: Meter): Node;
  readonly findComments: FindComments;
  /** Sets the variables that a module starts with, and returns what importing it gives once it has run. */
  enter(run: Run): () => Value;
  /** Functions by qualified name. `Math.*` stands for any member. */
  readonly functions: Table<Behaviour>;
  /** Members that are values and not functions, and other names for a part of the library. */
  readonly properties: Table<Property>;
  /** Methods of strings, collections and plain data, by bare name. */
  readonly methods: Table<Behaviour>;
  /** Members that lead from plain data to the interpreter's internals. */
  readonly reflective: RegExp;
  /** The library function that a member of unknown data is taken for, if only one type has such a member. */
  assumed?(member: string): string | undefined;
}

/** One interpreter process under analysis. `run.ts` implements it. */
export interface Run {
  readonly language: Language;
  readonly start: Start;
  readonly main: Module;
  /** The command that the code being evaluated belongs to. */
  readonly command: Command;
  readonly heap: Heap;
  readonly cwd: Variable;
  /** The environment variables that the code has set. */
  readonly environment: Map<string, string>;
  /** Folders that the code has added to the search for modules. */
  readonly searchPath: Set<string>;
  /** The lists that the code has put in place of its arguments. */
  readonly replacedArguments: Cell;
  /** Secrets and downloads that were stored somewhere untracked, and so may be part of any output. */
  readonly spilled: Cell;
  /** The modules of the project that are loaded and not read. */
  readonly unread: Set<string>;
  readonly printed: Set<string>;
  /** The functions met in this pass, with their results by arguments. */
  readonly functions: Map<Closure, Map<string, Value>>;
  readonly running: Set<Closure>;
  readonly emptied: EmptiedFiles;
  /** Whether the code being evaluated is project code, in which only definite harm and reachable branches count. */
  readonly isProjectCode: boolean;
  /** Whether this is one of two readings of a changed script, whose effects are compared. */
  readonly isCompared: boolean;
  /** Whether the code being evaluated is certainly an imported module, and not the program that was started. */
  readonly isImported: boolean;
  /** How many different writes there have been. A file may read or run differently after each. */
  writes: number;
  /** Whether data that is not known may be the content of a file. */
  hasReadFile: boolean;
  /** What the function being evaluated returns or yields. */
  returned: Value[];
  scope: LexicalScope;
  region: Region;
  spend(work: number): void;
  /** Increases the nesting depth by one, or with -1 decreases it. */
  descend(levels: 1 | -1): void;
  evaluate(node: Node): Value;
  /** Runs text as code, apart from the variables around it. */
  evaluateText(source: string, site: object): void;
  bind(target: Node, value: Value): void;
  invoke(callee: Value, args: Arguments, site: object): Value;
  /** Runs a file of code as a module, and returns what it exports. */
  load(path: string): Value;
  /** Evaluates code that may not run, or with `repeats` may run again. */
  branch<Result>(work: () => Result, options?: { repeats?: boolean; scope?: LexicalScope }): Result;
  get(variable: Variable): Value;
  set(variable: Variable, value: Value): void;
  /** Adds to a variable from code that may run at any time. */
  share(variable: Variable, value: Value): void;
  /** Records a file write. In a loop or a function, it may happen before code that comes earlier in the source. */
  noteWrite(): void;
  /** Reports code that is not accounted for. */
  unknown(what: string): Value;
}

/** One call of a library function, as its behaviour sees it. `call.ts` implements it. */
export interface Call {
  readonly run: Run;
  readonly name: string;
  readonly args: Arguments;
  /** Identifies the place in the code. */
  readonly site: object;
  /** An argument by position or by any of its names; `undefined` if it is surely not given. */
  argument(index: number, ...names: readonly string[]): Value | undefined;
  /** The strings that an argument may be. */
  texts(index: number, ...names: readonly string[]): string[];
  /** A setting that is given by name, or in a record among the later arguments. */
  option(...names: readonly string[]): Value | undefined;
  /** Whether a setting may be on. */
  mayBe(...names: readonly string[]): boolean;
  /** A hole for what the arguments hold, from a position on. Functions among them are called with the rest. */
  derived(options?: { from?: number; escapes?: boolean; also?: string }): string;
  /**
   * Text that is printed or sent, plus any `spilled` values that may have become part of it. Those are not added in
   * project code.
   */
  outgoing(text: string): string;
  invoke(callee: Value, ...args: readonly Value[]): Value;
  /** Calls the callbacks among the arguments, as an asynchronous function does when it is done. */
  callBack(result: Value): Value;
  /**
   * Reports an effect for each combination of the given texts, in each folder that the process may be in. An effect
   * that was already reported is not reported again, unless `key` differs. Returns what the effects return.
   */
  perform(lists: readonly (readonly string[])[], effect: Report, key?: string): string[];
}

// biome-ignore lint/suspicious/noConfusingVoidType: an effect that has no result needs no return statement.
export type Report = (command: Command, ...texts: string[]) => string | void;

/** A look-up table, built on first use. In a key, `os.remove|unlink open` lists three names. */
export class Table<Entry> {
  private readonly rows: Readonly<Record<string, Entry>>;
  private index: { readonly entries: Map<string, Entry>; readonly roots: Set<string> } | undefined;

  constructor(rows: Readonly<Record<string, Entry>>) {
    this.rows = rows;
  }

  get(name: string): Entry | undefined {
    const { entries } = this.built();
    return entries.get(name) ?? entries.get(name.replace(/\.\w+$/, '.*'));
  }

  /** Whether any name is, or starts with, this global or module. */
  hasRoot(name: string): boolean {
    return this.built().roots.has(name);
  }

  private built(): NonNullable<typeof this.index> {
    if (this.index) return this.index;
    const entries = new Map(
      Object.entries(this.rows).flatMap(([key, entry]) => namesIn(key).map((name) => [name, entry] as const)),
    );
    this.index = { entries, roots: new Set([...entries.keys()].map((name) => name.replace(/\..*/, ''))) };
    return this.index;
  }
}

function namesIn(key: string): string[] {
  return splitWords(key).flatMap((group) => {
    const start = group.lastIndexOf('.') + 1;
    return group
      .slice(start)
      .split('|')
      .map((last) => group.slice(0, start) + last);
  });
}

/** Names that the core and the front ends share. No source text can spell them. */
export const INTRINSIC = {
  /** The process's environment. */
  environment: '<environment>',
  /** Anything that comes from a module of the project which is not read. */
  project: '<project>',
  /** Whether the subcommand that its argument names may be the one that is called. */
  selected: '<selected>',
  /** What a parser of arguments gives for a subcommand that is not called. Its handlers do not run. */
  unselected: '<unselected>',
  /** Loads the module that its argument names. */
  load: '<load>',
  /** Shows its arguments on standard error, as an uncaught error does. */
  fail: '<fail>',
  /** Gives data that is computed from its arguments. */
  derive: '<derive>',
  /** Gives a part of a list or a string. */
  slice: '<slice>',
  /** Gives its first argument, knowing that the text or each text in it ends with the second. */
  ending: '<ending>',
} as const;
