import { type Call, subjectOf } from '../model/call.ts';
import { type Effect, LOCAL } from '../model/effect.ts';
import type { Machine } from '../model/machine.ts';
import type { Policy } from '../policy/policy.ts';

export function analyse(call: Call, _machine: Machine, _settings: Policy): Effect[] {
  const invocation = { program: call.tool, args: [], cwd: call.cwd, place: LOCAL };
  const span = { start: 0, end: subjectOf(call).length };
  return [{ kind: 'unknown', cause: 'program', what: call.tool, place: LOCAL, span, invocation, committed: false }];
}
