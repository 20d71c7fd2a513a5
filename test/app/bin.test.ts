import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hookHome } from '../support/hook.ts';
import { BIN } from '../support/scratch-home.ts';

/** A scratch home with a copy of the gate that lacks one part. */
function lacking(part: string) {
  const scratch = hookHome();
  const gate = join(scratch.root, 'gate');
  cpSync(dirname(BIN), gate, { recursive: true, filter: (file) => !basename(file).startsWith(part) });
  const hook = (input: string) =>
    spawnSync(process.execPath, [join(gate, basename(BIN)), 'hook', 'claude'], {
      input,
      env: { HOME: scratch.home },
      encoding: 'utf8',
    });
  return { ...scratch, hook };
}

test.each(['hook', 'main'])('a hook that cannot load its %s part takes the payload, and blocks the call', (part) => {
  const { hook, bash } = lacking(part);
  const ended = hook(bash('a'.repeat(2 ** 21)));
  expect(ended).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(part) });
  expect(ended.error).toBeUndefined();
});

test.each([
  ['analysis.languages.javascript', 'node -e "fs.rmSync(os.homedir(), { recursive: true })"'],
  ['yaml', "echo 'tasks: {a: rm -rf ~}' > Taskfile.yml; task a"],
])('a missing %s part is not taken for text that does not parse', (part, command) => {
  const { hook, bash } = lacking(part);
  expect(hook(bash(command))).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(part) });
});
