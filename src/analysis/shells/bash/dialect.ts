import type { Command } from '../../engine/command.ts';
import type { Context } from './context.ts';
import type { Expander } from './expand.ts';
import type { CommandNode, Function as FunctionNode, ParsedScript, Command as SimpleCommand } from './parse.ts';
import type { Exported, Outcome, State, Value } from './state.ts';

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
  expander(state: State, context: Context): Expander;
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
