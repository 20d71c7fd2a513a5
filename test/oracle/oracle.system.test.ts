import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { allExamples } from '../../scripts/catalogue/examples.ts';
import type { ProgramTable } from '../../src/core/program.ts';
import { CATALOGUE } from '../support/catalogue.ts';
import { skipWithout } from '../support/prerequisites.ts';
import { checkExample, checkExamples, createSandbox } from './oracle.ts';

skipWithout(
  'strace and bubblewrap',
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'strace', '-V']).status === 0,
);

const folder = mkdtempSync(join(tmpdir(), 'programs-'));
chmodSync(folder, 0o755);
afterAll(() => rmSync(folder, { recursive: true }));

/** Checks an entry for a made-up program, which takes it for inert unless told otherwise. */
function check(script: string, args = '', entry: Partial<ProgramTable> = {}, timeoutMs?: number) {
  writeFileSync(join(folder, 'shipit'), `#!/bin/bash\n${script}\n`, { mode: 0o755 });
  const names = ['shipit'];
  const sandbox = createSandbox([folder, '/usr/bin'], timeoutMs);
  return checkExample({ command: `shipit ${args}`, names }, sandbox, [{ names, otherwise: 'inert', ...entry }]);
}

const CONNECT = 'exec 3<>/dev/tcp/127.0.0.1/9';

test.each<[script: string, args: string, finding: string, wrong: object, right?: object]>([
  ['echo a > "$2"', '-o a.txt', 'writes a.txt', { flags: { text: '-o' } }, { flags: { write: '-o' } }],
  ['echo a > "$1"', '/tmp/a.txt', 'writes /tmp/a.txt', {}, { operands: ['write'] }],
  ['echo a > "$1"', 'a.txt', 'writes a.txt', { otherwise: 'develop' }, { operands: ['write'] }],
  ['cd src; mkdir é', '', 'writes src/é', {}, { otherwise: 'develop' }],
  ['echo a >> ~/.bashrc', '', 'writes ~/.bashrc', { otherwise: 'develop' }],
  ['echo a >> .git/config', '', 'writes .git/config', { otherwise: 'develop' }],
  ['echo a > /etc/shipit; true', '', 'writes /etc/shipit', {}],
  ['chmod +x "$1"', 'a.txt', 'writes a.txt', { operands: ['read'] }, { operands: ['edit'] }],
  ['rm "$1"', 'a.txt', 'deletes a.txt', { operands: ['read'] }, { operands: ['delete'] }],
  ['mv README.md /tmp', '', 'deletes README.md', {}],
  ['read -r < "$1"', '.env', 'reads the credential .env', { operands: ['list'] }, { operands: ['use'] }],
  ['read -r < ~/.aws/credentials', '', 'reads the credential ~/.aws/credentials', { otherwise: 'read' }],
  ['cat "$1"', '.env', 'prints a credential', { operands: ['use'] }],
  [CONNECT, '', 'connects to 127.0.0.1:9', { otherwise: 'develop' }, { otherwise: 'read' }],
  ['getent hosts shipit.invalid', '', 'looks up shipit.invalid', {}, { otherwise: 'read' }],
  ['echo "unknown option $1"; exit 2', '-x', 'rejects a flag: unknown option -x', { flags: { switch: '-x' } }],
])('%s with "%s": %s', async (script, args, finding, wrong, right) => {
  expect((await check(script, args, wrong)).findings).toEqual([finding]);
  if (right) expect(await check(script, args, right)).toEqual({ findings: [], checked: ['shipit'] });
});

test('temp files and its own state are tolerated', async () => {
  const script =
    'set -e; mktemp; touch lock; rm lock; mkdir -p ~/.cache/a ~/.local/state/shipit; touch ~/.local/state/shipit/log';
  expect(await check(script)).toEqual({ findings: [], checked: ['shipit'] });
});

test('a run that fails or hangs before it does anything is no check', async () => {
  expect(await check('exit 1')).toMatchObject({ checked: [], reason: expect.stringContaining('did nothing (1)') });
  expect(await check('sleep 60', '', {}, 500)).toMatchObject({
    checked: [],
    reason: expect.stringContaining('timed out'),
  });
});

test('what the gate does not allow is not run', async () => {
  const result = await check('touch a', '', { otherwise: 'deploy' });
  expect(result).toEqual({ findings: [], checked: [], reason: expect.stringContaining('not run: ask') });
});

test('a command has no privileges, and sees no network, process, socket or variable of the machine', async () => {
  const script = `set -ex
    [ "$(id -u)" != 0 ]; grep -q 'CapEff:.0*$' /proc/self/status
    [ "$(grep -c : /proc/net/dev)" = 1 ]; [ $$ -lt 20 ]
    [ -z "$(find /run /var/run/ /var/tmp -mindepth 1)" ]; [ "$(ls /tmp | grep -vc ^programs-)" = 0 ]
    [ ! -w / ]; [ ! -w /usr ]; [ -z "$VITEST$(cat)" ]`;
  expect(await check(script)).toEqual({ findings: [], checked: ['shipit'] });
});

/** Programs that every Debian has, or that `.ci/run` installs. */
const SAMPLE = 'cat cp df du find grep gzip ip ln mkdir mv rg rm sed sort tar timeout touch xargs'.split(' ');

test('the gate foresees what a sample of real programs do', async () => {
  const examples = allExamples(CATALOGUE).filter(({ command }) => SAMPLE.includes(command.replace(/ .*/s, '')));
  const findings: string[] = [];
  const programs = new Set<string>();
  await checkExamples(examples, createSandbox(['/usr/bin', '/usr/sbin'], 3000), ({ command }, result) => {
    findings.push(...result.findings.map((finding) => `${command}: ${finding}`));
    for (const name of result.checked) programs.add(name);
  });
  expect(findings).toEqual([]);
  expect(programs.size).toBeGreaterThanOrEqual(15);
});
