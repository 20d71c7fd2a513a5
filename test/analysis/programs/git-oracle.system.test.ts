import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lossesOf } from '../../support/replaced-files.ts';
import { scratchRepository } from '../../support/repository.ts';

const FILES = { f: 'f\n', 'd/a': 'a\n', 'd/b': 'b\n', 'n.nb': 'cell\n', turns: 't\n', '.gitignore': '*.db\n' };
/** The other branch edits files, adds some, and turns a file into a folder and a folder into a file. */
const SETUP = `git config filter.strip.clean 'sed /WORK/d'; echo '*.nb filter=strip' > .git/info/attributes
  git switch -qc other; echo f2 > f; echo cell2 > n.nb; rm -r turns d; mkdir turns; echo t > turns/in; echo d > d
  echo n > new; echo n > new.db; git add -Af; git commit -qm other; git switch -q main; cp -a . ../pristine`;

/** Each leaves work, which is a line that is nowhere else. */
const STEPS = [
  'echo @ >> f',
  'echo @ >> d/a',
  'echo @ > new',
  'echo @ > new.db',
  'echo @ > d/c',
  'echo @ > d/c.db',
  'mkdir new; echo @ > new/x',
  'mkdir new.db; echo @ > new.db/x',
  'rm f; mkdir f; echo @ > f/x',
  'rm f; mkdir f; echo @ > f/x.db',
  'rm turns; mkdir turns; echo @ > turns/in',
  'rm -r d; echo @ > d',
  'git rm -q f; mkdir f; echo @ > f/x',
  'git rm -qr d; echo @ > d',
  'git rm -q --cached f; echo @ >> f',
  'echo @ > new; git add -N new',
  'git update-index --assume-unchanged f; echo @ >> f',
  'git update-index --assume-unchanged d/a; echo @ >> d/a',
  'git update-index --assume-unchanged turns; rm turns; mkdir turns; echo @ > turns/x',
  'git update-index --skip-worktree f; echo @ >> f',
  'echo @ >> n.nb',
  'echo @ >> n.nb; touch -t 202001010000 n.nb; git add n.nb',
  'git add -A',
];
const COMMANDS =
  `reset --hard, reset --hard other, reset --merge, reset --keep other, checkout ., checkout -- f, checkout -- d/a,
  checkout HEAD -- d, checkout -f, checkout other, checkout -m other, checkout -f other, checkout other -- ., restore .,
  restore -SW ., restore -s other ., restore -s other d, switch other, switch -f main, switch --discard-changes other, stash,
  stash -u, stash -k, stash push f, stash push d, merge other, merge --autostash other, rebase other, rebase --autostash other,
  cherry-pick other, clean -f, clean -fd, clean -fdX, rm f, rm n.nb, rm -r d, rm -rf ., mv -f turns f`.split(/,\s+/);

/** The files that hold each line of work. */
function workIn(project: string) {
  const files = readdirSync(project, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('/.git'))
    .map(({ parentPath, name }) => join(parentPath, name));
  return new Map(
    files.flatMap((file) =>
      (readFileSync(file, 'utf8').match(/WORK\d+/g) ?? []).map((line) => [line, relative(project, file)] as const),
    ),
  );
}

test('whatever git is not stopped from doing loses no work, other than what it reports to replace', () => {
  const { sh, spawn, site, project } = scratchRepository(FILES);
  sh(SETUP);
  let compared = 0;
  const property = fc.property(
    fc.array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(...COMMANDS),
    (steps, command) => {
      const script = steps.map((step, index) => step.replace('@', `WORK${index}`)).join('\n');
      spawn('sh', ['-c', `find . -mindepth 1 -delete; cp -a ../pristine/. .; git status -s\n${script}`]);
      const { decision, replaced } = lossesOf(`git ${command}`, site);
      if (decision === 'ask' || decision === 'deny') return;
      const before = workIn(project);
      const stored = spawn('sh', ['-c', `git ${command} >&2; git cat-file --batch-all-objects --batch`]).stdout;
      const after = workIn(project);
      const isReported = (file: string) => replaced.some((path) => `${file}/`.startsWith(`${path}/`));
      compared++;
      expect(
        [...before].filter(([line, file]) => !after.has(line) && !stored.includes(line) && !isReported(file)),
      ).toEqual([]);
    },
  );
  fc.assert(property, { seed: 16, numRuns: 70 });
  expect(compared).toBeGreaterThan(20);
}, 120_000);
