import type { Ecosystem } from './effect.ts';

/**
 * The form in which a command-line program is described, by the gate's own tables and by a user's policy alike.
 * A table says what a program does and decides nothing.
 */

/** What a command can be said to do, from the mildest to the gravest. */
export const ACTIONS = [
  /** Only computes and prints, apart from what its operands and flags say. */
  'inert',
  /** Reads from a service or from the system, and shows no secret. */
  'read',
  /** Builds, tests, lints, formats or otherwise runs the project's code. */
  'develop',
  /** Installs the project's declared dependencies. */
  'restore',
  /** Installs the packages that its operands name into the project. */
  'install',
  /** Installs the packages that its operands name for the whole machine or user. */
  'install-global',
  /** Creates or updates something in a service. */
  'change',
  /** Alters this machine's settings, packages or services. */
  'configure',
  /** Not described: the way to carve an exception out of a wider pattern. */
  'unknown',
  /** Reads settings or state that often hold secrets among other things. */
  'sensitive',
  /** Prints a secret. */
  'reveal',
  /** Serves local files or ports beyond loopback. */
  'expose',
  /** Sets something up to run at login, at boot or on a schedule. */
  'persist',
  /** Stops this machine or weakens its defences. */
  'disrupt',
  /** Destroys data in a service, a container or a volume. */
  'destroy',
  /** Deploys to production, or applies or destroys infrastructure. */
  'deploy',
  'publish',
  /** Merges a pull request. */
  'merge',
  /** Drops or wipes a database. */
  'drop',
  /** Erases a disk. */
  'erase',
] as const;
export type Action = (typeof ACTIONS)[number];

/** What an operand, or the value of a flag, is to the program. */
export const VALUE_ROLES = [
  /** Plain text. */
  'text',
  /** A path whose name or metadata is looked at. */
  'list',
  /** A file that is consumed but never shown, such as a key. */
  'use',
  /** A file that may be shown. */
  'read',
  /** A file, or a folder with all below it, that may be shown. */
  'read-tree',
  /** A file or folder that is sent to a service. */
  'upload',
  /** A file or folder of code that is run. */
  'code',
  'create',
  'edit',
  'write',
  /** A file, or a folder with all below it. */
  'delete',
  /** The folder that the program works in. */
  'folder',
  /** A shell command that is run. */
  'shell',
  /** Something that the table cannot account for. */
  'unknown',
] as const;
export type ValueRole = (typeof VALUE_ROLES)[number];

/**
 * Flags by the role of their value; `switch` flags take none. Each entry is a list of flags separated by spaces,
 * in which `-abc` is one flag. Single letters may be clustered when typed.
 */
export type Flags = { readonly [Role in ValueRole | 'switch']?: string };

export interface ProgramTable {
  readonly names: readonly string[];
  /**
   * Patterns by action. A pattern is matched against the operands from the first on, and may stop short of the last.
   * In a word, `*` is any text and `a|b` is either; `**` is any number of words; `$` is the end of the operands.
   * A word that starts with `-` is a flag that must be present, as in `--force|-f` or `--dry-run=client|server`.
   * The pattern with the most words wins, and the graver action among equals.
   */
  readonly commands?: { readonly [Name in Action]?: readonly string[] };
  /** The action if no pattern matches. Default: `unknown`. */
  readonly otherwise?: Action;
  /** The roles of the operands that follow the matched pattern. The last role repeats. Default: `text`. */
  readonly operands?: readonly ValueRole[];
  readonly flags?: Flags;
  /** States that every flag that writes, runs or sends something is listed. Without it, an unlisted flag is an unknown effect. */
  readonly otherFlags?: 'harmless';
  /** The registry that `restore` and `install` draw on. */
  readonly ecosystem?: Ecosystem;
}
