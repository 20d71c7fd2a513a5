import { expect } from 'vitest';
import type { Site } from '../../src/core/call.ts';
import { verdictOf } from './judge.ts';

/** Checks many commands at a site that is too slow to make for each. Every row that fails is reported. */
export function expectDecisions(site: Site, rows: readonly (readonly [decision: string, command: string])[]) {
  for (const [decision, command] of rows) {
    const verdict = verdictOf(command, site);
    expect.soft(verdict.decision, `${command}: ${verdict.reason}`).toBe(decision);
  }
}
