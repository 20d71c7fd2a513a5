import { DAY_MS } from '../../core/text/units.ts';
import { caveatsOf, findRequest, pendingRequests, requireAnswerable } from '../../gate/person/answers.ts';
import { describeGrant } from '../../gate/person/grant-rules.ts';
import { previewGrant } from '../../gate/person/preview.ts';
import { isAway, readAbsence } from '../../state/approvals/away.ts';
import { addGrant, type Grant } from '../../state/approvals/grants.ts';
import { idOf, openRequests } from '../../state/approvals/requests.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import { narrowestGrant } from '../suggest/suggest.ts';
import type { Approvals, GrantOffer } from './replies.ts';

const GRANT_MS = 30 * DAY_MS;

export function readApprovals(home: string): Approvals {
  const waiting = pendingRequests(home);
  const answered = openRequests(home)
    .list()
    .filter(({ state }) => state !== 'pending');
  // A call that is answered between the two readings is in both.
  const requests = new Map([...waiting, ...answered].map((request) => [request.key, request]));
  const calls = [...requests.values()].map((request) => {
    const { key, record, input, state, expires, atPrompt } = request;
    return { id: idOf(key), key, record, input, state, expires, atPrompt, caveats: caveatsOf(home, request) };
  });
  return { calls, awayUntil: isAway(home) ? readAbsence(home)?.until : undefined };
}

/** It changes nothing, and throws if no grant can cover the call. */
export function offerGrant(home: string, key: string): GrantOffer {
  const grant = grantFor(home, key);
  const { freed, stopped } = previewGrant(home, grant);
  const subjects = (records: readonly VerdictRecord[]): string[] => records.map(({ subject }) => subject);
  return { grant, allows: describeGrant(grant), freed: subjects(freed), stopped: subjects(stopped) };
}

/** Makes the grant that was offered, unless it would now allow something else than the person has read. */
export function acceptGrant(home: string, key: string, allows: string): Grant {
  const grant = grantFor(home, key);
  if (describeGrant(grant) !== allows) throw new Error('The grant has changed since its preview. Look at it again.');
  addGrant(home, grant);
  return grant;
}

function grantFor(home: string, key: string): Grant {
  const request = findRequest(home, key);
  requireAnswerable(home, request);
  const { record, input, session } = request;
  const grant = record.call && narrowestGrant(home, { ...record.call, input, session });
  if (!grant)
    throw new Error('No narrow grant covers this call. Approve it once, or write one with "gatehouse grant".');
  return { ...grant, expires: new Date(Date.now() + GRANT_MS).toISOString() };
}
