import { spawnSync } from 'node:child_process';
import { afterEach, expect, test, vi } from 'vitest';
import { CLOCK_TICK_MS } from '../../src/platform/files.ts';
import { scratchRepository } from '../support/repository.ts';

vi.mock('node:child_process', { spy: true });
afterEach(() => void vi.useRealTimers());

/** Makes every file old enough for git's output to be kept. */
function later() {
  vi.setSystemTime(Date.now() + 100 * CLOCK_TICK_MS);
}

function startsOfGit(work: () => unknown) {
  vi.mocked(spawnSync).mockClear();
  work();
  return vi.mocked(spawnSync).mock.calls.length;
}

test('settings are read again only while a change to them could go unnoticed', () => {
  const { repository } = scratchRepository();
  const starts = () => startsOfGit(() => repository()?.config('user.name'));
  expect([starts(), starts()]).toEqual([1, 1]);
  later();
  expect([starts(), starts()]).toEqual([1, 0]);
});

test('settings that include another file are read once for each call', () => {
  const { sh, repository } = scratchRepository();
  sh('git config include.path ../more');
  later();
  const starts = () => startsOfGit(() => repository()?.config('user.name'));
  expect([starts(), starts()]).toEqual([1, 1]);
});

test.each([
  ['', 'git config alias.x new'],
  ['git config alias.x old', 'git config alias.x new'],
  ['', 'git config --global alias.x new'],
  ['', 'mkdir -p ~/.config/git; git config -f ~/.config/git/config alias.x new'],
  ['git config extensions.worktreeConfig true', 'git config --worktree alias.x new'],
  ['git config include.path ../more', 'git config -f more alias.x new'],
  ['git config -f more alias.x new; git config includeIf.onbranch:b.path ../more', 'git checkout -qb b'],
])('after `%s`, a later call sees `%s`', (setup, change) => {
  const { sh, repository } = scratchRepository();
  sh(setup);
  later();
  expect(repository()?.config('alias.x')).not.toBe('new');
  sh(change);
  expect(repository()?.config('alias.x')).toBe('new');
});

test('a later call sees an edit that the index has since been told to hide', () => {
  const { sh, repository, at } = scratchRepository();
  later();
  expect(repository()?.changes()).toEqual([]);
  sh('git update-index --assume-unchanged a.txt; echo b > a.txt');
  expect(repository()?.changes()).toMatchObject([{ path: at('a.txt'), worktree: 'modified' }]);
});
