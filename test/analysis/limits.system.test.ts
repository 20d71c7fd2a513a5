import { expect, test } from 'vitest';
import { EXPLOSIVE, PAST_LIMITS, REPETITIVE } from '../../bench/speed/extremes.mjs';
import { hookHome } from '../support/hook.ts';
import { NOWHERE, verdictOf } from '../support/judge.ts';
import { BIN, jsonLines, scratchHome } from '../support/scratch-home.ts';

/** The verdicts by name, from a process that dies if it needs more than 400 MB of heap. */
function judgeInSmallHeap(commands: Record<string, string>) {
  const lines = Object.values(commands).map((command) =>
    JSON.stringify({ ...NOWHERE, tool: 'Bash', input: { command } }),
  );
  const args = ['--max-old-space-size=400', BIN, 'check', '--batch'];
  const { status, stdout, stderr } = scratchHome().spawn(process.execPath, args, { input: lines.join('\n') });
  expect(status, stderr).toBe(0);
  const verdicts = jsonLines(stdout);
  return Object.keys(commands).map((name, index) => [name, verdicts[index]]);
}

test('input past a limit is refused, naming the limit', () => {
  for (const [name, verdict] of judgeInSmallHeap(PAST_LIMITS)) {
    expect(verdict, name).toMatchObject({ decision: 'ask', reason: expect.stringContaining('limit of') });
  }
});

test.each(['a very long command', 'a row of programs'] as const)('a hook refuses %s in under 512 MB', (name) => {
  const { spawn, write, bash } = hookHome();
  const report = write('peak.cjs', "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  const { stdout, stderr } = spawn(process.execPath, ['-r', report, BIN, 'hook', 'claude'], {
    input: bash(PAST_LIMITS[name]),
  });
  expect(stdout).toContain('gate.limit');
  expect(Number.parseInt(stderr, 10) * 1024).toBeLessThan(512e6);
});

test('no input blows up', { timeout: 180_000 }, () => {
  for (const [name, { rule, reason }] of judgeInSmallHeap(EXPLOSIVE)) {
    expect(rule, `${name}: ${reason}`).not.toBe('gate.internal-error');
  }
});

test.each(Object.keys(REPETITIVE))('repetition does not hold up the analysis: %s', { timeout: 20_000 }, (name) => {
  const { rule, reason } = verdictOf(REPETITIVE[name as keyof typeof REPETITIVE]);
  expect(rule, reason).not.toBe('gate.internal-error');
});
