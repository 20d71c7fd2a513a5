import { judge } from './ladder/judge.ts';
import { currentHome, PLATFORM } from './machine/locations.ts';
import { createMachine } from './machine/machine.ts';
import { loadPolicy } from './machine/policy-files.ts';
import { readCall, verdictOnFailure } from './model/read-call.ts';
import type { Verdict } from './model/verdict.ts';

export interface Gate {
  /** Judges a call, in the form that `check --batch` takes. It records nothing and never rejects. */
  check(input: unknown): Promise<Verdict>;
}

export function createGate(): Gate {
  const defaults = { home: currentHome(), platform: PLATFORM };
  return {
    async check(input) {
      try {
        const call = readCall(input, defaults);
        return judge(call, loadPolicy(call), createMachine(call)).verdict;
      } catch (error) {
        return verdictOnFailure(error);
      }
    },
  };
}
