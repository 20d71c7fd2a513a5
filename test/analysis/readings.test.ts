import { test } from 'vitest';
import { expectDecisions } from '../support/decisions.ts';
import { rowsOf } from '../support/judge.ts';
import { scratchRepository } from '../support/repository.ts';

test('harm counts that needs both zsh and a failed substitution', () => {
  // The array's second word is `${a[1]}` in Bash and `${a[2]}` in zsh.
  const line = 'a=($(date +%s) $(date +%s) dist /usr); rm -rf "${a[2]}"';
  expectDecisions(
    scratchRepository({ '.gitignore': 'dist\n' }).site,
    rowsOf({ allow: [`bash -c '${line}'`], deny: [`zsh -c '${line}'`] }),
  );
});

test('the checks of a whole call see the links that only zsh makes', () => {
  const line = 'x=$HOME/a; ln -s $x:h link; unheard-of link/.config/gatehouse/policy.jsonc';
  expectDecisions(scratchRepository().site, rowsOf({ pass: [`bash -c '${line}'`], ask: [`zsh -c '${line}'`] }));
});
