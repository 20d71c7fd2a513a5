import type { Invocation, Place, Span } from '../../core/effect.ts';
import type { Bindings } from '../../core/util/bindings.ts';
import type { Recording } from './effect-log.ts';

/** The circumstances in which a command runs. */
export interface Frame {
  readonly invocation: Invocation;
  readonly cwd: string;
  readonly place: Place;
  /** The variables that the call has set. The rest of the environment is not known. */
  readonly env: Bindings<string>;
  /** What is piped or redirected in, if anything. */
  readonly stdin: string | undefined;
  /** The file that `<` has opened as that input. */
  readonly stdinFile?: string | undefined;
  /** The effects of whatever produces that input, such as the earlier commands of a pipeline. */
  readonly upstream?: Recording | undefined;
  /** The file that `>` empties for the output of the command, or of one around it. */
  readonly stdoutFile?: string | undefined;
  /** The part of the call's text that leads to the command. */
  readonly span: Span;
  /** The script or task file being followed. */
  readonly file: string | undefined;
  /** The whole text of that file, and the line that is being followed. */
  readonly fileText?: string | undefined;
  readonly line?: number | undefined;
  /** Set in code that the project already had, where only definite harm counts. */
  readonly definiteOnly: boolean;
  /** How many shells, scripts and substitutions enclose the command. */
  readonly depth: number;
  readonly succeeded?: Succeeded | undefined;
  /** Set inside a loop that may go on for any time. */
  readonly repeats?: boolean | undefined;
}

/** The commands of the call that must have succeeded for a point to be reached, the latest first. */
interface Succeeded {
  readonly span: Span;
  readonly earlier: Succeeded | undefined;
}
