import type { Call } from '../../src/core/call.ts';
import type { RenderedVerdict } from '../../src/core/verdict.ts';
import type { Judged } from '../../src/state/ledger/record.ts';

/** A shell command that was judged, with any part of the call or the verdict changed. */
export function judged(command: string, verdict: Partial<RenderedVerdict> = {}, call: Partial<Call> = {}): Judged {
  return {
    host: 'claude',
    event: 'PreToolUse',
    durationMs: 1.23,
    call: {
      tool: 'Bash',
      input: { command },
      cwd: '/project',
      workspace: '/project',
      home: '/home/user',
      platform: 'linux',
      session: 'first',
      ...call,
    },
    verdict: {
      decision: 'allow',
      layer: 'routine',
      rule: 'routine.read',
      reason: 'It reads.',
      effects: [],
      ...verdict,
    },
  };
}
