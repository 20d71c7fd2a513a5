import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followActivity } from '../../../src/app/console/activity.ts';
import { locationsOf } from '../../../src/platform/locations.ts';
import { recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { markHalted } from '../../../src/state/recovery/halted.ts';
import { judged } from '../../support/ledger-records.ts';
import { scratchHome } from '../../support/scratch-home.ts';

function following() {
  const { home } = scratchHome();
  const activity = followActivity(home);
  const fileAt = (number: number) => join(locationsOf(home).ledger, `0000000${number}.jsonl`);
  return { home, activity, fileAt, subjects: (filter = {}) => activity(filter).rows.map(({ subject }) => subject) };
}

test('it follows appended, half-written and damaged lines, and files that come and go', () => {
  const { home, activity, fileAt, subjects } = following();
  expect(subjects()).toEqual([]);
  recordVerdict(home, judged('één'));
  const line = `${JSON.stringify(toRecord(judged('two')))}\n`;
  appendFileSync(fileAt(1), `damaged\n${line.slice(0, 50)}`);
  expect(subjects()).toEqual(['één']);
  appendFileSync(fileAt(1), line.slice(50));
  appendFileSync(fileAt(2), line.replaceAll('two', 'three'));
  expect(subjects()).toEqual(['three', 'two', 'één']);
  expect(activity({}).damaged).toBe(1);
  rmSync(fileAt(1));
  expect([subjects(), activity({}).damaged]).toEqual([['three'], 0]);
});

test('it starts again when the ledger is deleted and outgrows the old one', () => {
  const { home, fileAt, subjects } = following();
  recordVerdict(home, judged('old'));
  expect(subjects()).toEqual(['old']);
  rmSync(fileAt(1));
  for (const command of ['one', 'two']) recordVerdict(home, judged(command));
  expect(subjects()).toEqual(['two', 'one']);
});

test('an older page stays as it is while calls arrive', () => {
  const { home, activity, subjects } = following();
  for (let n = 0; n < 102; n++) recordVerdict(home, judged(`echo ${n}`));
  const first = activity({});
  recordVerdict(home, judged('later'));
  expect(subjects({ upto: first.upto, page: '2' })).toEqual(['echo 1', 'echo 0']);
  expect(activity({ upto: first.upto, page: '9' })).toMatchObject({ page: 2, pages: 2, arrived: 1, matching: 103 });
  expect(activity({ upto: 'gone', page: 'x' })).toMatchObject({ page: 1, arrived: 0 });
});

test('a search finds words in any order, a tool, a session and the start of an id', () => {
  const { home, subjects } = following();
  const id = recordVerdict(home, judged('git push origin main', {}, { session: 'night-run' }));
  recordVerdict(home, judged('', {}, { tool: 'WebFetch', input: { url: 'https://example.com' } }));
  recordVerdict(home, judged('grep routine.read log', { rule: 'routine.search' }));
  for (const text of ['MAIN  push', id.slice(0, 6), 'night-run', 'bash origin'])
    expect(subjects({ text })).toEqual(['git push origin main']);
  expect(subjects({ text: 'webfetch' })).toEqual(['https://example.com']);
  expect(subjects({ rule: 'routine.read' })).toHaveLength(2);
});

test('a reply stays small with 100,000 records', () => {
  const { home, activity, fileAt } = following();
  recordVerdict(home, judged('ls'));
  const line = `${JSON.stringify(toRecord(judged('pwd')))}\n`;
  const lines = Array.from({ length: 99_999 }, (_, n) => line.replace('first', `s${n % 500}`));
  appendFileSync(fileAt(1), lines.join(''));
  const reply = activity({});
  expect(reply.matching).toBe(100_000);
  expect(JSON.stringify(reply).length).toBeLessThan(50_000);
});

test('filters, sessions and charts count the same calls', () => {
  const { home, activity, fileAt, subjects } = following();
  const usage = { requests: 2, inputTokens: 900, outputTokens: 40, ms: 5 };
  const blocked = { decision: 'deny', layer: 'classifier', rule: 'model.block', usage } as const;
  recordVerdict(home, { ...judged('Deploy', blocked, { session: 'second' }), durationMs: 1500 });
  recordVerdict(home, { ...judged('ls'), durationMs: 5 });
  const old = { ...toRecord(judged('pwd', {}, { session: 'old' })), time: '2020-01-01T00:00:00.000Z' };
  appendFileSync(fileAt(1), `${JSON.stringify(old)}\n`);
  markHalted(home, 'second');

  for (const filter of [{ session: 'second' }, { decision: 'deny' }, { text: ' dEPL' }, { text: 'model.' }]) {
    expect(subjects(filter)).toEqual(['Deploy']);
  }
  expect(subjects({ hours: '1' })).toEqual(['ls', 'Deploy']);
  const { sessions, charts } = activity({});
  const states = Object.fromEntries(sessions.map(({ id, state, stopped }) => [id, [state, stopped]]));
  expect(states).toEqual({ first: ['live', 0], second: ['halted', 1], old: ['idle', 0] });
  expect(charts).toMatchObject({
    allowed: 2,
    modelRequests: 2,
    topRules: [{ rule: 'routine.read', calls: 2 }, { calls: 1 }],
  });
  expect(charts.latency).toMatchObject({ median: 5, p95: 1500 });
  expect(charts.latency.bands.map(({ calls }) => calls)).toEqual([1, 0, 1, 0, 0, 0, 1]);
  expect(charts.periods[0]).toMatchObject({ layers: { routine: 1, classifier: 0 }, inputTokens: 0 });
  expect(charts.periods.at(-1)).toMatchObject({ layers: { routine: 1, classifier: 1 }, inputTokens: 900 });
});
