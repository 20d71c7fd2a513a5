import type { Policy } from '../../core/policy/policy.ts';
import { counted } from '../../core/text/counts.ts';
import { pendingRequests } from '../../gate/person/answers.ts';
import { readGrants } from '../../state/approvals/grants.ts';
import { type Diagnosis, ok, warning } from './finding.ts';

export function examineApprovals(home: string): Diagnosis {
  const { length } = pendingRequests(home);
  if (length === 0) return ok('approvals', 'No call waits for approval.');
  const text = `${counted(length, 'call waits', 'calls wait')} for approval.`;
  return warning('approvals', text, 'Run "gatehouse pending".');
}

export function examineGrants(home: string, { managedOnly }: Policy): Diagnosis {
  const grants = readGrants(home);
  const idle = grants.find(({ grant }) => managedOnly || !grant);
  if (!idle) return ok('grants', `${counted(grants.length, 'grant is', 'grants are')} in force.`);
  const cause = managedOnly ? 'the managed policy is the only source of rules' : 'its file cannot be read';
  return warning('grants', `Grant ${idle.id} allows nothing: ${cause}.`, `Run "gatehouse grants revoke ${idle.id}".`);
}
