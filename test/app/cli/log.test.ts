import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { render } from '../../../src/core/render.ts';
import { badInput } from '../../../src/core/verdict.ts';
import { locationsOf } from '../../../src/platform/locations.ts';
import { recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { judged } from '../../support/ledger-records.ts';
import { jsonLines, scratchHome } from '../../support/scratch-home.ts';

function withLedger() {
  const scratch = scratchHome();
  const denial = { decision: 'deny', layer: 'floor', rule: 'floor.x', span: { start: 8, end: 16 } } as const;
  const calls = [judged('ls'), judged('TOKEN=a cat .env', denial), judged('pwd', {}, { session: 'second' })];
  return { ...scratch, ids: calls.map((call) => recordVerdict(scratch.home, call)) };
}

test.each([
  [[], [0, 1, 2]],
  [
    ['-n', '2'],
    [1, 2],
  ],
  [['--decision', 'deny'], [1]],
  [['--session', 'fir', '--decision', 'allow', '--count', '1'], [0]],
  [['--session', 'none'], []],
])('log --json %j', (flags, expected) => {
  const { run, ids } = withLedger();
  const records = jsonLines(run(['log', '--json', ...flags]).stdout);
  expect(records.map(({ id }) => id)).toEqual(expected.map((index) => ids[index]));
});

test('log shows the latest twenty, each as one line of plain text', () => {
  const { run, home } = scratchHome();
  expect(run(['log']).stdout).toBe('No calls are recorded yet.\n');
  for (let index = 0; index < 21; index++) recordVerdict(home, judged(`echo ${index}\n\x1b[2J`));
  recordVerdict(home, { host: 'claude', verdict: render(badInput('it is empty')), durationMs: 0 });
  const lines = run(['log']).stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(20);
  expect(lines[0]).toMatch(
    /^\w{12} {2}\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}allow {2}echo 2\\n\\u001b\[2J {2}routine.read$/,
  );
  expect(lines.at(-1)).toContain('(no readable call)  gate.bad-input');
});

test('log tells of damage on standard error', () => {
  const { run, home } = withLedger();
  appendFileSync(join(locationsOf(home).ledger, '00000001.jsonl'), '{"v":1,"ty');
  const { status, stdout, stderr } = run(['log', '--json']);
  expect([status, jsonLines(stdout).length]).toEqual([0, 3]);
  expect(stderr).toContain('Skipped 1 damaged line');
});

test('why marks the deciding part of the redacted call', () => {
  const { run, ids } = withLedger();
  const prefix = String(ids[1]).slice(0, 8);
  const { stdout } = run(['why', prefix]);
  expect(stdout).toContain('  TOKEN=[redacted] cat .env\n                   ^^^^^^^^\n');
  expect(stdout).toContain('claude, PreToolUse, session first');
  expect(JSON.parse(run(['why', prefix, '--json']).stdout)).toMatchObject({ layer: 'floor', rule: 'floor.x' });
});

test.each([
  [['log', '-n', '0'], 'whole number'],
  [['log', '--decision', 'maybe'], 'allow, pass, ask, deny'],
  [['why', 'nothing'], 'No id in the ledger'],
])('%j is refused', (args, message) => {
  expect(withLedger().run(args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});
