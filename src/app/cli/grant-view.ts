import { describeGrant } from '../../gate/person/grant-rules.ts';
import type { Grant, StoredGrant } from '../../state/approvals/grants.ts';
import { localTime, paint, visible } from './terminal.ts';

export const GRANTS_VOID = 'The managed policy is the only source of rules, so no grant has any effect.';

/** Where a grant holds, and for how long. */
export function describeReach({ scope, expires }: Grant): string {
  const until = expires ? `until ${localTime(expires)}` : 'until it is revoked';
  if (scope.kind === 'always') return `everywhere, ${until}`;
  return `in ${scope.kind === 'session' ? `session ${scope.session}` : scope.project}, ${until}`;
}

/** A grant as one row of a list. */
export function showGrantLine({ id, file, grant }: StoredGrant): string {
  if (!grant) return `${id}  ${paint('red', 'unreadable')}  ${visible(file)} allows nothing`;
  const note = grant.note ? `  (${visible(grant.note)})` : '';
  return `${id}  ${visible(describeGrant(grant))}  ${paint('dim', visible(describeReach(grant)))}${note}`;
}
