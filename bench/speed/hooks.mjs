import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PAST_LIMITS } from './extremes.mjs';
import { timeCommand } from './race.mjs';
import { raceCommands, sample } from './scratch.mjs';

const WARM_UP_CALLS = 20;

/** The hooks as a host starts them, over calls of every tool. */
export function measureHooks(scratch, peerFolder, traffic, count) {
  const [served, alone, other] = ['served', 'alone', 'other'].map((name) => scratch.home(name));
  served.gatehouse('daemon', 'start');
  // A file in the place of its folder keeps a daemon from starting.
  mkdirSync(alone.state, { recursive: true });
  writeFileSync(join(alone.state, 'daemon'), '');
  const { bin } = JSON.parse(readFileSync(join(peerFolder, 'package.json')));

  const calls = [...sample(traffic, WARM_UP_CALLS), ...sample(traffic, count)];
  const commands = {
    daemon: served.starting(served.hook, calls),
    alone: { ...alone.starting(alone.hook, calls), lingers: true },
    peer: other.starting([process.execPath, join(peerFolder, bin['cc-safety-net']), 'hook', '--coding-cli'], calls),
    node: other.starting([process.execPath, '-e', '0'], calls),
    true: other.starting(['true'], calls),
  };
  const medians = raceCommands(commands, WARM_UP_CALLS);

  const [first, second] = [served, alone].map(rulesIn);
  if (first.length !== calls.length || String(first) !== String(second)) {
    throw new Error('The ledgers with and without the daemon do not hold the same verdict for each call.');
  }
  return { ...medians, count };
}

/** The input past a limit that the installed hook takes longest to refuse. */
export async function measureExtremes(scratch) {
  const home = scratch.home('extremes');
  const results = [];
  for (const [name, command] of Object.entries(PAST_LIMITS)) {
    const hook = home.starting(home.hook, [{ tool: 'Bash', input: { command }, cwd: home.project }]);
    results.push({ name, ms: await timeCommand(hook, hook.payloads[0]) });
  }
  if (rulesIn(home).some((rule) => rule !== 'gate.limit')) throw new Error('Input past a limit was not refused.');
  return results.sort((a, b) => b.ms - a.ms)[0];
}

function rulesIn(home) {
  const lines = home.gatehouse('log', '--json').trim().split('\n');
  return lines.map((line) => JSON.parse(line).rule);
}
