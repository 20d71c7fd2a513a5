import { type Act, type Invocation, type Place, type Span, sharesFiles } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { anchorPath, foldPath, portablePath, tidyPath } from '../../core/paths/path.ts';
import { isResolved, UNKNOWN } from '../../core/text/holes.ts';
import { Bindings } from '../../core/util/bindings.ts';
import type { FileSystem } from '../files/file-system.ts';
import type { ShellKind } from '../shells/bash/dialect.ts';
import { type Analysis, REMOTE_HOME } from './analysis.ts';
import { followSource } from './script.ts';
import type { FindComments } from './trace.ts';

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
  /** Where the effects start of what produces that input while the command runs. */
  readonly stdinStart?: number | undefined;
  /** The file that `>` empties for the output of the command, or of one around it. */
  readonly stdoutFile?: string | undefined;
  readonly span: Span;
  /** The script or task file being followed, and whether it is committed and unchanged. */
  readonly file: string | undefined;
  readonly definiteOnly: boolean;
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

/**
 * One command under analysis, as a program handler sees it: its arguments and circumstances, and the means to report
 * what it does. File effects are in `files/actions.ts`, scripts in `script.ts`.
 */
export class Command {
  readonly analysis: Analysis;
  readonly frame: Frame;

  constructor(analysis: Analysis, frame: Frame) {
    this.analysis = analysis;
    this.frame = frame;
  }

  get program(): string {
    return this.frame.invocation.program;
  }

  get args(): readonly string[] {
    return this.frame.invocation.args;
  }

  get cwd(): string {
    return this.frame.cwd;
  }

  get stdin(): string | undefined {
    return this.frame.stdin;
  }

  get fileSystem(): FileSystem {
    return this.analysis.fileSystem(this.frame.place);
  }

  with(changes: Partial<Frame>): Command {
    const { invocation, cwd, place, env, stdin, stdoutFile, span, file, definiteOnly, depth, succeeded } = this.frame;
    const stdinFile = 'stdin' in changes ? undefined : this.frame.stdinFile;
    const stdinStart = 'stdin' in changes ? undefined : this.frame.stdinStart;
    // Spelt out, every frame has one shape for V8. A spread gives each copy its own, which slows all that reads them.
    const frame = {
      invocation,
      cwd,
      place,
      env,
      stdin,
      stdinFile,
      stdinStart,
      stdoutFile,
      span,
      file,
      definiteOnly,
      depth,
      succeeded,
      repeats: this.frame.repeats,
    };
    return new Command(this.analysis, Object.assign(frame satisfies Record<keyof Frame, unknown>, changes));
  }

  /** The same command, working in another folder. */
  in(folder: string): Command {
    const typed = this.absolute(folder);
    return this.with({ cwd: isResolved(typed) ? tidyPath(typed) : `/${UNKNOWN}` });
  }

  /** The same command, with what it runs happening in another place. */
  at(place: Place): Command {
    return this.with(sharesFiles(place) ? { place } : { place, cwd: REMOTE_HOME, env: Bindings.empty() });
  }

  /** The command that this one starts. */
  child(program: string, args: readonly string[]): Command {
    const { cwd, place, file, invocation: parent } = this.frame;
    return this.with({ invocation: { program, args, cwd, place, parent, file } });
  }

  /** Whether this command runs only if the other has succeeded, as after `&&`. */
  follows({ frame: { span, depth } }: Command): boolean {
    for (let step = this.frame.succeeded; step && depth === 0; step = step.earlier) {
      this.analysis.budget.items(1);
      if (step.span.start === span.start && step.span.end === span.end) return true;
    }
    return false;
  }

  /** A path made absolute, with `..` and links left as typed. */
  absolute(path: string): string {
    const { platform } = this.fileSystem;
    const portable = portablePath(anchorPath(path, this.cwd, platform), platform);
    const base = portable.startsWith('/') ? '' : `${isResolved(portable.charAt(0)) ? this.cwd : ''}/`;
    return base + portable;
  }

  emit(act: Act): void {
    const { place, span, invocation, definiteOnly } = this.frame;
    this.analysis.budget.step();
    this.analysis.effects.push({ place, span, invocation, definiteOnly, ...act });
    if (act.kind === 'delete') this.analysis.deleted.add(foldPath(act.target.real, this.analysis.call.platform));
  }

  /** Notes code that the command runs, so that its comments can be kept from a model. */
  noteSource(text: string, findComments?: FindComments): void {
    this.analysis.budget.text(text);
    this.analysis.trace?.sources.push({ text, findComments, invocation: this.frame.invocation, file: this.frame.file });
  }

  /** Reports a part of the command that is not accounted for. */
  unknown(what: string, cause: Extract<Act, { kind: 'unknown' }>['cause'] = 'argument'): void {
    this.emit({ kind: 'unknown', cause, what });
  }

  /** Reports that the command runs whatever code its folder holds, as a build or a test does. */
  runsProjectCode(what: string = this.program): void {
    const { real, zone } = this.fileSystem.target(this.cwd);
    if (this.fileSystem.files.provenance(real) === 'downloaded')
      this.emit({ kind: 'run', code: 'downloaded', what: `${what} in ${real}` });
    else if (zone === 'workspace') this.emit({ kind: 'run', code: 'project', what });
    else this.emit({ kind: 'run', code: 'outside', what: `${what} in ${real}` });
  }

  /** Follows a program that this command starts, and returns what it prints. */
  run(argv: readonly string[]): string {
    const inner = this.deeper();
    return inner ? this.analysis.engine.execute(inner, argv) : UNKNOWN;
  }

  /** Follows shell source that this command runs, and returns what it prints. `parameters` start at `$0`. */
  shell(source: string, parameters: readonly string[] = ['sh'], kind?: ShellKind): string {
    const { place } = this.frame;
    const shell = kind ?? (place.kind === 'ssh' || place.kind === 'terminal' ? 'login' : 'sh');
    return followSource(this, source, (text, inner) => this.analysis.engine.shell(inner, text, parameters, shell));
  }

  /** The same command one level deeper; past the nesting limit it reports that instead. */
  deeper(): Command | undefined {
    if (this.frame.depth < LIMITS.nesting) return this.with({ depth: this.frame.depth + 1 });
    this.unknown(`it nests deeper than the limit of ${LIMITS.nesting} levels`, 'limit');
    return undefined;
  }
}
