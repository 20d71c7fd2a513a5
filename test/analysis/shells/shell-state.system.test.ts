import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { harmlessScript } from '../../support/bash-scripts.ts';
import { fuzzOptions } from '../../support/fuzz.ts';
import { quote } from '../../support/shell.ts';
import { missed, PROBE_END, SCRIPT_END, WORD_END } from '../../support/shell-oracle.ts';

// Real bash is the oracle: whatever `probe` gets there, the analysis must have foreseen.

/** Bash writes line by line, so a real one would let the probes of a pipeline mix. */
const LINE_END = '\x1c';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-state-')));
afterAll(() => rmSync(root, { recursive: true }));
const home = join(root, 'home');
const site = { home, workspace: home, cwd: home, platform: 'linux' } as const;
for (const folder of ['a/a', 'a/b', 'b/a']) mkdirSync(join(home, folder), { recursive: true });
// The only program on the scripts' PATH.
symlinkSync(execFileSync('sh', ['-c', 'command -v bash'], { encoding: 'utf8' }).trim(), join(root, 'bash'));

/** For each script, the folder and arguments of every probe that ran. */
function runInBash(scripts: readonly string[]): string[][] {
  const input = [
    `probe() { printf '%s${WORD_END}' "\${DIRSTACK[0]}" "\${@//$'\\n'/${LINE_END}}" '${PROBE_END}' >&3; }; export -f probe`,
    ...scripts.map((script) => `(eval ${quote(script)}) 3>&1 >&2 </dev/null; printf '${SCRIPT_END}'`),
  ].join('\n');
  const env = { HOME: home, PATH: root };
  return execFileSync('bash', ['--norc'], {
    input,
    env,
    cwd: home,
    encoding: 'utf8',
    stdio: ['pipe', 'pipe', 'ignore'],
  })
    .replaceAll(LINE_END, '\n')
    .split(SCRIPT_END)
    .map((printed) => printed.split(PROBE_END + WORD_END).slice(0, -1));
}

// macOS comes with bash 3.2, which lacks much of what the scripts use.
const isOldBash = Number(execFileSync('bash', ['-c', 'echo $BASH_VERSINFO'], { encoding: 'utf8' })) < 4;

test.skipIf(isOldBash)('the analysis foresees the folder and the arguments that a program gets from bash', () => {
  const scripts = fc.sample(harmlessScript, fuzzOptions(20262));
  const probes = runInBash(scripts);
  const followed = scripts
    .map((script, index) => ({ script, ran: probes[index] ?? [], missed: missed(site, script, probes[index] ?? []) }))
    .filter(({ ran, missed }) => ran.length > 0 && missed);
  expect(followed.filter(({ missed }) => missed?.length)).toEqual([]);
  expect(followed.length).toBeGreaterThan(scripts.length / 4);
});
