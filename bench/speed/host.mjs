// Stands for the host: it starts the commands of a plan in turns, and prints the median time of each. It is a process of
// its own because Node starts a child by copying itself, and the benchmark's own size would be counted as theirs.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { medians, race, timeCommand } from './race.mjs';

/** A hook without the daemon replies before Node has ended. The next contender must not pay for that. */
const SETTLE_MS = 10;

process.title = 'claude';
const { commands, warmUp } = await json(process.stdin);
const contenders = Object.fromEntries(
  Object.entries(commands).map(([name, command]) => [
    name,
    (round) => timeCommand(command, command.payloads[round]).finally(() => command.lingers && sleep(SETTLE_MS)),
  ]),
);
const rounds = [...Object.values(commands)[0].payloads.keys()];
await race(contenders, rounds.slice(0, warmUp));
console.log(JSON.stringify(medians(await race(contenders, rounds.slice(warmUp)))));
