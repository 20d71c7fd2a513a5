import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locationsOf } from '../../../src/platform/locations.ts';
import { findVerdict, readVerdicts, recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { runAtOnce } from '../../support/concurrency.ts';
import { judged } from '../../support/ledger-records.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const FULL = 8 * 1024 * 1024;

function scratchLedger() {
  const scratch = scratchHome();
  const folder = locationsOf(scratch.home).ledger;
  return {
    ...scratch,
    folder,
    file: (number = 1) => join(folder, `${String(number).padStart(8, '0')}.jsonl`),
    add: (command: string) => recordVerdict(scratch.home, judged(command)),
    subjects: () => Array.from(readVerdicts(scratch.home), ({ subject }) => subject),
  };
}

test('a record is one versioned line in a private file', () => {
  const { add, file, folder } = scratchLedger();
  const id = add('ls');
  expect(JSON.parse(readFileSync(file(), 'utf8'))).toMatchObject({
    v: 1,
    type: 'verdict',
    id,
    host: 'claude',
    session: 'first',
    event: 'PreToolUse',
    decision: 'allow',
    call: { tool: 'Bash', input: { command: 'ls' } },
    durationMs: 1.2,
  });
  expect([folder, file()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('a line torn at any point costs no other record', () => {
  const { add, file, subjects } = scratchLedger();
  add('first');
  const whole = readFileSync(file(), 'utf8');
  for (let length = 1; length < whole.length - 1; length++) {
    const torn = whole + whole.slice(0, length);
    writeFileSync(file(), torn);
    add('next');
    expect(subjects()).toEqual(['first', 'next']);
    writeFileSync(file(), torn + whole);
    expect(subjects()).toEqual(['first', 'first']);
  }
});

test('records of other types and versions are passed over, and damage is reported', () => {
  const { add, file, home } = scratchLedger();
  add('ls');
  appendFileSync(file(), '{"v":1,"type":"other"}\n{"v":2,"type":"verdict"}\n\nnull\n');
  const damaged: string[] = [];
  expect([...readVerdicts(home, { onDamage: (path) => damaged.push(path) })]).toHaveLength(1);
  expect(damaged).toEqual([file()]);
});

test('a full file starts the next, and the oldest goes', () => {
  const { add, file, folder } = scratchLedger();
  for (let number = 1; number <= 34; number++) {
    add('ls');
    truncateSync(file(number), FULL);
  }
  const names = readdirSync(folder);
  expect([names.length, names[0], names.at(-1)]).toEqual([32, '00000003.jsonl', '00000034.jsonl']);
});

test('writers that run at once lose nothing, also while a file fills', async () => {
  const { add, file, folder, home, root } = scratchLedger();
  const first = add('first');
  truncateSync(file(), FULL - 100_000);
  const printed = await runAtOnce(
    8,
    root,
    `import { recordVerdict } from './state/ledger/ledger.ts';
     for (let i = 0; i < 50; i++) console.log(recordVerdict(${JSON.stringify(home)}, ${JSON.stringify(judged('x '.repeat(2000)))}));`,
  );
  const ids = [first, ...printed.flatMap((output) => output.split('\n'))];
  expect(Array.from(readVerdicts(home), ({ id }) => id).sort()).toEqual(ids.sort());
  expect([ids.length, readdirSync(folder).length]).toEqual([401, 2]);
});

test('a ledger that cannot be written throws, and a pipe in its place is not waited on', () => {
  const { add, file, folder, spawn, subjects } = scratchLedger();
  mkdirSync(folder, { recursive: true });
  spawn('mkfifo', [file()]);
  expect(() => add('ls')).toThrow('is not a regular file');
  expect(subjects()).toEqual([]);
});

test('an id is found by its start, and not in the text of a call', () => {
  const { add, home } = scratchLedger();
  const id = add('ls');
  recordVerdict(home, judged('', {}, { input: { id } }));
  expect(findVerdict(home, ` ${id.slice(0, 9).toUpperCase()}`).subject).toBe('ls');
  expect(() => findVerdict(home, '')).toThrow('More than one id');
  expect(() => findVerdict(home, 'z')).toThrow('No id in the ledger starts with "z"');
});
