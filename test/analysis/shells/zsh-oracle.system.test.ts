import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { harmlessScript } from '../../support/bash-scripts.ts';
import { fuzzOptions } from '../../support/fuzz.ts';
import { findProgram } from '../../support/prerequisites.ts';
import { quote } from '../../support/shell.ts';
import { missed, PROBE_END, SCRIPT_END, WORD_END } from '../../support/shell-oracle.ts';
import { punctuation, zshScript } from '../../support/zsh-scripts.ts';

// Real zsh is the oracle: whatever `probe` gets there, the analysis must have foreseen.
const zsh = findProgram('zsh');

const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-zsh-')));
afterAll(() => rmSync(root, { recursive: true }));
const home = join(root, 'home');
const site = { home, workspace: home, cwd: home, platform: 'darwin' } as const;
for (const folder of ['a/a', 'a/b', 'b/a']) mkdirSync(join(home, folder), { recursive: true });
// The only program on the scripts' PATH.
symlinkSync(findProgram('bash'), join(root, 'bash'));

/** For each script, the folder and arguments of every probe that ran. */
function runInZsh(scripts: readonly string[]): string[][] {
  const input = [
    `probe() { local IFS=${WORD_END} words; words=("$(pwd)" "$@" ${PROBE_END} ''); print -rn -- "$words" >&3; }`,
    // A substitution waits for the start of a pipeline, which can outlast the shell.
    ...scripts.map((script) => `print -rn -- "$( (eval ${quote(script)}) 3>&1 >/dev/null )${SCRIPT_END}"`),
  ].join('\n');
  writeFileSync(join(root, 'scripts'), input);
  const options = { env: { HOME: home, PATH: root }, cwd: home, maxBuffer: 2 ** 28 };
  return execFileSync(zsh, ['-f', join(root, 'scripts')], {
    ...options,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  })
    .split(SCRIPT_END)
    .map((printed) => printed.split(PROBE_END + WORD_END).slice(0, -1));
}

test.skipIf(!zsh).each([
  ['written for Bash', harmlessScript, 1 / 4, 1 / 8],
  ['written for zsh', zshScript, 1, 1 / 4],
  ['of punctuation', punctuation, 2, 1 / 20],
])('the analysis foresees what a program gets from zsh in scripts %s', (_, generated, runs, share) => {
  const { seed, numRuns } = fuzzOptions(20263);
  const scripts = fc.sample(generated, { seed, numRuns: Math.ceil(numRuns * runs) });
  const probes = runInZsh(scripts);
  const followed = scripts
    .map((script, index) => ({ script, ran: probes[index] ?? [], missed: missed(site, script, probes[index] ?? []) }))
    .filter(({ ran, missed }) => ran.length > 0 && missed);
  expect(followed.filter(({ missed }) => missed?.length)).toEqual([]);
  expect(followed.length).toBeGreaterThan(scripts.length * share);
});
