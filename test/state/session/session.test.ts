import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locationsOf } from '../../../src/platform/locations.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { loadMemory } from '../../../src/state/session/memory.ts';
import { runAtOnce } from '../../support/concurrency.ts';
import { scratchRepository } from '../../support/repository.ts';

const COMMIT = 'echo b >> a.txt; git commit -qam edit';

function scratchSessions() {
  const scratch = scratchRepository();
  const { home, site, at } = scratch;
  const folder = locationsOf(home).sessions;
  return {
    ...scratch,
    logs: () => readdirSync(folder).map((name) => join(folder, name)),
    begin: (session: string) => loadMemory(home, site, session),
    isPristine: (session?: string, path = 'a.txt') =>
      createMachine(site, loadMemory(home, site, session))
        .repository(at(path))
        ?.isPristine(at(path)),
  };
}

test('committing a file gains nothing within a session', () => {
  const { begin, sh, isPristine } = scratchSessions();
  begin('one');
  sh(COMMIT);
  expect([isPristine('one'), isPristine('two'), isPristine()]).toEqual([false, true, true]);
  sh('git checkout -q HEAD~1 a.txt');
  expect(isPristine('one')).toBe(true);
});

test('another repository is pinned when it is first seen', () => {
  const { begin, sh, isPristine, site, at } = scratchSessions();
  sh('git clone -q . ../other');
  createMachine(site, begin('one')).repository(at('../other'));
  expect(isPristine('one', '../other/a.txt')).toBe(true);
  sh(`cd ../other; ${COMMIT}`);
  expect(isPristine('one', '../other/a.txt')).toBe(false);
});

test.each([
  ['a new repository', 'sleep 0.05; git clone -q . ../new'],
  ['a new linked work tree', 'git worktree add -q ../new'],
])('committing in %s gains nothing either', (_, setup) => {
  const { begin, sh, isPristine } = scratchSessions();
  begin('one');
  sh(`${setup}; cd ../new; ${COMMIT}`);
  expect(isPristine('one', '../new/a.txt')).toBe(false);
});

test.each(['', 'junk\n'])('a log that was replaced by %j does not start afresh', (content) => {
  const { begin, sh, isPristine, logs } = scratchSessions();
  begin('one');
  sh(COMMIT);
  for (const log of logs()) writeFileSync(log, content);
  expect(isPristine('one')).toBe(false);
});

test('with no place for a log, nothing is pristine', () => {
  const { write, isPristine } = scratchSessions();
  write('.local/state', 'a file');
  expect(isPristine('one')).toBe(false);
});

test('an id is never a path', () => {
  const { begin, logs } = scratchSessions();
  for (const id of ['../../x', '/etc/x', '', 'a\0b', 'x'.repeat(100_000)]) begin(id);
  expect(logs().filter((log) => /\/[0-9a-f]{32}\.jsonl$/.test(log))).toHaveLength(5);
});

test('without a session nothing is written', () => {
  const { isPristine, home } = scratchSessions();
  isPristine();
  expect(readdirSync(home)).not.toContain('.local');
});

test('old logs are pruned, unless their session goes on', () => {
  const { begin, logs } = scratchSessions();
  begin('ended');
  begin('running');
  for (const log of logs()) utimesSync(log, 0, 0);
  begin('running');
  begin('new');
  expect(logs()).toHaveLength(2);
});

test('hooks that run at once agree on a commit', async () => {
  const { begin, root, home } = scratchSessions();
  begin('one');
  const commits = await runAtOnce(
    8,
    root,
    `import { openSession } from './state/session/session.ts';
     console.log(openSession(${JSON.stringify(home)}, 'one', '/').startCommit('/store', () => 'commit' + worker));`,
  );
  expect([...new Set(commits)]).toEqual([expect.stringMatching(/^commit\d$/)]);
});
