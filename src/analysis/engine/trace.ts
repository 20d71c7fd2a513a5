import type { Invocation, Span } from '../../core/effect.ts';
import type { Command } from './command.ts';

/** Where the comments of some code are, in order. */
export type FindComments = (text: string) => Span[];

/** Code that an analysis came to, wherever it stood and however it was put together. */
export interface Source {
  readonly text: string;
  /** Set if the gate has a parser for its language. */
  readonly findComments: FindComments | undefined;
  /** The command that runs it, and the file that is being followed. */
  readonly invocation: Invocation;
  readonly file: string | undefined;
}

/** What an analysis met on its way. Only a call that goes to a model or a person needs it. */
export class Trace {
  readonly sources: Source[] = [];
  /** Each program that is started, with its input and variables. */
  readonly programs = new Map<Invocation, Command>();
}
