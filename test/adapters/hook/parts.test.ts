import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { locationsOf } from '../../../src/platform/locations.ts';
import { hookHome } from '../../support/hook.ts';
import { BIN } from '../../support/scratch-home.ts';

const DIST = dirname(BIN);
const partsIn = (dist: string) => join(dist, readdirSync(dist).find((name) => /^hook-\w+$/.test(name)) ?? '');

/** The parts that have been loaded in a home, as each leaves a code cache. */
const loadedIn = (home: string) =>
  readdirSync(join(locationsOf(home).state, 'code-cache')).map((name) => name.replace(/(?<=\.js)\..*/, ''));

function copiedGate(...args: Parameters<typeof hookHome>) {
  const scratch = hookHome(...args);
  const gate = join(scratch.root, 'gate');
  cpSync(DIST, gate, { recursive: true });
  const run = (input: string) =>
    scratch.spawn(process.execPath, [join(gate, 'gatehouse.cjs'), 'hook', 'claude'], { input });
  return { ...scratch, gate, run };
}

// If this fails, find the import that brought the code in, and make it an `import defer`.
test('a routine call loads just the main part, keeps its compiled code, and starts no slow module of Node', () => {
  const { spawn, write, bash, home } = hookHome();
  const report = write(
    'report.cjs',
    "process.on('exit', () => require('fs').writeSync(2, `${process.moduleLoadList},`));",
  );
  const { stdout, stderr } = spawn(process.execPath, ['-r', report, BIN, 'hook', 'claude'], {
    input: bash('ls | wc -l'),
  });
  expect(stdout).toContain('"allow"');
  expect(loadedIn(home).sort()).toEqual(['main.js', 'shared.rolldown-runtime.js']);
  expect(statSync(join(partsIn(DIST), 'main.js')).size).toBeLessThan(520_000);
  expect(stderr).toContain('NativeModule fs,');
  expect(stderr.match(/(?<=NativeModule )(?:child_process|crypto|https?|net|readline|stream|zlib),/g)).toBeNull();
});

test('each part loads whole, whichever is needed first', () => {
  const parts = readdirSync(partsIn(DIST));
  expect(parts.length).toBeGreaterThan(20);
  const script = `const start = {};
    function load(name, loaded) {
      if (loaded[name]?.isLoading) throw new Error(name + ' is needed while it loads');
      if (loaded[name]) return loaded[name].exports;
      const module = (loaded[name] = { exports: {}, isLoading: true });
      start[name] ??= eval(fs.readFileSync(name, 'latin1'));
      start[name](module, module.exports, (id) => (id.startsWith('./') ? load(id.slice(2), loaded) : require(id)));
      module.isLoading = false;
      return module.exports;
    }
    const main = {};
    load('main.js', main);
    for (const part of process.argv.slice(1)) load(part, { ...main });`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', script, ...parts], {
    cwd: partsIn(DIST),
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('the parts are ASCII, which is how the loader reads them', () => {
  const folder = partsIn(DIST);
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name)).some((byte) => byte > 127))).toEqual([]);
});

// The TOML parser is first used inside a `catch` for manifests that do not parse.
const MANIFEST = { 'project/pyproject.toml': '[project]\ndependencies = ["frob"]\n' };

test.each([
  ['missing', (file: string) => rmSync(file)],
  ['empty', (file: string) => truncateSync(file, 0)],
  ['cut off', (file: string) => truncateSync(file, statSync(file).size - 3)],
])('a part that is %s blocks the call, even where errors are caught', (_, damage) => {
  const { run, bash, gate, home } = copiedGate(MANIFEST);
  expect(run(bash('python -m frob')).status).toBe(0);
  damage(join(partsIn(gate), loadedIn(home).find((name) => name.startsWith('smol-toml')) ?? 'not loaded'));
  expect(run(bash('python -m frob'))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('gatehouse:'),
  });
});

test('a hook that fails before it reads still lets the host write a long payload', () => {
  const { run, gate } = copiedGate();
  rmSync(partsIn(gate), { recursive: true });
  const { status, error } = run(' '.repeat(2 ** 22));
  expect({ status, error }).toEqual({ status: 2, error: undefined });
});

test('the library judges as before once an update has removed its files', () => {
  const { spawn, gate, project } = copiedGate();
  const script = `const gate = require(process.argv[1] + '/library.cjs').createGate();
    fs.rmSync(process.argv[1], { recursive: true });
    const command = \`python3 -c "import os, shutil; shutil.rmtree(os.path.expanduser('~'))"\`;
    gate.check({ tool: 'Bash', input: { command }, cwd: process.argv[2] }).then(({ rule }) => console.log(rule));`;
  expect(spawn(process.execPath, ['-e', script, gate, project]).stdout).toMatch(/^floor\./);
});
