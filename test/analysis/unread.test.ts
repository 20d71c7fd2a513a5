import { expect, test } from 'vitest';
import { expectDecisions } from '../support/decisions.ts';
import { rowsOf, verdictOf } from '../support/judge.ts';
import { scratchRepository } from '../support/repository.ts';

const ENCODINGS = {
  'UTF-16 LE': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'UTF-8 with a mark': (text: string) => Buffer.from(`\uFEFF${text}`),
};

function committed(files: Record<string, Buffer>) {
  const scratch = scratchRepository();
  for (const [name, bytes] of Object.entries(files)) scratch.write(`project/${name}`, bytes);
  scratch.sh('git add -A && git commit -qm scripts');
  return scratch.site;
}

test.each(Object.entries(ENCODINGS))('a PowerShell script in %s reads like a plain one', (_, encode) => {
  const site = committed({
    'wipe.ps1': encode('Remove-Item –Recurse -Force $HOME\r\n'),
    'list.ps1': encode('Get-ChildItem\r\n'),
  });
  expectDecisions(
    site,
    rowsOf({ allow: ['pwsh -File list.ps1'], deny: ['pwsh -File wipe.ps1', 'pwsh -c ./wipe.ps1'] }),
  );
});

test('a shell script is read as its bytes, without the NULs that a shell skips', () => {
  const site = committed({
    'nul.sh': Buffer.from('pwd\nr\0m -rf ~\n'),
    'wide.sh': ENCODINGS['UTF-16 LE']('pwd\nrm -rf ~\n'),
    'posing.sh': Buffer.concat([ENCODINGS['UTF-16 LE']('#'), Buffer.from('\nrm -rf ~ \n')]),
  });
  expectDecisions(site, rowsOf({ deny: ['sh nul.sh', 'sh wide.sh', '. ./posing.sh'] }));
});

test('an unlisted flag is not routine if it names a path outside the workspace', () => {
  const { site } = scratchRepository({
    'a.c': 'int main;\n',
    'package.json': '{ "scripts": { "test": "vitest --made-up=/etc/hosts", "check": "our-helper" } }',
  });
  expectDecisions(
    site,
    rowsOf({
      allow: [
        'gcc -I/usr/include -L/usr/lib -Wl,-rpath,/usr/lib -MD -MFbuild/a.d -c a.c',
        'aws logs tail --made-up /aws/lambda/api',
        'ls -l /etc; grep -n /usr/lib a.c',
        'npm test',
        'git log --find-object="$(cat blob.txt)"',
        'gcc -I /usr/include -include /usr/include/stdio.h -shared /usr/lib/libm.so.6 a.c',
      ],
      pass: [
        'phpcs --report-xml=$HOME/notes.txt',
        'phpcs --made-up=/tmp/a',
        'aws logs tail --other=https://example.com/etc/a',
        'phpcs --report-xml=../notes.txt',
        'phpcs --made-up=xml:$HOME/notes.txt',
        'gcc -fdump-tree-all=$HOME/notes.txt -c a.c',
        'phpcs --report-xml=..',
        'phpcs --report-xml=a.b/../../notes.txt',
        'phpcs "--report-xml=a b/../../notes.txt"',
        'phpcs --report-xml=//etc/hosts',
        'phpcs --report-xml=.github/workflows/a.yml',
        'phpcs --report-xml="$(cat place.txt)"',
        'phpcs --made-up$HOME/notes.txt',
        'phpcs --made-up=@$HOME/notes.txt',
        'phpcs --made-up="-o $HOME/notes.txt"',
        `phpcs --made-up='{"out":"/etc/hosts"}'`,
        'ln -s ~/notes.txt link; phpcs --report-xml=link',
        'gcc -aux-info ~/notes.txt -c a.c',
        'gcc -Xlinker -Map -Xlinker ~/notes.txt a.c',
        'cargo test -- --logfile=/etc/hosts',
        'kubectl get pods --made-up ~/notes.txt',
        'npm test -- --made-up=$HOME/notes.txt',
        'npm run check -- --out ~/notes.txt',
      ],
      ask: ['phpcs --report-xml=$HOME/.claude/settings.json', 'phpcs -Z.claude/settings.json'],
      deny: ['gcc -MD -MF$HOME/.claude/settings.json -c a.c'],
    }),
  );
  expect(verdictOf('phpcs --report-xml=/etc/a', site).reason).toContain('what phpcs does with /etc/a');
});
