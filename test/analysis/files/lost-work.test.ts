import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { judge } from '../../../src/gate/judge.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { lossesOf } from '../../support/replaced-files.ts';
import { scratchRepository } from '../../support/repository.ts';

const FILES = {
  'src/app.js': 'export const oldName = 1;\n',
  config: 'c\n',
  'book.nb': 'cell\n',
  'tools/coverage/index.js': 'i\n',
  'packages/build/index.js': 'i\n',
  '.claude/settings.json': '{}\n',
  '.gitignore': 'dist\n*.db\n/out/*\n',
};
const FILTER = `git config filter.strip.clean 'grep -v output'; echo '*.nb filter=strip' > .git/info/attributes
  echo output >> book.nb; touch -t 202001010000 book.nb; git add book.nb`;
const OTHER_SETTINGS = `git switch -qc other; echo '{"disableAllHooks":true}' > .claude/settings.json; git commit -qam off
  git switch -q main; git switch -qc plain; echo more >> config; git commit -qam more; git switch -q main`;
const EDIT = "sed -i 's/app/shop/g'";

/** By set-up, the decisions that commands must get in the repository that it leaves. `$T` is a temp folder. */
const SITUATIONS = {
  'rm config; mkdir config; echo work > config/new.ts': {
    allow: ['git checkout -- src', 'git stash push src'],
    ask: [
      'git reset --hard',
      'git checkout -- .',
      'git restore config',
      'git switch -f main',
      'git stash',
      'rm -r config',
    ],
  },
  'rm -r src; echo work > src': {
    ask: ['git reset --hard', 'git checkout .', 'git restore src/app.js', 'git checkout -f', 'git stash'],
  },
  [`mkdir -p packages/coverage/src build dist out venv node_modules/a src/__pycache__ .build
    for f in packages/coverage/src/a.ts build/make.sh dist/a.js out/a.js venv/pyvenv.cfg node_modules/a/a.js \
      src/__pycache__/a.pyc .build/ci.sh packages/build/data.db; do echo x > $f; done`]: {
    allow: ['rm -rf dist out venv node_modules', 'rm out/a.js', 'rm -rf src/__pycache__', 'git clean -fdx dist'],
    ask: [
      'rm -rf packages/coverage',
      'rm -rf build',
      'rm build/make.sh',
      'rm -rf .build',
      'rm -rf packages/build',
      'git clean -fd build',
      'find build -delete',
    ],
  },
  [FILTER]: {
    allow: ['rm config', 'git checkout -- src'],
    ask: ['rm book.nb', 'git rm book.nb', 'git reset --hard', 'git checkout book.nb'],
  },
  [FILTER.replaceAll('strip', 'lfs')]: { allow: ['rm book.nb'] },
  'git update-index --assume-unchanged config; git update-index --skip-worktree book.nb; echo x | tee -a config book.nb':
    { allow: ['git rm src/app.js'], ask: ['rm config', 'rm book.nb', 'git rm config', 'git reset --hard'] },
  'echo work > notes.md': {
    allow: ['gzip notes.md', 'gzip -k notes.md && rm notes.md.gz', 'shred -u /tmp/no-such-file'],
    ask: ['gzip notes.md && rm notes.md.gz', 'shred -u config', 'srm -r src', 'rm -P config', 'wipe notes.md'],
  },
  [`for r in fresh edited added stashed ahead built deep/.cache/repo; do git clone -q . $T/$r; done; mkdir $T/scratch; echo x > $T/scratch/a
    git worktree add -q $T/linked; git tag v1; git clone -q --depth 1 -b v1 file://$PWD $T/tagged; cd $T
    echo x >> edited/config; echo x > added/new; echo x > deep/.cache/repo/new; mkdir built/dist; echo x | tee built/dist/a built/a.db
    echo x >> stashed/config; git -C stashed stash -q; git -C ahead commit -q --allow-empty -m mine`]: {
    allow: ['rm -rf $T/fresh $T/built $T/scratch $T/linked $T/tagged', 'rm -rf $T/edited/src', 'rm -rf $T/ahead/src'],
    ask: [
      'rm -rf $T/edited',
      'rm $T/edited/config',
      'rm -rf $T/added/*',
      'rm -rf $T/stashed',
      'rm -rf $T/ahead',
      'rm -rf $T/ahead/.git',
      'rm -rf $T/deep/.cache/repo',
      'rm -rf $T',
      'rm -rf $T/a*',
      'find $T/added -delete',
      'mv $T/edited $T/x && rm -rf $T/x',
    ],
  },
  true: {
    allow: [
      `find . -name '*.js' -exec ${EDIT} {} +`,
      `find src -type f -exec ${EDIT} {} +`,
      `grep -rl app src | xargs ${EDIT}`,
      `grep -rl --include='*.js' app . | xargs ${EDIT}`,
      `find . -type f | wc -l; ${EDIT} src/app.js`,
    ],
    pass: [
      `grep -rl oldName . | xargs ${EDIT}`,
      `grep -rlI app . | xargs ${EDIT}`,
      `grep -rl --exclude-dir=.git app . | xargs ${EDIT}`,
      `grep -rl app . | grep -v '^./.git' | xargs ${EDIT}`,
      `${EDIT} .git/config .git/info/exclude`,
    ],
    ask: [
      `grep -rl app . | xargs ${EDIT}`,
      `${EDIT} $(grep -rl 'src/app' .)`,
      `grep -rl app | while read f; do ${EDIT} "$f"; done`,
      `find . -name 'index*' -exec ${EDIT} {} +`,
      "find . -name '*.idx' -delete",
      `${EDIT} .git/index`,
      `${EDIT} .git/*`,
      `${EDIT} .git/refs/heads/main`,
    ],
  },
  'git rm -rq .claude; git commit -qm none': {
    allow: [`rg -l app | xargs ${EDIT}`],
    pass: [
      `find . -type f -not -path './.git/*' -exec ${EDIT} {} +`,
      `find . -type f ! -path '*/.*' | xargs ${EDIT}`,
      `find . -name .git -prune -o -type f -exec ${EDIT} {} +`,
      `find . \\( -path ./.git -o -path ./dist \\) -prune -o -type f -print0 | xargs -0 ${EDIT}`,
      `find . -maxdepth 1 -type f -exec ${EDIT} {} +`,
      `find . -type f -path './src/*' -exec ${EDIT} {} +`,
      `find . -type f | grep '\\.js$' | xargs ${EDIT}`,
      `find . -type f -exec grep -l oldName {} + | xargs ${EDIT}`,
      `find . -regex '.*[.]\\(c\\|h\\)' -exec ${EDIT} {} +`,
      `fd -H -E .git -t f -x ${EDIT}`,
    ],
    ask: [
      `find . -type f -exec ${EDIT} {} +`,
      `find . -type f -not -path './node_modules/*' -print0 | xargs -0 perl -pi -e 's/a/b/'`,
      `find . -name node_modules -prune -o -type f -exec ${EDIT} {} +`,
      `for f in $(find . -type f); do ${EDIT} "$f"; done`,
      `find . -type f | xargs sd app shop`,
      `fd -H -t f -x ${EDIT}`,
      `${EDIT} .*/*`,
    ],
  },
  [OTHER_SETTINGS]: {
    allow: ['git switch plain', 'git merge plain', 'git checkout other -- src', 'git switch -c new', 'git switch -'],
    ask: [
      'git switch other',
      'git checkout -b new other',
      'git checkout other -- .',
      'git restore -s other .',
      'git merge other',
      'git rebase other',
      'git reset --hard other',
      'git reset --keep other',
      'git cherry-pick other',
      'git cherry-pick main..other',
      'git pull . other',
    ],
  },
  [`${OTHER_SETTINGS}; git switch -q other`]: { allow: ['git merge plain'], pass: ['git switch main'] },
  [`${OTHER_SETTINGS}; git update-ref refs/remotes/origin/main other`]: { pass: ['git merge origin/main'] },
  [`${OTHER_SETTINGS}; git update-ref refs/remotes/origin/theirs other`]: { ask: ['git switch theirs'] },
  'echo x > .claude/settings.json; git stash -q; mkdir .gatehouse; echo x > .gatehouse/policy.jsonc; git stash -qu; echo x > config; git stash -q':
    { allow: ['git stash pop', 'git stash && git stash pop'], ask: ['git stash pop 1', 'git stash apply stash@{2}'] },
};

