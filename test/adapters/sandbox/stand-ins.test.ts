import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { holdStandIns } from '../../../src/adapters/sandbox/stand-ins.ts';
import { scratchHome } from '../../support/scratch-home.ts';

function standInHome(files: Record<string, string> = {}) {
  const scratch = scratchHome(files);
  const { home, project } = scratch;
  const hold = (...names: string[]) =>
    holdStandIns(
      home,
      names.map((name) => join(project, name)),
    );
  return { ...scratch, hold, left: () => readdirSync(project, { recursive: true }).sort() };
}

test.each([
  ['.claude/settings.json', '{}\n'],
  ['opencode.jsonc', '{}\n'],
  ['.codex/config.toml', ''],
  ['.bashrc', ''],
  ['.codex/rules', undefined],
  ['.gatehouse', undefined],
])('%s stands in as %j, and goes with its parents', async (name, content) => {
  const { hold, left, read, project } = standInHome();
  const { release } = await hold(name);
  expect(statSync(join(project, name)).isDirectory() ? undefined : read(`project/${name}`)).toBe(content);
  await release();
  expect(left()).toEqual([]);
});

test('a stand-in stays until the last run that needs it has ended', async () => {
  const { hold, left } = standInHome();
  const [first, second] = [await hold('a/shared', 'own'), await hold('a/shared')];
  await first.release();
  expect(left()).toEqual(['a', 'a/shared']);
  await second.release();
  expect(left()).toEqual([]);
});

test('what was there before, or was filled since, is kept', async () => {
  const { hold, left, write } = standInHome({ 'project/old.json': '{}\n' });
  const { release } = await hold('old.json', 'new.json', 'hooks');
  write('project/new.json', '[]\n');
  write('project/hooks/mine', '');
  await release();
  expect(left()).toEqual(['hooks', 'hooks/mine', 'new.json', 'old.json']);
});

test('those of a run that was killed go with the next', async () => {
  const { hold, left, write } = standInHome();
  const holding = { v: 1, type: 'stand-ins', paths: [write('project/.bashrc', '')] };
  write(`.local/state/gatehouse/stand-ins/${2 ** 30}-0`, JSON.stringify(holding));
  await (await hold()).release();
  expect(left()).toEqual([]);
});

test('nothing is made through a link', async () => {
  const { hold, home, project } = standInHome({ 'elsewhere/file': '' });
  symlinkSync(join(home, 'elsewhere'), join(project, '.claude'));
  await hold('.claude/settings.json');
  expect(readdirSync(join(home, 'elsewhere'))).toEqual(['file']);
});
