import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { DEFAULT_POLICY } from '../../../../src/core/policy/policy.ts';
import { createGate } from '../../../../src/gate/gate.ts';
import type { Origin } from '../../../../src/gate/interface.ts';
import { restore } from '../../../../src/gate/recovery/undo/restore.ts';
import { SaveStore } from '../../../../src/state/saves/store.ts';
import { scratchRepository } from '../../../support/repository.ts';

const timeout = AbortSignal.timeout.bind(AbortSignal);

const FILES = {
  '.gitignore': '*.log\nnode_modules\ndist\n',
  'a.txt': 'a\n',
  'src/clean.txt': 'clean\n',
  'src/edited.txt': 'edited\n',
};

/** A repository after `setUp`, with a gate in front of it. */
export function undoHome(setUp = 'true', policy?: object) {
  // A busy machine must not use up the time for a save, so only a limit of none runs out.
  vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => (ms === 0 ? timeout(0) : new AbortController().signal));
  const scratch = scratchRepository(FILES);
  const { home, project, sh } = scratch;
  const store = new SaveStore(home);
  const saves = async () => store.list().saves;
  if (policy) scratch.write('.config/gatehouse/policy.jsonc', policy);
  sh(setUp);

  /** A shell command, or a tool and its input. */
  const decide = (call: string | [string, object], origin: Partial<Origin> = {}) => {
    const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
    return createGate({ home }).decide({ tool, input, cwd: project }, { host: 'test', session: 's1', ...origin });
  };

  return {
    ...scratch,
    folder: join(home, '.local/state/gatehouse/undo'),
    saves,
    decide,
    /** Sends a command through the gate, and then runs it. */
    async lose(command: string) {
      const outcome = await decide(command);
      sh(command);
      return outcome;
    },
    /** Restores the newest save, and gives the steps that did not work. */
    async undo() {
      const [save] = await saves();
      if (!save) throw new Error('nothing was saved');
      const { steps } = await restore({ home, limits: DEFAULT_POLICY.undo, save, items: save.items, force: false });
      return steps.filter(({ status }) => status === 'newer' || status === 'failed');
    },
    /** All that a user could tell apart: files, modes, links, the index, refs and stashes. */
    state: () => ({
      files: treeOf(home),
      git: sh(
        'git ls-files --stage; git for-each-ref refs/heads refs/tags; git stash list --format="%H %gs"; git fsck --no-dangling',
      ),
    }),
  };
}

/** Names are read as bytes, as they need not be UTF-8. */
function treeOf(folder: string): Record<string, unknown> {
  const bytes = (path: string) => Buffer.from(path, 'latin1');
  const describe = (path: string) => {
    const stats = lstatSync(bytes(path));
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(bytes(path))}`;
    const hash = () =>
      createHash('sha1')
        .update(readFileSync(bytes(path)))
        .digest('hex');
    return [stats.mode.toString(8), stats.isDirectory() ? treeOf(path) : hash()];
  };
  const names = readdirSync(bytes(folder), 'latin1').filter((name) => name !== '.git' && name !== '.local');
  return Object.fromEntries(names.map((name) => [name, describe(join(folder, name))]));
}
