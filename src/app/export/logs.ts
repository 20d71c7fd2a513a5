import type { Decision } from '../../core/verdict.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import type { Collector } from './collector.ts';

/** The ledger in the JSON encoding of OTLP. */

type Attributes = Readonly<Record<string, string | number | undefined>>;

interface KeyValue {
  readonly key: string;
  readonly value: { readonly stringValue: string } | { readonly doubleValue: number };
}

export interface LogRecord {
  readonly timeUnixNano: string;
  readonly observedTimeUnixNano: string;
  readonly severityNumber: number;
  readonly severityText: string;
  readonly eventName: string;
  readonly body: { readonly stringValue: string };
  readonly attributes: readonly KeyValue[];
}

const SEVERITY_NUMBERS = { INFO: 9, WARN: 13, ERROR: 17 };
type Severity = keyof typeof SEVERITY_NUMBERS;
const SEVERITIES: Readonly<Record<Decision, Severity>> = { allow: 'INFO', pass: 'INFO', ask: 'WARN', deny: 'ERROR' };

export function verdictLog(record: VerdictRecord): LogRecord {
  return log('gatehouse.verdict', Date.parse(record.time) || 0, SEVERITIES[record.decision], JSON.stringify(record), {
    'log.record.uid': record.id,
    'session.id': record.session,
    'gatehouse.host': record.host,
    'gatehouse.tool': record.call?.tool,
    'gatehouse.workspace': record.call?.workspace,
    'gatehouse.decision': record.decision,
    'gatehouse.layer': record.layer,
    'gatehouse.rule': record.rule,
    'gatehouse.duration_ms': record.durationMs,
  });
}

/** Tells the collector that it will never get some records. */
export function gapLog(message: string, files: number): LogRecord {
  return log('gatehouse.gap', Date.now(), 'ERROR', message, { 'gatehouse.lost_files': files });
}

export function requestBody(resource: Collector['resource'], logRecords: readonly LogRecord[]): string {
  const scopeLogs = [{ scope: { name: 'gatehouse' }, logRecords }];
  return JSON.stringify({ resourceLogs: [{ resource: { attributes: keyValues(resource) }, scopeLogs }] });
}

function log(eventName: string, ms: number, severity: Severity, body: string, attributes: Attributes): LogRecord {
  const time = String(BigInt(ms) * 1_000_000n);
  return {
    timeUnixNano: time,
    observedTimeUnixNano: time,
    severityNumber: SEVERITY_NUMBERS[severity],
    severityText: severity,
    eventName,
    body: { stringValue: body },
    attributes: keyValues(attributes),
  };
}

function keyValues(attributes: Attributes): KeyValue[] {
  return Object.entries(attributes).flatMap(([key, value]): KeyValue[] => {
    if (typeof value === 'number') return [{ key, value: { doubleValue: value } }];
    // Half a surrogate pair is no UTF-8, and a collector may refuse a whole request over it.
    return typeof value === 'string' ? [{ key, value: { stringValue: Buffer.from(value).toString() } }] : [];
  });
}
