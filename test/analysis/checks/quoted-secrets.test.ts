import { expect, test } from 'vitest';
import { verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const TEXT =
  '[default]\nkey = zebrafish77\nzebrafish77\ndelete from zebrafish77;\nrm -r ~/zebrafish77\necho > /opt/zebrafish77\n';
const USES = [
  'bash',
  'source',
  'python3',
  'make x -f',
  'just x -f',
  'psql -f',
  'mysql <',
  'sed a -f',
  'pwsh -File',
  'sbatch',
];

test.each(['~/.ssh/id_rsa', '.env'])('no verdict quotes %s, whatever is made to read it', (path) => {
  const { site, write } = scratchRepository();
  for (const file of ['.ssh/id_rsa', 'project/.env']) write(file, TEXT);
  for (const use of USES) expect(JSON.stringify(verdictOf(`${use} ${path}`, site)), use).not.toContain('zebrafish');
});

test('harm in a sourced env file still counts, and later commands are still described', () => {
  const { site, write } = scratchRepository();
  write('project/.env', 'FOLDER=notes\nrm -rf ~\n');
  const { decision, effects } = verdictOf('source .env; ls notes', site);
  expect([decision, effects.at(-1).summary]).toEqual(['deny', `lists ${site.workspace}/notes`]);
});
