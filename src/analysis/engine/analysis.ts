import type { Call } from '../../core/call.ts';
import { type Effect, type Invocation, type Place, sharesFiles } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import type { ProgramTable } from '../../core/program.ts';
import { FileSystem } from '../files/file-system.ts';
import type { Loading } from '../languages/changed/files.ts';
import type { ShellKind } from '../shells/bash/dialect.ts';
import type { Reading } from '../shells/bash/reading.ts';
import type { Revision } from './authorship.ts';
import { Budget } from './budget.ts';
import type { Command } from './command.ts';
import type { Trace } from './trace.ts';

/** What a policy tells the analysis. These are facts about the user's world, not rules. */
export interface Settings {
  readonly protectedBranches: readonly string[];
  readonly notSecret: readonly string[];
  readonly workspaces: readonly string[];
  readonly programs: readonly ProgramTable[];
}

/** The ways in which one command leads to others. The first two return what is printed. */
export interface Engine {
  execute(caller: Command, argv: readonly string[]): string;
  /** `parameters` are `$0`, `$1` and so on. `flags` are those that the shell is started with. */
  shell(
    caller: Command,
    source: string,
    parameters: readonly string[],
    kind?: ShellKind,
    flags?: readonly string[],
  ): string;
  /** Reads the new and changed files that an application or its tests would load. */
  changedCode(caller: Command, loading: Loading): void;
}

/** Stands for the home folder on another host or in a container. */
export const REMOTE_HOME = '/home/remote';

/** The state that all parts of one call's analysis share. */
export class Analysis {
  readonly effects: Effect[] = [];
  /** The real paths of all that the effects delete, folded. */
  readonly deleted = new Set<string>();
  /** Follows each background job once more. */
  readonly jobs: (() => void)[] = [];
  /** For a command of a pipeline, or the read of `< FILE`: the program that takes all of that text. */
  readonly pipes = new Map<Invocation | Effect, Invocation>();
  trace: Trace | undefined;
  /** Whether a substitution that may fail is taken to work, or to print nothing; `none` until one is met. */
  substitutions: 'none' | 'work' | 'fail' = 'none';
  isFirstReading = true;
  /** How a script that has changed is read: as project code, or as if typed, in its present or its original text. */
  changedScripts: 'project' | 'present' | 'original' = 'project';
  /** The changed scripts that were met. */
  readonly revisions: Revision[] = [];
  readonly call: Call;
  readonly settings: Settings;
  readonly engine: Engine;
  readonly reading: Reading;
  readonly budget = new Budget(() => this.machine.now() > this.reading.deadline);
  private readonly machine: Machine;
  private readonly fileSystems = new Map<string, FileSystem>();
  private names = 0;

  constructor(call: Call, machine: Machine, settings: Settings, engine: Engine, reading: Reading) {
    this.call = call;
    this.machine = machine;
    this.settings = settings;
    this.engine = engine;
    this.reading = reading;
  }

  /** A fresh analysis of the same call, for another look at it. */
  again(machine: Machine = this.machine, reading: Reading = this.reading): Analysis {
    const next = new Analysis(this.call, machine, this.settings, this.engine, reading);
    next.isFirstReading = false;
    return next;
  }

  /** The same on a machine of which nothing can be seen, so that what it finds depends on the code alone. */
  blind(): Analysis {
    return this.again(this.unseenMachine(), { deadline: this.reading.deadline, isZsh: () => false });
  }

  /** A number that no other part of this analysis has, to name a file that the call would make up a name for. */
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
