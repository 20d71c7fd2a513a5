import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { percentile, race, sample } from './scratch.mjs';

const WARM_UP_CALLS = 300;
const GROWTH = { parts: 100, rounds: 7 };

const repeated = (count, part, between) => Array.from({ length: count }, (_, index) => part(index)).join(between);
const SHAPES = {
  'a chain': (count) => repeated(count, (index) => `grep -n word src/file${index}.ts`, ' && '),
  'a pipeline': (count) => `cat a | ${repeated(count, (index) => `grep -v word${index}`, ' | ')}`,
  arguments: (count) => `wc -l ${repeated(count, (index) => `src/file${index}.ts`, ' ')}`,
  'many writes': (count) => repeated(count, (index) => `echo ${index} > out/file${index}`, '\n'),
  'a here-document': (count) => `cat > notes.md <<END\n${repeated(count, (index) => `Line ${index}.`, '\n')}\nEND`,
};

export async function loadGate({ root }) {
  const outfile = join(root, 'gate.cjs');
  const entryPoints = [fileURLToPath(new URL('../../src/gate.ts', import.meta.url))];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return createRequire(import.meta.url)(outfile).createGate;
}

/** Both libraries on shell calls, in one git repository; and the gate on the same calls as they were recorded. */
export async function measureLibraries(scratch, peerFolder, createGate, traffic, count) {
  const home = scratch.home('library');
  // The peer finds its settings through the environment.
  process.env.HOME = home.path;
  const { exports } = createRequire(import.meta.url)(join(peerFolder, 'package.json'));
  const { checkCommand } = await import(pathToFileURL(join(peerFolder, exports['./api'].import)));
  const gate = createGate({ home: home.path });
  const shell = traffic.filter(({ tool }) => tool === 'Bash');
  const calls = sample(shell, Math.min(count, shell.length));

  async function timeAll(some) {
    const times = { ours: [], theirs: [], bare: [] };
    for (const call of some) {
      const input = home.inputOf(call);
      times.ours.push(await time(() => gate.check({ tool: 'Bash', input, cwd: home.project })));
      times.theirs.push(await time(() => checkCommand({ command: input.command, cwd: home.project })));
    }
    for (const call of some) times.bare.push(await time(() => gate.check(call)));
    return Object.entries(times).map(([name, values]) => [name, summary(values)]);
  }
  await timeAll(sample(shell, WARM_UP_CALLS));
  return { ...Object.fromEntries(await timeAll(calls)), count: calls.length };
}

/** The shape of command whose time grows most with its length. */
export async function measureGrowth(scratch, createGate) {
  const home = scratch.home('growth');
  const gate = createGate({ home: home.path });
  const checking = (command) => () => time(() => gate.check({ tool: 'Bash', input: { command }, cwd: home.project }));
  const results = [];
  for (const [shape, make] of Object.entries(SHAPES)) {
    const contenders = { short: checking(make(GROWTH.parts)), long: checking(make(10 * GROWTH.parts)) };
    const { short, long } = await race(contenders, Array(GROWTH.rounds).fill());
    results.push({ shape, ratio: long / short });
  }
  return results.sort((a, b) => b.ratio - a.ratio)[0];
}

async function time(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function summary(values) {
  return { mean: values.reduce((sum, value) => sum + value) / values.length, p99: percentile(values, 0.99) };
}
