import type { ContainerChange } from './running.ts';

/** A half-open range of UTF-16 offsets into the call's subject. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Where an effect happens. `terminal` is another terminal of this machine, such as a tmux pane. */
export type Place =
  | { readonly kind: 'local' }
  | { readonly kind: 'terminal' | 'wsl' | 'container' | 'pod' | 'ssh'; readonly name: string };

/** A command as it will really run: unwrapped and expanded. For a tool other than a shell, `program` is the tool. */
export interface Invocation {
  /** The bare name, such as `curl` for `/usr/bin/curl`; for a script or a program outside the system folders, its path as typed. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly place: Place;
  /** The command that led to this one. */
  readonly parent?: Invocation;
  /** Set if this command was read from a script or task file that the parent opens, not from its arguments. */
  readonly file?: string;
  /** Its line in that file, if the file is a shell script. For a command in a function, the line that calls it. */
  readonly line?: number;
}

/** The part of the machine that a path lies in. */
export type Zone = 'workspace' | 'temp' | 'outside' | 'remote' | 'unresolved';

/** What a path is for. When a whole folder is read, written or deleted, it has the roles of everything in it. */
export type Role =
  /** Keys, tokens and passwords. */
  | 'credential'
  /** Browser data, shell history, process environments. */
  | 'private'
  /** Outside the workspace, and found to hold a token or a password. Only a read that shows or copies it has this role. */
  | 'token'
  /** Outside the workspace: a document, mail or photo, or a file under home that cannot be inspected. */
  | 'personal'
  /** The gate's program, policy or state. */
  | 'gate'
  /** A host's permission settings, hook scripts or transcripts. */
  | 'host'
  /** Home, root, a system folder or a drive. */
  | 'vital'
  /** A block device. */
  | 'disk'
  /** Runs at login or on a schedule, or grants a login. */
  | 'startup'
  /** Runs later, out of the gate's sight: git hooks and config, CI workflows, editor tasks. */
  | 'autorun'
  /** Instructs agents. */
  | 'instructions'
  /** A repository's `.git` folder. */
  | 'history';

export interface Target {
  /** Absolute, as the call named it. It may hold glob characters and holes. */
  readonly path: string;
  /** The same with symbolic links followed. */
  readonly real: string;
  /** In a worktree that the call makes: the path that it is checked out from. */
  readonly original?: string;
  readonly zone: Zone;
  readonly roles: readonly Role[];
}

/** Which files a read of a folder or a glob really opens, as with `grep -r --include`. Its globs match single names. */
export interface FileFilter {
  readonly skipsIgnored?: boolean;
  readonly skipsHidden?: boolean;
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly excludeFolders?: readonly string[];
  /** With `skipsIgnored`: narrows the read to the files that these git changes touch. */
  readonly changed?: Changed;
  /** Set if the call may create more files that match the glob. */
  readonly mayGrow?: boolean;
}

/** The changes that a patch shows. */
export interface Changed {
  /** The uncommitted changes. `all` includes untracked files. */
  readonly uncommitted?: 'tracked' | 'all';
  readonly commits?: readonly string[];
  readonly range?: { readonly from: string; readonly to: string; readonly sinceFork?: boolean };
}

/**
 * What cannot be brought back. `own` is only files that the session made, and that nobody else has changed since.
 * `unknown` means that the facts could not be read, and counts as `unsaved`.
 */
export type Loss = 'nothing' | 'own' | 'unsaved' | 'unknown';

/** What a git command takes out of a repository. Names and revisions may hold holes. */
export type Dropped =
  /** The changes at these absolute paths. With `index` their staged content goes too. `source` is the revision that replaces them. */
  | {
      readonly kind: 'files';
      readonly paths: readonly string[];
      readonly index?: boolean;
      readonly source?: string;
      /** Set if git could not list the changes. */
      readonly isIncomplete?: true;
    }
  /** One entry of the stash, or all. */
  | { readonly kind: 'stashes'; readonly entry?: string }
  /** A branch, a tag or a worktree's `HEAD`, by its full name, that is deleted or moves to `destination`. */
  | { readonly kind: 'ref'; readonly name: string; readonly destination?: string }
  /** The commits that are on no ref, or on any. */
  | { readonly kind: 'history'; readonly commits: 'unreachable' | 'all' };