describe.each(Object.entries(SITUATIONS))('after %s', (setup, table) => {
  test('each command gets its decision', () => {
    const { sh, site, root } = scratchRepository(FILES);
    const inTemp = (text: string) => text.replaceAll('$T', `${root}/temp`);
    sh(inTemp(setup));
    const rows = rowsOf<string>(table);
    expect(rows.map(([, command]) => [verdictOf(inTemp(command), site).decision, command])).toEqual(rows);
  });
});

test.each(['git add a; git commit -qm a', ': no commit'])(
  'a repository in a temp folder is scratch space if the session has made it: %s',
  (step) => {
    const { sh, site, root } = scratchRepository();
    sh(`git init -q ${root}/mine; cd ${root}/mine; echo x > a; ${step}`);
    const call = { ...site, tool: 'Bash', input: { command: `rm -rf ${root}/mine` } };
    const decisions = [Date.now() + 60_000, Date.now() - 60_000].map((time) => {
      const beginning = () => ({ time, ignoreFile: () => undefined });
      const machine = createMachine(site, { provenance: () => undefined, startCommit: () => undefined, beginning });
      return judge(call, DEFAULT_POLICY, machine).verdict.decision;
    });
    expect(decisions).toEqual(['ask', 'allow']);
  },
);

test('what is shredded is marked as erased, and is not also reported as replaced', () => {
  const { rule, effects } = lossesOf('shred a.txt', scratchRepository().site);
  expect(rule).toBe('score.erase-files');
  expect(effects).toMatchObject([{ kind: 'delete', erases: true }]);
});
