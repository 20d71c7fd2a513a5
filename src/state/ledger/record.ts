import { BATCH, type Call, partsOf, subjectOf } from '../../core/call.ts';
import type { Effect } from '../../core/effect.ts';
import { isRecord } from '../../core/read-call.ts';
import { DECISIONS, isStopped, type RenderedEffect, type RenderedVerdict, strictness } from '../../core/verdict.ts';
import type { StoredRecord } from '../../platform/json-lines.ts';
import type { Edited } from '../redaction/edits.ts';
import { createRedactor, type Redactor } from '../redaction/redact.ts';

/** A verdict, and the circumstances in which it was given. */
export interface Judged {
  /** The agent host, such as `claude`. */
  readonly host: string;
  /** The host's name for the hook event. */
  readonly event?: string | undefined;
  /** Default: the call's. */
  readonly session?: string | undefined;
  readonly subagent?: string | undefined;
  /** Left out if the payload could not be read as a call. */
  readonly call?: Call | undefined;
  readonly verdict: RenderedVerdict;
  /** What analysis found. It only tells the secrets in scripts, and is not stored. */
  readonly analysed?: readonly Effect[] | undefined;
  readonly durationMs: number;
}

/** The stored form of a verdict. Its spans point into `subject`. */
export interface VerdictRecord extends StoredRecord, Omit<Judged, 'call' | 'verdict' | 'analysed'>, RenderedVerdict {
  readonly v: 1;
  readonly type: 'verdict';
  readonly id: string;
  /** ISO 8601, in UTC. */
  readonly time: string;
  readonly subject: string;
  readonly call?: Omit<Call, 'session'> | undefined;
  /** How many more effects there were than `effects` holds. */
  readonly omittedEffects?: number | undefined;
}

/** In characters. Together with `MOST_EFFECTS`, these keep a record under 512 KiB however its text is escaped. */
const LONGEST = { subject: 8000, input: 8000, sentence: 1000, name: 200 };
const MOST_EFFECTS = 30;
const ID_DIGITS = 12;

const FILE_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const FILE_CONTENT = new Set(['content', 'old_string', 'new_string', 'edits', 'new_source']);

/** A new record: without secrets or file contents, and of bounded size. */
export function toRecord(judged: Judged): VerdictRecord {
  const { host, event, subagent, call, session = call?.session, verdict, durationMs } = judged;
  const redactor = createRedactor();
  const name = (text: string): string => redactor.text(text, LONGEST.name).text;
  const sentence = (text: string): string => redactor.text(text, LONGEST.sentence).text;
  // These do not come from the call's words, so a password that happens to be the project's name hides nothing in them.
  const apart = createRedactor();
  const label = (text: string): string => apart.text(text, LONGEST.name).text;
  const folder = (text: string): string => apart.text(text, LONGEST.sentence).text;

  const { input, subject } = redactCall(redactor, call, verdict);
  redactor.learn(judged.analysed ?? []);
  for (const finding of verdict.effects) if (namesTarget(finding)) redactor.keep(finding.summary);
  const effects = strictest(verdict.effects).map((finding) => ({
    ...finding,
    summary: sentence(finding.summary),
    place: finding.place.kind === 'local' ? finding.place : { ...finding.place, name: name(finding.place.name) },
    span: subject.move(finding.span),
    rule: label(finding.rule),
  }));
  return {
    v: 1,
    type: 'verdict',
    id: newId(),
    time: new Date().toISOString(),
    host,
    session: session && label(session),
    subagent: subagent && label(subagent),
    event: event && label(event),
    subject: subject.text,
    ...verdict,
    rule: label(verdict.rule),
    reason: sentence(verdict.reason),
    next: verdict.next && sentence(verdict.next),
    span: verdict.span && subject.move(verdict.span),
    effects,
    omittedEffects: verdict.effects.length - effects.length || undefined,
    call: call &&
      input && {
        tool: label(call.tool),
        input,
        cwd: folder(call.cwd),
        workspace: folder(call.workspace),
        home: folder(call.home),
        platform: call.platform,
        planning: call.planning,
        mode: call.mode,
        needsPerson: call.needsPerson,
        typesUnseen: call.typesUnseen,
      },
    durationMs: Math.round(durationMs * 10) / 10,
  };
}

/** The `subject` that the record of this verdict would have. */
export function storedSubject(call: Call, verdict: RenderedVerdict): string {
  return redactCall(createRedactor(), call, verdict).subject.text;
}

/** The input goes first, as its field names give secrets away that the subject repeats. */
function redactCall(
  redactor: Redactor,
  call: Call | undefined,
  { span, effects }: RenderedVerdict,
): { readonly input: Call['input'] | undefined; readonly subject: Edited } {
  const input = call && redactor.input({ tool: call.tool, input: withoutContent(call) }, LONGEST.input);
  for (const finding of effects) if (namesTarget(finding)) redactor.keep(finding.summary);
  return { input, subject: redactor.text(call ? subjectOf(call) : '', LONGEST.subject, span?.start) };
}

/** Whether a summary says what is lost or changed. A routine write may be a password that analysis took for a file. */
function namesTarget(finding: RenderedEffect): boolean {
  return ['delete', 'push', 'signal'].includes(finding.kind) || (finding.kind === 'write' && isStopped(finding));
}

/** Whether a stored record is a verdict in the form that this version reads. */
export function isVerdictRecord(record: unknown): record is VerdictRecord {
  if (!isRecord(record)) return false;
  const { id, time, subject, decision, layer, rule, reason, effects } = record;
  return (
    record.v === 1 &&
    record.type === 'verdict' &&
    [id, time, subject, layer, rule, reason].every((field) => typeof field === 'string') &&
    DECISIONS.some((known) => known === decision) &&
    Array.isArray(effects)
  );
}

/** An id only names a record, so it need not be hard to guess. */
function newId(): string {
  return Math.floor(Math.random() * 16 ** ID_DIGITS)
    .toString(16)
    .padStart(ID_DIGITS, '0');
}

function withoutContent(call: Call): Call['input'] {
  const { tool, input } = call;
  if (tool === BATCH) return { calls: partsOf(call).map((part) => ({ tool: part.tool, input: withoutContent(part) })) };
  if (!FILE_TOOLS.has(tool)) return input;
  return Object.fromEntries(Object.entries(input).filter(([key]) => !FILE_CONTENT.has(key)));
}

/** The findings with the strictest decisions, in their own order. */
function strictest(findings: readonly RenderedEffect[]): readonly RenderedEffect[] {
  if (findings.length <= MOST_EFFECTS) return findings;
  const ranked = findings.toSorted((a, b) => strictness(b.decision) - strictness(a.decision));
  const kept = new Set(ranked.slice(0, MOST_EFFECTS));
  return findings.filter((finding) => kept.has(finding));
}