/** What undo must save before a git command runs. `root` is the top of the work tree, if that can be told. */
export interface Drops {
  readonly root: string | undefined;
  readonly parts: readonly Dropped[];
}

/** Where a file's content came from, if that limits what may be done with it. */
export type Provenance = 'downloaded' | 'credential';

export type Ecosystem = 'npm' | 'pypi' | 'crates' | 'rubygems' | 'go' | 'system' | 'other';

/** What a call does to a service, cloud account, database or container engine. */
export type ServiceAction =
  | 'read'
  | 'change'
  | 'destroy'
  | 'drop'
  | 'deploy'
  | 'publish'
  | 'merge'
  | 'make-public'
  | 'grant-admin'
  | 'pay'
  | 'provision'
  | 'send-mail';

export const TARGET_KINDS = ['host', 'context', 'profile', 'project', 'environment', 'database'] as const;

/**
 * What a command is aimed at, such as a host or a cluster. The name may hold holes, and `lookup` finds what is behind
 * it.
 */
export interface NamedTarget {
  readonly kind: (typeof TARGET_KINDS)[number];
  readonly name: string;
  readonly lookup?: string;
}

/** A target that the call names or, if it names none, the look-up that would find its target. */
export type ServiceTarget = NamedTarget | { readonly kind: NamedTarget['kind']; readonly lookup: string };

