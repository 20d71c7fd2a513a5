import type { Call } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import type { Decision } from '../../core/verdict.ts';
import type { HookContext } from './adapter.ts';
import type { FileChange } from './file-change.ts';
import type { Launch } from './launch.ts';

/** A user's own hook, or an administrator's, which no project or user can switch off. */
export const SCOPES = ['managed', 'user'] as const;
export type HookScope = (typeof SCOPES)[number];

/** The user and the project whose host settings are read or changed. Paths are native. */
export interface InstallContext extends Pick<HookContext, 'home' | 'env'> {
  readonly workspace: string;
}

/** A hook of the gate in one of a host's settings files. */
export interface Wiring {
  readonly file: string;
  readonly scope: HookScope;
  /** As the host would start it in the workspace. */
  readonly launch: Launch & { readonly env: Environment };
  /** The settings that switch it off in the workspace. */
  readonly disabledBy: readonly string[];
  /** What it lacks of what `install` writes. */
  readonly faults: readonly string[];
  /** Set if nothing stops calls when the file that the host loads is damaged, whatever guard the launch has. */
  readonly lacksGuard?: boolean;
}

/** What a host's settings say in one workspace. */
export interface HostSetup {
  readonly wirings: readonly Wiring[];
  /** Why settings files cannot be read. */
  readonly unreadable: readonly string[];
  /** The permission mode that a run starts in, if the settings name one. */
  readonly mode?: string;
  /** The name that hook payloads give that mode, if a policy can forbid it. */
  readonly modeKind?: Call['mode'];
  /** Whether that mode runs every call on which the gate has no opinion. */
  readonly bypasses?: boolean;
  readonly sandboxed?: boolean;
  /** Whether the host runs a command of the user's when it waits for them. */
  readonly alerts?: boolean;
  /** Whether it tells the gate, which then alerts the policy's channels. */
  readonly reportsWaits?: boolean;
  /** What to tell a person who wants to change the mode, the sandbox or the alerts. `doctor` is silent on a topic that has none. */
  readonly advice: Readonly<Partial<Record<'mode' | 'sandbox' | 'alerts', string>>>;
  /** What `install` says after it has changed a hook. */
  readonly reminders?: Readonly<Partial<Record<HookScope, string>>>;
}

/** Installs the hook in one host, and inspects that host's settings. */
export interface Installer {
  readonly host: string;
  readonly title: string;
  /** The oldest version that the hook is known to work with. */
  readonly testedVersion: string;
  /** The host's program, which prints its version for `--version`. */
  readonly program: string;
  /** Both give the changes in a safe order, the hook's own file among them, and throw if one cannot be made safely. */
  planInstall(scope: HookScope, context: InstallContext): FileChange[];
  planUninstall(scope: HookScope, context: InstallContext): FileChange[];
  inspect(context: InstallContext): HostSetup;
  /** The payload with which the host would announce a shell command. */
  payloadFor(command: string, cwd: string): Record<string, unknown>;
  /** What the host would make of a hook's standard output. */
  readReply(output: string): { readonly decision: Decision; readonly message: string };
}
