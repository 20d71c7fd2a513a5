import { splitWords } from '../../core/text/words.ts';
import type { FindComments } from '../engine/trace.ts';
import type { Call } from './call.ts';
import type { Run } from './run.ts';
import type { Node } from './tree.ts';
import type { Value } from './values.ts';

/** Reports what a library function does, and returns its result. The object of a method is its first argument. */
export type Behaviour = (call: Call) => Value;

/** Gives the value of a library's member. `subject` is what its object holds. */
export type Property = (run: Run, subject: string | undefined) => Value;

/** Ends the following of one program's code. The rest of the call is still analysed. */
export class PastLimit extends Error {}

/** Is told of the tokens that a parser reads, and throws when they are too many. */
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
  /** Members that lead from plain data to the interpreter's own workings. */
  readonly reflective: RegExp;
  /** The library function that a member of unknown data is taken for, if only one type has such a member. */
  assumed?(member: string): string | undefined;
}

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
