import type { Invocation, Span } from '../../core/effect.ts';
import type { FileSystem } from '../files/file-system.ts';
import type { Frame } from './frame.ts';

/** Where the comments of some code are, in order. */
export type FindComments = (text: string) => Span[];

/** Code that an analysis came to, wherever it stood and however it was put together. */
export interface TracedCode {
  readonly text: string;
  /** Set if the gate has a parser for its language. */
  readonly findComments: FindComments | undefined;
  /** The command that runs it, and the file that is being followed. */
  readonly invocation: Invocation;
  readonly file: string | undefined;
}

/** A program that the call starts, with its input, its variables and the files that it sees. */
export interface StartedProgram {
  readonly frame: Frame;
  readonly fileSystem: FileSystem;
}

/** What an analysis met on its way. Only a call that goes to a model or a person needs it. */
export class Trace {
  readonly sources: TracedCode[] = [];
  readonly programs = new Map<Invocation, StartedProgram>();
}
