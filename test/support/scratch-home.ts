import { spawnSync, spawn as start } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { stopDaemon } from '../../src/adapters/daemon/control.ts';
import { readVerdicts } from '../../src/state/ledger/ledger.ts';
import { quote } from './shell.ts';

export const BIN = fileURLToPath(new URL('../../dist/gatehouse.cjs', import.meta.url));
/** Some builds of Node load their libraries from here, so a copy of the binary needs the same folder beside its own. */
export const NODE_LIBRARIES = join(dirname(process.execPath), '../lib');
export const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';
/** For `vi.waitFor` and its like: long enough for a busy machine. */
export const EVENTUALLY = { timeout: 20_000 };

interface RunOptions {
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string>;
}

/** A home with an empty `project` folder in it, removed after the test. Paths of `files` are relative to the home. */
export function scratchHome(files: Record<string, string | object> = {}, name = 'home') {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-')));
  const home = join(root, name);
  onTestFinished(async () => {
    await stopDaemon(home);
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  });
  const project = join(home, 'project');
  mkdirSync(project, { recursive: true });

  function write(path: string, content: string | object) {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(file, isRaw ? content : JSON.stringify(content, null, 2));
    return file;
  }

  /** Runs a program in the project, with nothing of the test's own environment. */
  function spawn(program: string, args: string[], { input = '', cwd = project, env }: RunOptions = {}) {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      input,
      cwd,
      env: { HOME: home, PATH: SYSTEM_PATH, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      // The test runner cannot interrupt a synchronous wait.
      timeout: 120_000,
    });
    if (error && status === null) throw error;
    return { status, stdout, stderr };
  }

  for (const [path, content] of Object.entries(files)) write(path, content);
  return {
    root,
    home,
    project,
    write,
    spawn,
    read: (path: string) => readFileSync(join(home, path), 'utf8'),
    /** The recorded verdicts, the oldest first. */
    ledger: () => [...readVerdicts(home)],
    /** Runs the built command line. */
    run: (args: string[], options?: RunOptions) => spawn(process.execPath, [BIN, ...args], options),
    /** The same on a terminal, where `input` is typed and both outputs arrive as `stdout`. */
    runOnTerminal: (args: string[], options?: RunOptions) => spawn('script', onTerminal(args), options),
    /** Runs it on a terminal, agreeing to the questions that match and refusing all others. */
    async agreeOnTerminal(args: string[], wanted: RegExp, more: RunOptions['env'] = {}) {
      const env = { HOME: home, PATH: SYSTEM_PATH, ...more };
      const child = start('script', onTerminal(args), { cwd: project, env, timeout: 30_000 });
      let [all, shown] = ['', ''];
      for await (const chunk of child.stdout) {
        all += chunk;
        shown += chunk;
        const question = shown.split('\n').find((line) => line.includes('[y/N]'));
        if (!question) continue;
        shown = '';
        child.stdin.write(wanted.test(question) ? 'y\n' : 'n\n');
      }
      child.stdin.end();
      return all;
    },
  };
}

export function onTerminal(args: string[], bin = BIN) {
  const command = [process.execPath, bin, ...args];
  const line = command.map(quote).join(' ');
  return process.platform === 'linux' ? ['-qec', line, '/dev/null'] : ['-q', '/dev/null', ...command];
}

export function jsonLines(text: string) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