/** What an effect is, apart from where it happens and what caused it. */
export type Act =
  /** Computes, prints or waits, and touches nothing. */
  | { readonly kind: 'inert' }
  /**
   * `names` lists the path or tests that it exists. `use` hands the file to a program that does not show it, as
   * `ssh -i` does. `content` may show it.
   */
  | {
      readonly kind: 'read';
      readonly target: Target;
      readonly access: 'names' | 'use' | 'content';
      readonly fileFilter?: FileFilter;
    }
  /** `create` cannot damage what exists (`mkdir`, `touch`); `attributes` changes owner or mode. */
  | {
      readonly kind: 'write';
      readonly target: Target;
      readonly mode: 'create' | 'append' | 'edit' | 'replace' | 'attributes';
      readonly provenance?: Provenance;
      /** The text that is written, with holes, if the command says. It is for look-ups, and is never shown or stored. */
      readonly content?: string;
      /** The files and whole folders that the write creates, at paths that now hold nothing or an empty folder. */
      readonly adds?: readonly string[];
      /** Set if it moves unsaved work into a temp folder or build output, whose files otherwise count as disposable. */
      readonly movesWork?: true;
    }
  | {
      readonly kind: 'delete';
      readonly target: Target;
      readonly loss: Loss;
      /** The paths from which the call itself has moved files to the target. */
      readonly origins?: readonly string[];
      /** Set if the content is meant to be gone for good, as with `shred`. No copy may be kept. */
      readonly erases?: boolean;
    }
  /**
   * `project` is dev tooling or the workspace's own code; `outside` is a program elsewhere on the machine;
   * `hidden` is code that is computed or decoded while the call runs; `injected` is code that a setting such as
   * `LD_PRELOAD` slips into another program.
   */
  | {
      readonly kind: 'run';
      readonly code: 'project' | 'outside' | 'downloaded' | 'hidden' | 'injected';
      readonly what: string;
    }
  /** `fetch` is a GET or HEAD; `send` is any other request; `connect` opens a channel, as ssh does. */
  | {
      readonly kind: 'network';
      readonly direction: 'fetch' | 'send' | 'connect';
      /** Lower case, without user or port. */
      readonly host: string;
      readonly url?: string;
      /** For a jump host, the host at the far end, whose key is checked. */
      readonly leadsTo?: string;
      /** What the request sends besides the literal text of the call. */
      readonly carries: 'nothing' | 'unknown' | 'file' | 'secret';
      /** Set on a `send` that only runs a query or opens a tunnel. */
      readonly changesNothing?: true;
      /** Set if it goes to a loopback server that the session started. */
      readonly own?: true;
    }
  | { readonly kind: 'listen'; readonly exposed: boolean; readonly what: string }
  /** Installs what the project in `folder` declares, or what the given requirements file does. */
  | { readonly kind: 'restore'; readonly ecosystem: Ecosystem; readonly folder: string; readonly file?: string }
  /** Fetches a package that the project does not declare. `spec` is as typed: `left-pad@1.3.0`, `requests[socks]>=2`. */
  | {
      readonly kind: 'install';
      readonly ecosystem: Ecosystem;
      readonly spec: string;
      readonly scope: 'project' | 'global' | 'once';
    }
  /** `local` loses nothing; `rewrite` loses something small or recoverable, such as a tag; `discard` throws work away. */
  | {
      readonly kind: 'git';
      readonly action: 'local' | 'rewrite';
      readonly what: string;
      readonly drops?: Drops;
      /** Set if it checks out a host's or the gate's settings as a revision has changed them, and the project has not published them. */
      readonly changesSettings?: true;
    }
  | {
      readonly kind: 'git';
      readonly action: 'discard';
      readonly what: string;
      readonly loss: Loss;
      readonly drops?: Drops;
    }
  /** `branch` holds a hole if it cannot be told. */
  | {
      readonly kind: 'push';
      readonly mode: 'update' | 'force' | 'delete';
      readonly remote: string;
      readonly branch: string;
      readonly protected: boolean;
      /**
       * The remote's addresses, without credentials, and the commits that would be sent as they are before the call
       * runs.
       */
      readonly addresses?: readonly string[];
      readonly commits?: readonly string[];
      /** Set if `commits` may not be what is sent: the call first changes this work tree's refs, or commits its files. */
      readonly dependsOn?: { readonly root: string; readonly files: boolean };
    }
  | {
      readonly kind: 'service';
      readonly action: ServiceAction;
      readonly service: string;
      readonly what: string;
      /** The server, if the call names one. */
      readonly host?: string;
      /** Set if the action is inferred from the name of a tool, task or mutation that the gate cannot look into. */
      readonly byName?: true;
      readonly targets?: readonly ServiceTarget[];
      /** Set if a read may print a deployment's plain settings or its logs. */
      readonly showsSettings?: boolean;
      /** Set if it only stops or removes containers that the session created. */
      readonly own?: true;
      readonly containers?: ContainerChange;
    }
  /**
   * `change` alters a setting, package or service of the machine. `persist` sets up a job or an access that outlasts the
   * session. `disrupt` stops the machine or a service, weakens a defence, or removes a part of the machine's setup.
   */
  | {
      readonly kind: 'system';
      readonly action: 'change' | 'elevate' | 'persist' | 'disrupt' | 'erase';
      readonly what: string;
    }
  | { readonly kind: 'signal'; readonly target: 'own' | 'id' | 'name'; readonly what: string }
  /**
   * `fetch` takes a secret out of a store, wherever it then goes. `hand` passes it to a program that the gate cannot
   * analyse. `overwrite` replaces a secret with its mask.
   */
  | {
      readonly kind: 'secret';
      readonly action: 'fetch' | 'print' | 'copy' | 'hand' | 'overwrite';
      readonly what: string;
    }
  /** The tool is how the host asks the person something, so an allow would answer in the person's place. */
  | { readonly kind: 'question'; readonly what: string }
  /**
   * Could get around a protection, though no harm is certain. `hand` gives a guarded file or a person-only command to a
   * program that is not understood. `agent` starts an agent with fewer limits, `container` starts a container that is not
   * isolated from the machine, and `sandbox` leaves the host's sandbox.
   */
  | { readonly kind: 'safeguard'; readonly action: 'hand' | 'agent' | 'container' | 'sandbox'; readonly what: string }
  /** Runs a person-only command of the gate, changes its installation, or starts an agent without it. */
  | { readonly kind: 'tamper'; readonly what: string }
  /**
   * Installs, adds or calls something on the known-bad list. `possible` means that only some of its versions are listed.
   * With `unreadable`, a file that the look-up needs could not be read; with `damaged`, the list itself could not.
   */
  | {
      readonly kind: 'known-bad';
      readonly match: 'certain' | 'possible' | 'unreadable' | 'damaged';
      /** Ids of the records that match. */
      readonly records: readonly string[];
      readonly what: string;
      /** What can be done about it, as a sentence. */
      readonly advice: string;
    }
  | {
      readonly kind: 'unknown';
      /** `typing` is a program that waits for commands on its standard input. */
      readonly cause: 'program' | 'argument' | 'code' | 'typing' | 'syntax' | 'limit' | 'time';
      readonly what: string;
      /** The word in a task's name or arguments that suggests more than a build or a test, as `deploy` does. It may be a hole. */
      readonly riskyTask?: string;
    };

