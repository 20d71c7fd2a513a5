import { type Act, type Place, sharesFiles } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { anchorPath, foldPath, portablePath, tidyPath } from '../../core/paths/path.ts';
import { isResolved, UNKNOWN } from '../../core/text/holes.ts';
import { Bindings } from '../../core/util/bindings.ts';
import type { FileSystem } from '../files/file-system.ts';
import type { Loading } from '../languages/start.ts';
import { type Analysis, REMOTE_HOME } from './analysis.ts';
import type { Frame } from './frame.ts';
import type { ShellKind } from './reading.ts';
import type { FindComments } from './trace.ts';

/**
 * The parts of the analysis that a command hands work to. They all import `Command`, so `analyse.ts` supplies them. The
 * methods of `Command` with the same names describe them.
 */
export interface Interpreters {
  execute(caller: Command, argv: readonly string[]): string;
  shell(caller: Command, source: string, parameters: readonly string[], kind: ShellKind): string;
  interpret(
    caller: Command,
    source: string,
    parameters: readonly string[],
    kind?: ShellKind,
    flags?: readonly string[],
  ): string;
  readChangedCode(caller: Command, loading: Loading): void;
}

/**
 * One command under analysis, as a program handler sees it: its arguments and circumstances, and the means to report
 * what it does. File effects are in `files/actions.ts`, scripts in `scripts/follow.ts`.
 */
export class Command {
  readonly analysis: Analysis;
  readonly frame: Frame;
  private readonly interpreters: Interpreters;

  constructor(interpreters: Interpreters, analysis: Analysis, frame: Frame) {
    this.interpreters = interpreters;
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
    const input = 'stdin' in changes && { stdinFile: undefined, upstream: undefined };
    const position = 'file' in changes && { fileText: undefined, line: undefined };
    return new Command(this.interpreters, this.analysis, { ...this.frame, ...input, ...position, ...changes });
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
    const { cwd, place, file, line, invocation: parent } = this.frame;
    return this.with({ invocation: { program, args, cwd, place, parent, file, line } });
  }

  /** The same command as part of another analysis, such as `Analysis.again` gives. */
  within(analysis: Analysis): Command {
    return new Command(this.interpreters, analysis, this.frame);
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
    this.analysis.effects.add({ place, span, invocation, definiteOnly, ...act });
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
    return inner ? inner.execute(argv) : UNKNOWN;
  }

  /** The same without a further level of nesting, for a shell that runs its own commands. */
  execute(argv: readonly string[]): string {
    return this.interpreters.execute(this, argv);
  }

  /** Follows shell source that this command runs, and returns what it prints. `parameters` start at `$0`. */
  shell(source: string, parameters: readonly string[] = ['sh'], kind?: ShellKind): string {
    const { place } = this.frame;
    const shell = kind ?? (place.kind === 'ssh' || place.kind === 'terminal' ? 'login' : 'sh');
    return this.interpreters.shell(this, source, parameters, shell);
  }

  /**
   * The last step of `shell`, for source that `followSource` or `followFile` has already checked for size, holes and nesting.
   * `flags` are those that the shell is started with.
   */
  interpret(source: string, parameters: readonly string[], kind?: ShellKind, flags?: readonly string[]): string {
    return this.interpreters.interpret(this, source, parameters, kind, flags);
  }

  /** Reads the new and changed files that an application or its tests would load. */
  readChangedCode(loading: Loading): void {
    this.interpreters.readChangedCode(this, loading);
  }

  /** The same command one level deeper; past the nesting limit it reports that instead. */
  deeper(): Command | undefined {
    if (this.frame.depth < LIMITS.nesting) return this.with({ depth: this.frame.depth + 1 });
    this.unknown(`it nests deeper than the limit of ${LIMITS.nesting} levels`, 'limit');
    return undefined;
  }
}
