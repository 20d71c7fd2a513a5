import type { Decision, Layer, RenderedVerdict } from '../../core/verdict.ts';
import type { Grant, StoredGrant } from '../../state/approvals/grants.ts';
import type { ApprovalRequest } from '../../state/approvals/requests.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import type { ProcessReport } from '../../state/recovery/interventions.ts';

/** What the server tells the page. Both ship together, so none of this is a public format. */

/** As much of a verdict as lists and charts need. */
export interface VerdictRow
  extends Pick<
    VerdictRecord,
    'id' | 'host' | 'session' | 'subject' | 'decision' | 'layer' | 'rule' | 'durationMs' | 'usage'
  > {
  /** In milliseconds since 1970, as are all times here. */
  readonly at: number;
  readonly tool?: string;
  readonly workspace?: string;
}

export interface SessionSummary extends Pick<VerdictRow, 'host' | 'workspace'> {
  readonly id: string;
  readonly lastAt: number;
  readonly calls: number;
  /** How many were asked about or denied. */
  readonly stopped: number;
  readonly state: 'live' | 'idle' | 'halted';
}

/** One of the equal stretches of time into which the charts are cut. */
export interface Period {
  readonly start: number;
  readonly layers: Record<Layer, number>;
  inputTokens: number;
  outputTokens: number;
}

export interface Charts {
  readonly periods: readonly Period[];
  readonly topRules: readonly { readonly rule: string; readonly decision: Decision; readonly calls: number }[];
  readonly allowed: number;
  readonly latency: {
    readonly median: number;
    readonly p95: number;
    /** The calls that took at least `from` milliseconds, and less than the next band's. */
    readonly bands: readonly { readonly from: number; readonly calls: number }[];
  };
  readonly modelRequests: number;
}

export interface Activity {
  /** The latest to make a call first. Of many, only the latest and the chosen one. */
  readonly sessions: readonly SessionSummary[];
  readonly sessionCounts: { readonly all: number; readonly live: number };
  /** One page, newest first. */
  readonly rows: readonly VerdictRow[];
  /** Counted from 1. */
  readonly page: number;
  readonly pages: number;
  /** The `upto` that keeps these pages as they are. */
  readonly upto?: string;
  /** How many calls that pass the filter came after `upto`. */
  readonly arrived: number;
  /** How many calls pass the filter. The charts are of these. */
  readonly matching: number;
  readonly charts: Charts;
  /** How many lines of the ledger cannot be read. */
  readonly damaged: number;
}

/** A call that waits, or whose answer can still be changed. */
export interface HeldCall extends Pick<ApprovalRequest, 'key' | 'record' | 'input' | 'state' | 'expires' | 'atPrompt'> {
  readonly id: string;
  readonly caveats: readonly string[];
}

export interface Approvals {
  /** Those that wait come first, the oldest first. */
  readonly calls: readonly HeldCall[];
  /** Set while the person is away. */
  readonly awayUntil?: number;
}

/** The grant that would cover a held call, and what it would do to recent calls. */
export interface GrantOffer {
  readonly grant: Grant;
  readonly allows: string;
  readonly freed: readonly string[];
  readonly stopped: readonly string[];
}

export interface Trial {
  readonly command: string;
  /** The folder as it was understood. */
  readonly cwd: string;
  readonly isFolder: boolean;
  readonly verdict: RenderedVerdict;
}

export interface Grants {
  readonly grants: readonly (StoredGrant & { readonly allows?: string })[];
  readonly managedOnly: boolean;
}

export interface SessionProcesses {
  readonly id: string;
  readonly workspace?: string;
  readonly isHalted: boolean;
  readonly isHaltedSeparately: boolean;
  /** The id of the agent's process, if it is running. */
  readonly agent?: number;
  readonly processes: readonly ProcessReport[];
}

export interface Processes {
  readonly sessions: readonly SessionProcesses[];
  readonly isAllHalted: boolean;
  /** What to do on a system whose processes cannot be seen. */
  readonly advice?: string;
}
