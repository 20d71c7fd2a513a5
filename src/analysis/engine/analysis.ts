import { type Call, subjectOf } from '../../core/call.ts';
import { type Effect, type Invocation, LOCAL, type Place, sharesFiles } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import type { Production } from '../../core/policy/production.ts';
import type { ProgramTable } from '../../core/program.ts';
import { FileSystem } from '../files/file-system.ts';
import { Budget } from './budget.ts';
import { EffectLog } from './effect-log.ts';
import type { Alternatives, Reading, ShellKind } from './reading.ts';
import type { Trace } from './trace.ts';

/** What a policy tells the analysis. These are facts about the user's world, not rules. */
export interface Settings {
  readonly protectedBranches: readonly string[];
  readonly notSecret: readonly string[];
  readonly workspaces: readonly string[];
  readonly programs: readonly ProgramTable[];
  readonly riskierPrograms: readonly ProgramTable[];
  readonly production: Production;
}

/** Stands for the home folder on another host or in a container. */
export const REMOTE_HOME = '/home/remote';

/** The call itself, as the cause of an effect. */
export function wholeCall(call: Call): Pick<Effect, 'place' | 'span' | 'invocation' | 'definiteOnly'> {
  return {
    place: LOCAL,
    span: { start: 0, end: subjectOf(call).length },
    invocation: { program: call.tool, args: [], cwd: call.cwd, place: LOCAL },
    definiteOnly: false,
  };
}

/** The state of one reading of a call, which all of its commands share. */
export class Analysis {
  readonly budget = new Budget(() => this.machine.now() > this.reading.deadline);
  readonly effects = new EffectLog(this.budget);
  /** The real paths of all that the call has deleted, in the form that `foldPath` gives. */
  readonly deleted = new Set<string>();
  /** For each background job, a function that follows it again. */
  readonly jobs: (() => void)[] = [];
  /** Maps a command of a pipeline, or the read of `< FILE`, to the program that receives all of its text. */
  readonly pipes = new Map<Invocation | Effect, Invocation>();
  /** The texts of the credential files that each command has had opened. */
  readonly openedSecrets = new Map<Invocation, string[]>();
  trace: Trace | undefined;
  /** Set once the analysis has run out of steps or time. */
  isExhausted = false;
  readonly alternatives: Alternatives;
  readonly call: Call;
  readonly settings: Settings;
  reading: Reading;
  private readonly machine: Machine;
  private readonly fileSystems = new Map<string, FileSystem>();
  private readonly states = new Map<new () => object, object>();
  private names = 0;

  constructor(call: Call, machine: Machine, settings: Settings, reading: Reading, shells: Set<ShellKind>) {
    this.call = call;
    this.machine = machine;
    this.settings = settings;
    this.reading = reading;
    this.alternatives = { shells, hasFallibleSubstitution: false, revisions: [] };
  }

  /** A fresh analysis of the same call, with files and steps of its own. */
  again(): Analysis {
    const reading = { ...this.reading, isMain: false };
    return new Analysis(this.call, this.machine, this.settings, reading, this.alternatives.shells);
  }

  /** The same on a machine of which nothing can be seen, so that what it finds depends on the code alone. */
  blind(): Analysis {
    const reading = { ...this.reading, zsh: [], isMain: false };
    return new Analysis(this.call, this.unseenMachine(), this.settings, reading, new Set());
  }

  /** Follows a part of the call under other assumptions than the rest. */
  assuming<Result>(changes: Partial<Reading>, follow: () => Result): Result {
    const outer = this.reading;
    this.reading = { ...outer, ...changes };
    const result = follow();
    this.reading = outer;
    return result;
  }

  /**
   * This analysis's one instance of a class, made on first use. It is where a handler keeps what it must remember from
   * one command of the call to the next, such as the branch that git has switched to.
   */
  state<State extends object>(type: new () => State): State {
    const state = (this.states.get(type) as State | undefined) ?? new type();
    this.states.set(type, state);
    return state;
  }

  /** A number that is unique in this analysis, for naming a file whose real name is random, as with `mktemp`. */
  uniqueNumber(): number {
    return ++this.names;
  }

  fileSystem(place: Place): FileSystem {
    const key = place.kind === 'local' || sharesFiles(place) ? 'here' : `${place.kind} ${place.name}`;
    const known = this.fileSystems.get(key);
    if (known) return known;
    const fileSystem = key === 'here' ? this.here() : this.elsewhere();
    this.fileSystems.set(key, fileSystem);
    return fileSystem;
  }

  private here(): FileSystem {
    const { notSecret, workspaces } = this.settings;
    const options = { remote: false, notSecret, workspaces, budget: this.budget };
    return new FileSystem(this.call, this.machine, options);
  }

  private unseenMachine(): Machine {
    const unseen = (): undefined => undefined;
    return {
      entry: unseen,
      children: unseen,
      readText: unseen,
      isCompiled: () => false,
      sha256: unseen,
      repository: unseen,
      provenance: unseen,
      knownBad: this.machine.knownBad,
      guardedPaths: { gate: [], host: () => [] },
      now: () => this.machine.now(),
    };
  }

  private elsewhere(): FileSystem {
    const machine = this.unseenMachine();
    const site = { cwd: REMOTE_HOME, home: REMOTE_HOME, workspace: REMOTE_HOME, platform: 'linux' } as const;
    return new FileSystem(site, machine, { remote: true, notSecret: [], budget: this.budget });
  }
}
