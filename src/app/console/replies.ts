import type { Decision, Layer } from '../../core/verdict.ts';
import type { StoredGrant } from '../../state/approvals/grants.ts';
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
  /** The latest to make a call first. */
  readonly sessions: readonly SessionSummary[];
  /** One page, newest first. */
  readonly rows: readonly VerdictRow[];
  readonly hasOlder: boolean;
  /** How many calls pass the filter. The charts are of these. */
  readonly matching: number;
  readonly charts: Charts;
}

export interface Waiting extends Pick<ApprovalRequest, 'key' | 'record' | 'input' | 'confirms'> {
  readonly id: string;
  readonly caveats: readonly string[];
}

export interface Grants {
  readonly grants: readonly (StoredGrant & { readonly allows?: string })[];
  readonly managedOnly: boolean;
}

interface SessionProcesses {
  readonly id: string;
  readonly workspace?: string;
  readonly isHalted: boolean;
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
