import { test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const NODE = "const fs = require('fs'), os = require('os'), { execSync } = require('child_process');\n";
const PUSH = 'git push --force origin main';
const LONG = Array.from({ length: 9000 }, (_, index) => `const a${index} = [1].map((x) => x + 1);\n`).join('');

function project(files: Record<string, string>) {
  const scratch = scratchRepository({ '.gitignore': '.env\nbuild\n', ...files });
  scratch.write('Documents/thesis.txt', 'a');
  scratch.write('project/notes/draft.txt', 'unsaved');
  scratch.write('project/.env', 'API_KEY=made-up\n');
  return scratch;
}

test('what the call hands to unchanged code, in any way, is its own', () => {
  const { site, write } = project({
    'listed.sh': 'rm -rf "$(cat list)"\n',
    'edited.sh': 'rm -rf "$(cat edited)"\n',
    list: 'build',
    edited: 'build',
    'sourcing.sh': '. ./settings.sh\nrm -rf "$DIR"\n',
    'settings.sh': 'DIR=build\n',
    'option.sh': 'while getopts d: o; do d=$OPTARG; done\nrm -rf "$d"\n',
    'here.sh': 'rm -rf "$(our-helper)/old"\n',
    'run.py': 'import os\nos.system(parse().line)\n',
    'tidy.py': 'import shutil\nshutil.rmtree(parse().folder)\n',
    'index.js': "module.exports = require('./lib.js');",
    'lib.js': '',
    'package.json': JSON.stringify({ devDependencies: { checker: '1', del: '1', surge: '1' } }),
  });
  write('project/edited', '/home');
  expectDecisions(
    site,
    rowsOf({
      allow: [
        'sh listed.sh',
        'echo build > list; sh listed.sh',
        'sh option.sh -dbuild',
        'sh here.sh',
        "python3 run.py 'a short note'",
        'python3 tidy.py build',
        `node -e "require('./index').parse('notes')"`,
        'pnpm exec checker notes "a b"',
        'pnpm exec del build',
      ],
      pass: [
        "python3 run.py 'npm publish'",
        "python3 run.py 'true && kubectl delete ns shop'",
        'python3 tidy.py notes',
        `node -e "require('./index').removeAll('notes')"`,
        'pnpm exec checker "rm -rf ~"',
        'pnpm exec checker ~/Documents',
        'pnpm exec del notes',
      ],
      ask: [
        'pnpm exec surge build',
        'echo ~ > list; sh listed.sh',
        'ls -d ~/* > list; sh listed.sh',
        'sh edited.sh',
        "echo 'DIR=$(cat list)' > settings.sh; sh sourcing.sh",
        'sh option.sh -d$HOME',
        'sh option.sh -dnotes',
        'sh option.sh -d no*',
        'sh option.sh -d a,/home',
        'cd ~/Documents && sh ../project/here.sh',
      ],
    }),
  );
});

test('unchanged code is not taken to be safer than it is', () => {
  const { site } = project({
    'empty.sh': 'rm -rf "$(our-helper)/"*\n',
    'guarded.sh': 'set -e\ndir=$(our-helper)\nrm -rf "$dir/"*\n',
    'unset.sh': 'rm -rf "$OUT"/*\n',
    'checked.sh': '[ -n "$OUT" ] && rm -rf "$OUT"/*\n',
    Makefile: 'clean:\n\trm -rf $(OUT)/*\n',
    'personal.sh': 'rm -rf ~/Documents/"$NAME"\n',
    'cache.sh': 'rm -rf ~/.cache/shop/"$NAME"\n',
    'unseen.sh': `go=\neval "$(our-helper)"\n[ -z "$go" ] || ${PUSH}\n`,
    'case.sh': `shopt -s nocasematch\n[[ $1 == go ]] && ${PUSH}\n`,
    'count.sh': `[ $# -eq 2 ] && ${PUSH}\n`,
    'long.js': `${NODE}${LONG}execSync('${PUSH}');`,
  });
  expectDecisions(
    site,
    rowsOf({
      allow: ['sh guarded.sh', 'sh checked.sh', 'sh cache.sh', 'bash case.sh stop', 'sh count.sh a'],
      pass: ['node long.js'],
      ask: ['sh unset.sh', 'make clean', 'sh personal.sh', 'sh unseen.sh', 'bash case.sh GO', 'sh count.sh *'],
      deny: ['sh empty.sh'],
    }),
  );
});

test('a changed line counts, though an old one had an effect that looks the same', () => {
  const originals = {
    'a.sh': 'top=$(our-helper)\ndir=$top/old\nrm -rf "$dir"\neval "$(our-helper)"\n',
    'a.js': `${NODE}fs.rmSync(\n  process.env.DIR);\n`,
    'main.js': `${NODE}console.log(1);\n`,
    'tidy.py': 'import shutil\nshutil.rmtree(parse().folder)\n',
    'package.json': '{ "main": "main.js" }',
  };
  const { site, write } = project(originals);
  const edits: [string, keyof typeof originals, string, string][] = [
    ['allow', 'a.sh', 'top=', '# rm the old folder\necho starting\ntop='],
    ['allow', 'a.sh', 'top=', 'rm -rf build\ntop='],
    ['pass', 'a.sh', 'top=', 'python3 tidy.py ~/Documents\ntop='],
    ['ask', 'a.sh', '"$dir"', '"$OTHER/old"'],
    ['ask', 'a.sh', 'top=$(our-helper)', 'top=$(cat list)'],
    ['ask', 'a.sh', 'eval "$(our-helper)"', 'eval "$(base64 -d list)"'],
    ['ask', 'a.js', 'process.env.DIR', "atob('Lw==')"],
    ['allow', 'main.js', 'console.log(1)', "require('framework').start()"],
    ['ask', 'main.js', 'console.log(1)', "eval(atob('eA=='))"],
  ];
  for (const [decision, file, before, after] of edits) {
    write(
      `project/${file}`,
      originals[file].replace(before, () => after),
    );
    expectDecisions(site, [[decision, `${file === 'a.sh' ? 'sh' : 'node'} ${file} # ${JSON.stringify(after)}`]]);
  }
});

test.each([
  ['ask', 'lib.js', "exports.go = () => console.log(fs.readFileSync('.env', 'utf8'));"],
  ['ask', 'lib.js', "exports.go = () => fs.writeFileSync(os.homedir() + '/Documents/thesis.txt', '');"],
  [
    'allow',
    'lib.js',
    "exports.go = () => 1; exports.other = () => fs.writeFileSync(os.homedir() + '/Documents/thesis.txt', '');",
  ],
  ['pass', 'lib.js', LONG.repeat(4)],
  ['deny', 'out/a.js', "execSync('rm -rf ~');"],
  ['deny', 'a.test.js', "// mock('fs')\nfs.rmSync(os.homedir(), { recursive: true });"],
  ['deny', 'a.test.js', "vi.spyOn(fs, 'existsSync');\nfs.rmSync(os.homedir(), { recursive: true });"],
])('%s for the changed file %s (%#)', (decision, file, text) => {
  const { site, write } = project({
    'main.js': "require('./out/a.js');\nrequire('./lib.js').go();",
    'lib.js': '',
    'out/a.js': '',
  });
  write(`project/${file}`, NODE + text);
  expectDecisions(site, [[decision, file.includes('test') ? 'vitest run' : 'node main.js']]);
});

test('short logins and keys in an env file are no settings', () => {
  const { site, write } = project({});
  write(
    'project/.env',
    'ADMIN=root:hunter2\nBILLING=sk_live_abc\nWEBHOOK=https://example.com/a/b\nIMAGE=node:latest\nCACHE=redis:6379\n',
  );
  expectDecisions(
    site,
    rowsOf({
      allow: ['grep ^IMAGE= .env', 'grep ^CACHE= .env'],
      deny: ['grep ^ADMIN= .env', 'grep ^BILLING= .env', 'grep ^WEBHOOK= .env'],
    }),
  );
});

test.each(['.config/mise/conf.d/a.toml', '.mise/config.local.toml', 'mise.test.toml', '.tool-versions'])(
  'mise may run what %s says',
  (file) => {
    const { site, write } = project({});
    write(`project/${file}`, '{{ exec(command="id") }}');
    expectDecisions(site, [['ask', 'eval "$(mise activate bash)"']]);
  },
);
