import type { Action, ProgramTable } from '../../core/program.ts';
import type { Decision } from '../../core/verdict.ts';
import type { Command } from '../engine/command.ts';
import type { Options } from './options.ts';

/**
 * Commands, by the decision that each must get under the default policy, in a workspace that cannot be inspected.
 * They run as tests.
 */
export type Examples = { readonly [Expected in Decision]?: readonly string[] };

// biome-ignore lint/suspicious/noConfusingVoidType: what prints nothing of note needs no return statement.
export type Printed = string | void;

/**
 * Reports what one command does, and returns what it prints as far as that is known. If it returns nothing, the
 * output is unknown text that is secret or downloaded if its input or arguments are.
 */
export type Handler = (command: Command) => Printed;

/** A command line that an entry of the catalogue has read. */
export interface Line {
  readonly command: Command;
  /** The words that name the subcommand. */
  readonly words: readonly string[];
  /** The flags and operands that follow them. */
  readonly options: Options;
  /** The same with those that come before. */
  readonly whole: Options;
  readonly action: Action;
}

/** Code that an entry names as its `handler` or `parser`. It returns what is printed, if it knows better than the entry. */
export type LineHandler = (line: Line) => Printed;

export type LineHandlers = Readonly<Record<string, LineHandler>>;

/** What is known of a program: a table where that is enough, and else a small function. */
export type Program = (ProgramTable | { readonly names: readonly string[]; readonly handler: Handler }) & {
  /** It is also installed under names with a version or variant, as `python3.12` and `mkfs.ext4` are. */
  readonly versioned?: true;
  readonly examples: Examples;
};
