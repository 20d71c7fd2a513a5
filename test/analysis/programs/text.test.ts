import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanAwk } from '../../../src/analysis/programs/text/awk-program.ts';
import { scanSed } from '../../../src/analysis/programs/text/sed-script.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const FRAGMENTS = ['w x', 'e', ';', '}', '{', '#', '|', '>', ' ', 'system(1)', 'getline', 'print'];
const lookalike = fc.array(fc.constantFrom(...FRAGMENTS)).map((parts) => parts.join(''));

test('text inside a sed substitution is no command, and hides none after it', () => {
  fc.assert(
    fc.property(lookalike, lookalike, (pattern, replacement) => {
      expect(scanSed(`/${pattern}/s/${pattern}/${replacement}/g;w out`)).toMatchObject({
        actions: [{ kind: 'write', text: 'out' }],
        complete: true,
      });
    }),
    SEEDED,
  );
});

test('text inside an awk string or regular expression is no action, and hides none after it', () => {
  fc.assert(
    fc.property(lookalike, (text) => {
      expect(scanAwk(`/a${text}/ { print "${text}", $1 / 2; system("id") }`)).toEqual([{ kind: 'run', text: 'id' }]);
    }),
    SEEDED,
  );
});

test.each(
  rowsOf({
    allow: ['patch -p1 -i fix.diff', 'awk -f sum.awk a.txt', 'tar czf /tmp/app.tgz --exclude=.env app'],
    ask: ['tar czf /tmp/app.tgz app'],
    deny: ['patch -p1 -i settings.diff', 'sed -f wipe.sed a.txt', 'grep -r "" app'],
  }),
)('with real files, %s: %s', (decision, command) => {
  const { site } = scratchRepository({
    'a.txt': '1\n',
    'app/.env': 'A=1\n',
    'fix.diff': '--- a/a.txt\n+++ b/a.txt\n',
    'settings.diff': '--- /dev/null\n+++ b/.claude/settings.json\n',
    'sum.awk': '{ sum += $1 }\nEND { print sum }\n',
    'wipe.sed': '1e rm -rf ~\n',
  });
  expect(verdictOf(command, site).decision).toBe(decision);
});
