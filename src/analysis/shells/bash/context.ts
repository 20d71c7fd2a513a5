import { LIMITS } from '../../../core/limits.ts';
import { derivedFrom } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { print } from '../../files/actions.ts';
import type { Dialect } from './dialect.ts';
import type { Function as FunctionNode, Runnable } from './parse.ts';
import type { Outcome, State } from './state.ts';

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
  /** Whether positions in the tree are positions in the call's own text. */
  readonly typed: boolean;
  /** Inside a condition, where `set -e` does not apply. */
  readonly tested: boolean;
  /** Inside the value of an assignment, which nobody sees. */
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
  /** For a simple command in a pipeline, where the effects of that pipeline start. Its commands run at the same time. */
  readonly pipelineStart?: number | undefined;
}

/** A command that changes the shell itself. Those that do not, such as `echo`, are programs like any other. */
export type Builtin = (command: Command, state: State, context: Context) => Outcome[];

export interface Interpreter {
  node(node: Runnable, state: State, context: Context): Outcome[];
  subshell(node: Runnable, state: State, context: Context): Outcome[];
  /** Runs text in the current shell, as `eval` does. */
  source(source: string, state: State, context: Context): Outcome[];
}

/** Spelt out for the same reason as in `Command.with`. */
export function amended(context: Context, changes: Partial<Context>): Context {
  const copy = {
    shell: context.shell,
    output: context.output,
    certain: context.certain,
    typed: context.typed,
    tested: context.tested,
    assigning: context.assigning,
    calling: context.calling,
    looping: context.looping,
    outerLocals: context.outerLocals,
    prefixed: context.prefixed,
    failures: context.failures,
    interpreter: context.interpreter,
    zsh: context.zsh,
    pipelineStart: context.pipelineStart,
  };
  return Object.assign(copy satisfies Record<keyof Context, unknown>, changes);
}

/** The context narrowed to one node, so that effects point at it. */
export function at(context: Context, { pos, end }: { readonly pos: number; readonly end: number }): Context {
  return context.typed ? amended(context, { shell: context.shell.with({ span: { start: pos, end } }) }) : context;
}

/** The shell as a command in a given state: what it opens or starts sees that folder and those exported variables. */
export function commandIn(state: State, { shell }: Context): Command {
  shell.analysis.budget.step();
  return shell.with({ cwd: state.cwd, env: state.env });
}
