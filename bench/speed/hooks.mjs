import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PAST_LIMITS } from './extremes.mjs';
import { race, sample } from './scratch.mjs';

const WARM_UP_CALLS = 10;
/** A hook without the daemon replies before Node has ended. The next contender must not pay for that. */
const SETTLE_MS = 10;

/** The hooks as a host starts them, over calls of every tool. */
export async function measureHooks(scratch, peerFolder, traffic, count) {
  const [served, alone, other] = ['served', 'alone', 'other'].map((name) => scratch.home(name));
  served.gatehouse('daemon', 'start');
  // A file in the place of its folder keeps a daemon from starting.
  mkdirSync(alone.state, { recursive: true });
  writeFileSync(join(alone.state, 'daemon'), '');
  const { bin } = JSON.parse(readFileSync(join(peerFolder, 'package.json')));

  const starting = (home, command) => (call) => home.time(command, home.payload(call));
  const contenders = {
    daemon: starting(served, served.hook),
    alone: (call) => starting(alone, alone.hook)(call).finally(() => sleep(SETTLE_MS)),
    peer: starting(other, [process.execPath, join(peerFolder, bin['cc-safety-net']), 'hook', '--coding-cli']),
    node: starting(other, [process.execPath, '-e', '0']),
    true: starting(other, ['true']),
  };
  await race(contenders, sample(traffic, WARM_UP_CALLS));
  const medians = await race(contenders, sample(traffic, count));

  const [first, second] = [served, alone].map(rulesIn);
  if (first.length !== WARM_UP_CALLS + count || String(first) !== String(second)) {
    throw new Error('The ledgers with and without the daemon do not hold the same verdict for each call.');
  }
  return { ...medians, count };
}

/** The input past a limit that the installed hook takes longest to refuse. */
export async function measureExtremes(scratch) {
  const home = scratch.home('extremes');
  const results = [];
  for (const [name, command] of Object.entries(PAST_LIMITS)) {
    const payload = home.payload({ tool: 'Bash', input: { command }, cwd: home.project });
    results.push({ name, ms: await home.time(home.hook, payload) });
  }
  if (rulesIn(home).some((rule) => rule !== 'gate.limit')) throw new Error('Input past a limit was not refused.');
  return results.sort((a, b) => b.ms - a.ms)[0];
}

function rulesIn(home) {
  const lines = home.gatehouse('log', '--json').trim().split('\n');
  return lines.map((line) => JSON.parse(line).rule);
}
