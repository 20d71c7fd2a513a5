import type { Call } from '../core/call.ts';
import type { Transcript } from '../core/conversation.ts';
import type { Environment } from '../core/environment.ts';
import type { FindLock } from '../core/ladder/lock.ts';
import type { Notice, Observation } from '../core/observation.ts';
import type { Presence } from '../core/presence.ts';
import type { RenderedVerdict, Verdict } from '../core/verdict.ts';
import type { Delivery } from '../state/approvals/requests.ts';
import type { Snapshots } from './recovery/undo/snapshots.ts';

/** A sandbox from which code can change nothing but the workspace, and reach only the model and the registries' downloads. */
export interface Confinement {
  /** Whether it still guards all that it did at its start. */
  isIntact(): boolean;
  readonly snapshots: Snapshots;
}

export interface GateOptions {
  /** The home that holds the user's policy and the gate's state. By default, that of whoever runs the gate. */
  readonly home?: string;
  /** The variables that say where a host keeps its settings, hold a model's key, and go to its program. By default, none. */
  readonly env?: Environment;
  /** Tells the files that the agent cannot read, and that a verdict must therefore not quote. */
  readonly isHidden?: (path: string) => boolean;
  /** Set by `gatehouse run` alone, on the gate that only its sandbox can reach. No call, file or variable can claim it. */
  readonly confinement?: Confinement;
}

/** What a host says of a call, beside the call itself. */
export interface Origin
  extends Pick<Call, 'session' | 'planning' | 'mode' | 'typesUnseen' | 'needsPerson' | 'server'>,
    Presence {
  readonly host: string;
  readonly event?: string;
  readonly subagent?: string;
  /** The id of the process that started the hook. */
  readonly caller?: number;
  /** The host's id for the call, which its result carries too. */
  readonly callId?: string;
  /** Whether the reply carries a notice to the agent. By default that to a call does not, and that to any other event does. */
  readonly takesNotice?: boolean;
  readonly delivery?: Delivery;
  readonly transcript?: Transcript;
  readonly findLock?: FindLock;
  /** The folders that the person added to the workspace when starting the host. */
  readonly findFolders?: () => Promise<readonly string[]>;
}

export interface Outcome {
  readonly verdict: RenderedVerdict;
  /** The verdict's id in the ledger, if it was recorded. */
  readonly id?: string;
  /** What went wrong beside the verdict, for the person to see. */
  readonly warning?: string;
  /** News for the agent that is not about this call. */
  readonly forAgent?: string;
}

/** Calls come as outside input, in the form that `check --batch` takes. No method rejects: a failure is a deny. */
export interface Gate {
  /** Judges a call that will not run. Nothing is recorded, and its paths need not exist. */
  check(input: unknown): Promise<RenderedVerdict>;
  /** The verdict on a call's known-bad artifacts alone, if it has any or they cannot be looked up. No model is asked. */
  screen(input: unknown, origin: Origin): Promise<Verdict | undefined>;
  /** Judges a call that is about to run, and records the verdict before giving it. */
  decide(input: unknown, origin: Origin): Promise<Outcome>;
  /** Records a verdict that was reached without `decide`, such as on a payload that cannot be read. */
  refuse(verdict: Verdict, origin: Origin): Promise<Outcome>;
  /** Takes note of an event that needs no verdict. A failure is a warning. */
  observe(event: Observation, origin: Origin): Promise<Notice>;
}
