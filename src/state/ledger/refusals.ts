import { MODEL_RULES } from '../../core/policy/builtin/model.ts';
import { ANSWER_RULES, type Refuser } from '../../core/verdict.ts';
import type { VerdictRecord } from './record.ts';

const REFUSERS = new Map<string, Refuser>([
  [MODEL_RULES.block.id, 'classifier'],
  [ANSWER_RULES.absent, 'absent-person'],
  [ANSWER_RULES.rejected, 'person'],
  [ANSWER_RULES.hostDenied, 'host'],
]);

/** Who denied a recorded call, if anyone did. Older records have no `refusedBy`, so their rule has to tell. */
export function refuserOf({ decision, refusedBy, layer, rule }: VerdictRecord): Refuser | undefined {
  if (decision !== 'deny') return undefined;
  return refusedBy ?? REFUSERS.get(rule) ?? (layer === 'floor' && !rule.startsWith('gate.') ? 'floor' : 'gate');
}

/** Whether a record tells of a no to an earlier call, rather than of a call. Only a host's event has an `event`. */
export function isRefusalRecord(record: VerdictRecord): boolean {
  const refuser = refuserOf(record);
  return refuser === 'host' || (refuser === 'person' && (!record.call || record.event === undefined));
}
