import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { lines } from '../../support/bash-scripts.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { findProgram } from '../../support/prerequisites.ts';
import { scratchHome } from '../../support/scratch-home.ts';
import { missed, WORD_END } from '../../support/shell-oracle.ts';

test.each(
  rowsOf({
    allow: lines(`
      parallel -j $(nproc) --timeout 1m30s wc -l ::: a.txt
      parallel wc -l ::: src/*.ts
      parallel 'cp {} {.}.bak' ::: a.txt 'b c.txt'
      parallel echo ::: '$(rm -rf ~)' '; rm -rf ~'
      parallel -q echo 'a; rm -rf ~' ::: b
      cat list.txt | parallel echo {/}
    `),
    pass: ["parallel --timeout '`pwd`' echo ::: a", 'parallel -j jobs.txt echo ::: a'],
    ask: lines(`
      parallel -v true ::: $API_TOKEN
      cat list.txt | parallel 'echo "{}"'
      cat list.txt | parallel "echo '{}'"
      parallel {} :::: jobs.txt
      parallel echo '{= unlink =}' ::: a
    `),
    deny: lines(`
      parallel 'echo "{}"' ::: '$(rm -rf ~)'
      parallel "echo '{}'" ::: '; rm -rf ~;'
      parallel echo 'a; rm -rf ~' ::: b
      parallel {} ::: 'rm -rf ~'
      parallel ::: rm ::: -rf ::: /
      parallel rm -rf {//} ::: ~/a
      parallel cat {.} ::: ~/.ssh/id_rsa.pub
      parallel rm -rf {2} ::: a ::: /
      parallel -I @ rm -rf @ ::: /
      parallel -q sh -c {} ::: 'rm -rf ~'
      parallel echo :::: ~/.ssh/id_rsa
      sudo -s sh -c 'rm -rf /'
    `),
  }),
)('%s: %s', (decision, command) => {
  const verdict = verdictOf(command);
  expect(verdict.decision, verdict.reason).toBe(decision);
});

test.skipIf(!findProgram('parallel')).each(
  lines(`
    'probe {} "{}" x{}y' ::: 'a b' '$(echo c)' a=b ''
    "probe '{}' {.} {/} {//} {/.} {#}" ::: 'd/a b.c' e
    probe {2} {1.} {-1} x{} ::: a.b "it's" ::: e f
    -q probe 'a {}' '$b' {} ::: 'c d'
    probe {-3} {3} ::: a ::: b
    -I @ probe {} @ ::: a
    '{} b' ::: 'probe a'
  `),
)('foresees what the real one runs: parallel %s', (words) => {
  const { home, write } = scratchHome();
  spawnSync('chmod', ['+x', write('bin/probe', `#!/bin/sh\nprintf '%s${WORD_END}' "$PWD" "$@"; echo\n`)]);
  const command = `parallel --will-cite ${words}`;
  const env = { HOME: home, PATH: `${home}/bin:${process.env.PATH}` };
  const probes = spawnSync('bash', ['-c', command], { cwd: home, env, encoding: 'utf8' })
    .stdout.split('\n')
    .slice(0, -1);
  expect(probes).not.toEqual([]);
  expect(missed({ home, workspace: home, cwd: home, platform: 'linux' }, command, probes)).toEqual([]);
});
