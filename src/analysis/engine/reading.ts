/**
 * Which shell runs a text: `sh` or Bash, zsh by its name, a person's own shell (as under `ssh` or `flock -c`), or the one
 * that the host runs calls in.
 */
export type ShellKind = 'sh' | 'zsh' | 'login' | 'host';

/** The assumptions of one pass over a call. `readings.ts` chooses which passes are made. */
export interface Reading {
  /** All readings of a call share the time for a verdict. */
  readonly deadline: number;
  /** The shells that are taken to be zsh. All others are Bash. */
  readonly zsh: readonly ShellKind[];
  /** Whether each `$(...)` that may fail is taken to print nothing. */
  readonly substitutionsFail: boolean;
  /** How a script that has changed is read: as project code, or as if typed, in its present or its original text. */
  readonly changedScripts: 'project' | 'present' | 'original';
  /** False if the reading only serves to be compared with another. Such a reading is not traced, and skips changed modules. */
  readonly isMain: boolean;
}

/** The two texts of a script that has changed. */
export interface Revision {
  readonly before: string;
  readonly after: string;
}

/** What a reading has met that other assumptions could make a difference to. */
export interface Alternatives {
  /** The shells that were given code which Bash and zsh may read differently. All readings of a call share the set. */
  readonly shells: Set<ShellKind>;
  hasFallibleSubstitution: boolean;
  readonly revisions: Revision[];
}