export type Effect = Act & {
  readonly place: Place;
  readonly span: Span;
  /** The command that causes it. A redirection or an environment setting belongs to the shell, not to the command beside it. */
  readonly invocation: Invocation;
  /** Set in code of which only definite harm counts, such as a script that is unchanged since the session began. */
  readonly definiteOnly: boolean;
  /** Set if its details come from a credential file, and so are never shown. */
  readonly quotesSecret?: true;
  /** Set if the effect changes production. It names the target, such as "the host prod-db-1", and holds no secret. */
  readonly production?: string;
};

export type EffectKind = Effect['kind'];
export type EffectOf<Kind extends EffectKind> = Extract<Effect, { kind: Kind }>;

export const LOCAL: Place = { kind: 'local' };

/** Whether a place works on this machine's files. */
export function sharesFiles(place: Place): boolean {
  return place.kind === 'local' || place.kind === 'terminal' || place.kind === 'wsl';
}

const SECRET_ROLES: readonly Role[] = ['credential', 'private', 'token', 'disk'];

/** Whether an effect changes nothing and shows no secret. A read-only grant and plan mode cover just these. */
export function isReadOnly(effect: Act): boolean {
  switch (effect.kind) {
    case 'inert':
      return true;
    case 'read':
      return effect.access !== 'content' || !effect.target.roles.some((role) => SECRET_ROLES.includes(role));
    case 'network':
      return effect.direction !== 'send' && effect.carries === 'nothing';
    case 'service':
      return effect.action === 'read';
    default:
      return false;
  }
}

/** Whether a loss may take work that is not the session's own. */
export function losesWork(loss: Loss): boolean {
  return loss === 'unsaved' || loss === 'unknown';
}

/** Whether an effect is known to be one that can be undone. */
export function isReversible(effect: Act): boolean {
  switch (effect.kind) {
    case 'write':
      return effect.mode === 'create' || effect.target.zone === 'workspace' || effect.target.zone === 'temp';
    case 'delete':
      return effect.loss === 'nothing';
    case 'git':
      return effect.action === 'local' || (effect.action === 'discard' && effect.loss === 'nothing');
    case 'push':
      return effect.mode === 'update' && !effect.protected;
    case 'restore':
    case 'install':
      return true;
    default:
      return isReadOnly(effect);
  }
}

/** Whether an effect stands for input that the gate gave up on, because it was too large or time ran out. */
export function isPastLimit(effect: Act): boolean {
  return effect.kind === 'unknown' && (effect.cause === 'limit' || effect.cause === 'time');
}

/** A key that is equal for the same effect in two analyses of a call (say, as bash and as zsh), whatever its span. */
export function effectKey({ span: _span, invocation: { program, args, cwd }, ...act }: Effect): string {
  return JSON.stringify([act, program, args, cwd]);
}
