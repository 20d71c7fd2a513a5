import { expect, test, vi } from 'vitest';
import { halt } from '../../../src/gate/recovery/halt.ts';
import { macosTable, parseLsof, parsePs } from '../../../src/platform/processes/macos.ts';
import { scratchHome } from '../../support/scratch-home.ts';

// Every program ends with status 1 and prints nothing, so no process is ever found or signalled.
vi.mock('node:child_process', async (original) => ({
  ...(await original()),
  execFile: (...args: unknown[]) => (args.at(-1) as (error: object, stdout: string) => void)({ code: 1 }, ''),
}));
vi.mock('../../../src/platform/processes/table.ts', async () => ({
  processTable: (await import('../../../src/platform/processes/macos.ts')).macosTable,
}));

// Written after the formats in Apple's ps(1) and lsof(8).
const row = (pid: number, state: string, terminal: string, command: string) =>
  `${String(pid).padStart(5)}     1   700 ${state.padEnd(4)} ${terminal.padEnd(8)} Sat Mar  7 09:05:01 2026     ${command}\n`;

test('a row of ps becomes a process, and a zombie none', () => {
  const plain =
    row(701, 'T', '??', 'node server.js') + row(702, 'Z', '??', '<defunct>') + row(703, 'S+', 'ttys001', '-zsh');
  const long = row(701, 'T', '??', 'node server.js HOME=/Users/a b CLAUDE_CODE_SESSION_ID=7f3a TERM=dumb');
  expect(parsePs(plain, long)).toEqual([
    {
      pid: 701,
      start: 'Sat Mar  7 09:05:01 2026',
      startedAt: Date.UTC(2026, 2, 7, 9, 5, 1),
      parent: 1,
      group: 700,
      leader: 700,
      isStopped: true,
      hasTerminal: false,
      args: ['node', 'server.js'],
      marks: ['7f3a'],
    },
    expect.objectContaining({ pid: 703, isStopped: false, hasTerminal: true, marks: [] }),
  ]);
});

test.each([
  ['only mentions the variable', 'grep CLAUDE_CODE_SESSION_ID=7f3a', 'grep CLAUDE_CODE_SESSION_ID=7f3a HOME=/'],
  ['changed between the listings', 'sh', 'grep CLAUDE_CODE_SESSION_ID=7f3a'],
])('a command that %s has no mark', (_, plain, long) => {
  expect(parsePs(row(701, 'S', '??', plain), row(701, 'S', '??', long))).toMatchObject([{ marks: [] }]);
});

test('a process that is gone is no failure, but a full listing without any is, and a halt says so', async () => {
  expect([await macosTable.read([701]), await macosTable.connections(701)]).toEqual([[], []]);
  expect(await halt(scratchHome().home, 'first', 'halt')).toEqual({
    denies: true,
    processes: [],
    problems: [expect.stringMatching(/could not be listed.*ps gave no listing/)],
  });
});

test('the fields of lsof become connections', () => {
  expect(parseLsof('p701\nf21\nPTCP\nn*:3000\nf22\nPTCP\nn[::1]:50123->[::1]:5432\nf23\nPUDP\nn*:5353\n')).toEqual([
    { protocol: 'tcp', local: '*:3000' },
    { protocol: 'tcp', local: '[::1]:50123', remote: '[::1]:5432' },
    { protocol: 'udp', local: '*:5353' },
  ]);
});
