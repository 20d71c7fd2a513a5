import { LIMITS } from '../../../core/limits.ts';
import { derivedFrom } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import type { Recording } from '../../engine/effect-log.ts';
import { print } from '../../files/actions.ts';
import type {
  CommandNode,
  Function as FunctionNode,
  HereDoc,
  ParsedScript,
  Runnable,
  Command as SimpleCommand,
  SyntaxNode,
  Word,
} from './parse.ts';
import type { Locator } from './positions.ts';
import type { Exported, Outcome, State, Value } from './state.ts';

/** Where a command's standard output goes. */
export interface Output {
  /** `certain` is false for text that may be printed any number of times, including none. */
  write(text: string, from: Command, certain: boolean): void;
}

export const TERMINAL: Output = { write: (text, from) => print(from, text) };

/** Collects output for a pipe, a substitution or a file. */
export class Capture implements Output {
  text = '';

  write(text: string, _from: Command, certain: boolean): void {
    const isKept = certain && this.text.length + text.length <= LIMITS.sourceBytes;
    if (text !== '') this.text += isKept ? text : derivedFrom(text);
  }
}

/** The surroundings of a piece of shell syntax. */
export interface Context {
  /** The command that runs this shell. Its `stdin` is the input at this point. */
  readonly shell: Command;
  readonly output: Output;
  /** Whether this point is reached exactly once each time that `output` is opened. */
  readonly certain: boolean;
  /** Absent if positions in the tree are those of neither the call nor a script file. */
  readonly locate: Locator | undefined;
  /** Inside a condition, where `set -e` does not apply. */
  readonly tested: boolean;
  /** Inside the value of an assignment, where output is captured and not shown. */
  readonly assigning: boolean;
  /** The functions that are running. */
  readonly calling: readonly FunctionNode[];
  /** Whether a loop of this very function and shell is running. */
  readonly looping: boolean;
  /** The locals of each function that waits for the running one. */
  readonly outerLocals: readonly State['locals'][];
  /** The variables that are set in front of the commands that are running. */
  readonly prefixed: readonly string[];
  /** The states in which an expansion may have failed. The node that is running takes its own from here when it ends. */
  readonly failures: State[];
  /** The interpreter, for the parts that it calls and that need it in turn. */
  readonly interpreter: Interpreter;
  /** Set if this shell is read as zsh. */
  readonly zsh: Dialect | undefined;
  /** For a simple command in a pipeline, the effects of that pipeline. Its commands run at the same time. */
  readonly pipeline?: Recording | undefined;
}

/** A command that changes the shell itself. Those that do not, such as `echo`, are programs like any other. */
export type Builtin = (command: Command, state: State, context: Context) => Outcome[];

export interface Interpreter {
  node(node: Runnable, state: State, context: Context): Outcome[];
  subshell(node: Runnable, state: State, context: Context): Outcome[];
  /** Runs text in the current shell, as `eval` does. */
  source(source: string, state: State, context: Context): Outcome[];
}

/** Turns words into the text that a command receives, and follows the commands inside them. */
export interface WordExpander {
  /** Expansions such as `${x:=1}` and `$((i++))` change it. */
  state: State;
  /** The arguments that a word becomes. */
  fields(word: Word): string[];
  /** A word as one text, as in an assignment. */
  text(word: Word): string;
  hereDocument(document: HereDoc): string;
  /** Follows an arithmetic expression or a test. */
  evaluate(root: SyntaxNode | undefined): void;
  /** The text of an array's subscript. */
  subscript(index: Word): string;
}

/** Runs a command line whose words are expanded. */
export type RunArguments = (
  argv: readonly string[],
  state: State,
  context: Context,
  seesFunctions: boolean,
) => Outcome[];

export type DialectBuiltin = (command: Command, state: State, context: Context, run: RunArguments) => Outcome[];

/** The points at which the interpreter asks what a shell does differently from Bash. */
export interface Dialect {
  /** Reports what it cannot read. `keepsPositions` says whether positions in the tree are those of the source. */
  parse(source: string, context: Context): { readonly script: ParsedScript; readonly keepsPositions: boolean };
  expander(state: State, context: Context): WordExpander;
  lookUp(name: string, state: State, context: Context): readonly string[];
  isArray(name: string, state: State): boolean;
  assign(state: State, context: Context, name: string, value: Value, exported?: Exported): State;
  /** An assignment inside arithmetic. */
  assignNumber(state: State, context: Context, name: string): State;
  /** What a simple command runs, given its expanded words. */
  commandLine(node: SimpleCommand, words: readonly string[], state: State, context: Context): readonly string[];
  /** A command of a pipeline, given on which sides it has a pipe. */
  piped(node: CommandNode, reads: boolean, writes: boolean): CommandNode;
  builtin(name: string): DialectBuiltin | undefined;
  afterDefinition(node: FunctionNode, state: State, context: Context): State;
  /** `before` is the state in which the function was called. */
  afterFunction(outcomes: Outcome[], before: State, context: Context): Outcome[];
}

export function amended(context: Context, changes: Partial<Context>): Context {
  return { ...context, ...changes };
}

/** The context narrowed to one node, so that effects point at it. */
export function at(context: Context, node: Parameters<Locator>[0]): Context {
  return context.locate ? amended(context, { shell: context.shell.with(context.locate(node)) }) : context;
}

/** The shell as a command in a given state: what it opens or starts sees that folder and those exported variables. */
export function commandIn(state: State, { shell }: Context): Command {
  shell.analysis.budget.step();
  return shell.with({ cwd: state.cwd, env: state.env });
}
