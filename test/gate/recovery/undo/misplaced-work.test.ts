import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { undoHome } from './support.ts';

const WORK = 'echo mine > notes.md; mkdir drafts; echo draft > drafts/one';

function tempFolder() {
  const folder = mkdtempSync('/tmp/gatehouse-moved-');
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

test.each([
  [['mv drafts dist'], 'rm -rf dist', 'dist/one'],
  [['mkdir dist', 'mv drafts notes.md dist/'], 'rm dist/drafts/one', 'dist/drafts/one'],
  [['mkdir dist', 'mv draft* dist'], 'git clean -fdX', 'dist/drafts/one'],
  [['mv drafts node_modules'], 'rm -rf node_modules', 'node_modules/one'],
  [['mkdir d', 'echo x > d/x', 'mv drafts d/.cache'], 'rm -r d', 'd/.cache/one'],
  [['mv drafts TEMP/'], 'rm -rf TEMP', 'TEMP/drafts/one'],
  [['mv drafts/one TEMP/a', 'mv TEMP/a TEMP/b'], 'rm TEMP/*', 'TEMP/b'],
  [['git worktree add -q dist/fix', 'cp drafts/one dist/fix'], 'rm -rf dist', 'dist/fix/one'],
])('after %j, %s asks and can be undone', async (steps, command, file) => {
  const { lose, undo, sh } = undoHome(WORK);
  const temp = tempFolder();
  const placed = (text: string) => text.replaceAll('TEMP', temp);
  for (const step of steps) await lose(placed(step));
  expect((await lose(placed(command))).verdict).toMatchObject({ rule: 'score.lose-work' });
  expect(await undo()).toEqual([]);
  expect(sh(`cat ${placed(file)}`)).toBe('draft');
});

test.each([
  [['mv src/clean.txt TEMP/a'], 'rm TEMP/a'],
  [['echo x > new.txt', 'mv new.txt TEMP/a'], 'rm TEMP/a'],
  [['mv notes.md TEMP/a', 'mv TEMP/a notes.md'], 'rm -r TEMP'],
  [['mkdir dist', 'date > dist/a.js', 'mv notes.md dist/'], 'rm dist/a.js'],
])('after %j, %s stays routine', async (steps, command) => {
  const { lose, decide } = undoHome(WORK);
  const temp = tempFolder();
  for (const step of steps) await lose(step.replaceAll('TEMP', temp));
  expect((await decide(command.replaceAll('TEMP', temp))).verdict.decision).toBe('allow');
});

test("a file in a temp folder is saved before it is replaced, if the host's command line adds that folder", async () => {
  const { decide, undo } = undoHome();
  const folder = tempFolder();
  writeFileSync(`${folder}/notes.md`, 'mine');
  await decide(`echo x > ${folder}/notes.md`, { findFolders: async () => [folder] });
  writeFileSync(`${folder}/notes.md`, 'x');
  expect(await undo()).toEqual([]);
  expect(readFileSync(`${folder}/notes.md`, 'utf8')).toBe('mine');
});

test('a write to a computed name saves the work in the worktree where it runs', async () => {
  const { lose, undo, sh } = undoHome('git worktree add -q ../fix; echo mine > ../fix/notes.md');
  await lose('cd ../fix && echo x > "$(ls | grep notes | cut -d. -f1 | rev | rev).md"');
  expect(await undo()).toEqual([]);
  expect(sh('cat ../fix/notes.md')).toBe('mine');
});

test.each([
  'git stash -q && git -C ../fix stash drop -q',
  'git stash -q && git -C ../fix stash pop -q && rm -r ../fix',
  'git stash -q && git -C ../fix stash pop -q && git -C ../fix reset -q --hard',
  'git stash -q && git worktree add -q ../new && git -C ../new stash pop -q && git worktree remove -f ../new',
  'mv a.txt ../fix/b.txt && git worktree remove -f ../fix',
  'mv a.txt ../fix/b.txt && git -C ../fix clean -fq',
])('%s asks and can be undone', async (command) => {
  const { lose, undo, sh } = undoHome('git worktree add -q ../fix; echo mine > a.txt');
  expect((await lose(command)).verdict).toMatchObject({ rule: 'score.lose-work' });
  expect(await undo()).toEqual([]);
  expect(sh('cat a.txt')).toBe('mine');
});

test('carrying work into a new worktree is routine', async () => {
  const { decide } = undoHome('echo mine > a.txt');
  const command = 'git stash && git worktree add ../new && cd ../new && git stash pop && git commit -am a';
  expect((await decide(command)).verdict.decision).toBe('allow');
});

test('removing a worktree with commits of its own is not routine, and saves them', async () => {
  const { lose, undo, sh } = undoHome('git worktree add -qd ../fix; git -C ../fix commit -q --allow-empty -m only');
  expect((await lose('git worktree remove ../fix')).verdict.decision).toBe('pass');
  sh('git gc -q --prune=now');
  expect(await undo()).toEqual([]);
  expect(sh('git log --branches=recovered-* -1 --format=%s')).toBe('only');
});
