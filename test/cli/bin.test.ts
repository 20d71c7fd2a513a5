import { cpSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, scratchHome } from '../support/cli.ts';

test.each(['hook', 'core'])('a hook that cannot load its %s part blocks the call', (part) => {
  const { root, spawn } = scratchHome();
  cpSync(dirname(BIN), join(root, 'gate'), { recursive: true, filter: (file) => !basename(file).startsWith(part) });
  const ended = spawn(process.execPath, [join(root, 'gate', basename(BIN)), 'hook', 'claude'], { input: '{}' });
  expect(ended).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(part) });
});
