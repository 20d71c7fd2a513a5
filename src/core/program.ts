import type { Ecosystem, ServiceTarget } from './effect.ts';

/**
 * The form in which a command-line program is described, by the catalogue and by a user's policy alike.
 * An entry says what a program does and decides nothing. `catalogue/README.md` explains the form with examples.
 */

/** What a command can be said to do, from the mildest to the most harmful. */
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
  /** Sends mail or messages to people. */
  'send-mail',
  /** Buys or starts costly compute. */
  'provision',
  /** Moves money. */
  'pay',
  /** Grants administrator rights. */
  'grant-admin',
  /** Opens data to everyone. */
  'make-public',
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

/** What a development tool may do besides its action. */
export const TRAITS = [
  /** Rewrites its operands in place and keeps their meaning, as a formatter does. */
  'rewrites',
  /** Fetches the project's declared dependencies before it builds. */
  'restores',
  /** Its operands name tasks that the project defines in code. */
  'runs-tasks',
  'runs-tests',
  /** Compiles and starts the project's program, as `cargo run` does. */
  'runs-program',
  /** Starts a JavaScript or Python application, as `next dev` does. */
  'runs-application',
  /** Loads the application with the database of the selected environment. */
  'loads-database',
  /** Takes build properties, as `-Dname=value` or `name=value`. */
  'takes-properties',
] as const;
export type Trait = (typeof TRAITS)[number];

/** What an operand, or the value of a flag, is to the program. */
export const VALUE_ROLES = [
  /** Plain text. */
  'text',
  /** Text that only names a resource, even if it looks like a URL. */
  'name',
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
  /** A file or folder that a build makes. */
  'output',
  /** The same, if the folder is emptied first. */
  'clean-output',
  /** A file that is filled from the network. */
  'download',
  /** A file, or a folder with all below it. */
  'delete',
  /** The folder that the program works in. */
  'folder',
  /** A shell command that is run. */
  'shell',
  /** A URL that is fetched. */
  'url',
  /** The server, which gets the client's credentials. */
  'server',
  /** A settings file, which may in turn name a server or a program to run. */
  'settings',
  /** The address to serve on. A flag without a value means every address. */
  'listen',
  /** Something that the table cannot account for. */
  'unknown',
] as const;
export type ValueRole = (typeof VALUE_ROLES)[number];

/** `switch` flags take no value, `pair` flags take two of plain text, and an `unknown-switch` is not accounted for. */
export const FLAG_ROLES = [...VALUE_ROLES, 'switch', 'pair', 'unknown-switch'] as const;
export type FlagRole = (typeof FLAG_ROLES)[number];

/** Roles of an operand that ends the flags and takes all the words that are left. */
export const REST_ROLES = [
  /** A program with its arguments, which is run. */
  'command',
  /** Words that are joined and given to a shell. */
  'script',
  /** Arguments for the project's own code, or for the entry's handler to follow. */
  'arguments',
] as const;
export type OperandRole = ValueRole | (typeof REST_ROLES)[number];

/**
 * Flags by role. Each list is separated by spaces. In it, `-abc` is one flag, `-W*` is every flag that starts so, and
 * `-#` is a number such as `-20`. Single letters may be clustered when typed.
 */
export type Flags = { readonly [Role in FlagRole]?: string };

/** The same, where a long list may be broken into several strings. */
export type FlagLists = { readonly [Role in FlagRole]?: string | readonly string[] };

/**
 * A pattern is matched against the operands from the first on, and may stop short of the last.
 * In a word, `*` is any text and `a|b` is either; `**` is any number of words; `$` is the end of the operands.
 * A word that starts with `-` is a flag that must be present, as in `--force|-f` or `--dry-run=client|server`.
 * After `!`, a flag must be absent and an operand must be none of those listed.
 */
export type Patterns<Name extends string> = { readonly [Each in Name]?: readonly string[] };

/** What can be said of a program and of each of its subcommands. A subcommand inherits what it does not say itself. */
export interface Description {
  /** The pattern with the most words wins, and the more harmful action among equals. */
  readonly commands?: Patterns<Action>;
  /** Further actions and traits. Every one with a pattern that matches counts. */
  readonly also?: Patterns<Action | Trait>;
  /** The roles of the operands that follow the subcommand. The last role repeats. Default: `text`. */
  readonly operands?: readonly OperandRole[];
  /** The role of the last operand, if it differs, as a destination's does. */
  readonly lastOperand?: ValueRole;
  readonly flags?: FlagLists;
  /** Paths and URLs that it works on without being given them, separated by spaces, by role. */
  readonly implicit?: { readonly [Role in ValueRole]?: string };
  /** Names from the entry's `flagSets`, separated by spaces. */
  readonly include?: string;
  /** Environment variables, separated by spaces, by the role of their value. */
  readonly variables?: { readonly [Role in ValueRole]?: string };
  /** Where each kind of target comes from: flags, variables, an operand's number or `@lookup`. The first given counts. */
  readonly targets?: { readonly [Kind in ServiceTarget['kind']]?: string };
  /** Where its `command`, `script` and `shell` values run, if not on this machine. */
  readonly place?: 'ssh' | 'pod' | 'container';
  /** By patterns of operands, separated by commas. The first that fits counts. */
  readonly subcommands?: Readonly<Record<string, Subcommand>>;
  /** Code that reports what the data cannot say, in addition to it. */
  readonly handler?: string;
}

export interface Subcommand extends Description {
  /** Its action, unless a longer pattern matches. */
  readonly action?: Action;
  /** Code that gets the remaining words unparsed, in place of the data. */
  readonly parser?: string;
  /** The remaining words are a command line of this other program of the catalogue. */
  readonly delegate?: string;
}

export interface ProgramTable extends Description {
  readonly names: readonly string[];
  /** What its flags were checked against, such as `jq 1.7 --help`. They are then all listed. Absent: from memory. */
  readonly checked?: string;
  /** It is also installed under names with a version or variant, as `python3.12` and `mkfs.ext4` are. */
  readonly versioned?: true;
  /** A `client` talks to a service, and a `toolchain` hands its arguments to the project's code. */
  readonly kind?: 'client' | 'toolchain';
  /** The language of the code that a toolchain runs, if the gate reads it. */
  readonly language?: 'javascript' | 'python';
  /**
   * `words` has no clusters, and takes one dash or two. `windows` also ignores letter case, and reads `/name:value` as
   * `-name=value`. Default: `exact` for a client, and else `abbreviated`.
   */
  readonly syntax?: 'abbreviated' | 'exact' | 'words' | 'windows';
  /** The action if no pattern matches. Default: `unknown`. */
  readonly otherwise?: Action;
  readonly flagSets?: Readonly<Record<string, FlagLists>>;
  /**
   * Without it, an unlisted flag is an unknown effect. `harmless` states that every flag that writes, runs or sends
   * something is listed. `parameters` accepts those of a read, unless they name a file or an address.
   */
  readonly otherFlags?: 'harmless' | 'parameters';
  /** The registry that `restore` and `install` draw on. */
  readonly ecosystem?: Ecosystem;
  /** Code that picks the operands that name the command, where patterns must not see the names of resources. */
  readonly commandWords?: string;
}
