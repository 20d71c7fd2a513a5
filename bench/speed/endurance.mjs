import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { raceCommands, sample } from './scratch.mjs';

const AT_ONCE = 4;
const COMPARED_CALLS = 300;
const WARM_UP_CALLS = 20;
const RECORDS_PER_FILE = 32_000;

/** The daemon's resident memory, in megabytes. The first half of the calls are one session, and the rest belong to their own. */
export async function measureMemory(home, traffic, count) {
  const daemon = startDaemon(home);
  const resident = () => (Number(execFileSync('ps', ['-o', 'rss=', '-p', daemon.pid])) * 1024) / 1e6;
  // Taken in turn, a call and the paths that it names come round again only after all the others.
  const calls = Array.from({ length: count }, (_, index) => traffic[index % traffic.length]);
  await daemon.send(calls.slice(0, count >> 1), (call) => home.payload(call));
  const halfway = resident();
  await daemon.send(calls.slice(count >> 1), (call) => home.payload(call, call.session));
  return { calls: count, halfway, end: resident() };
}

/** The installed hook in that long session, with a full ledger and a large transcript, and in a new session and home. */
export function measureAge(old, young, traffic, { records, megabytes }) {
  // Both daemons are to be equally warm.
  old.gatehouse('daemon', 'stop');
  fillLedger(join(old.state, 'ledger'), records);
  const row = `${JSON.stringify({ type: 'assistant', message: { content: '' } }).padEnd(999)}\n`;
  for (let size = 0; size < megabytes; size++) appendFileSync(old.transcript, row.repeat(1000));
  for (const home of [old, young]) home.gatehouse('daemon', 'start');
  const calls = sample(traffic, WARM_UP_CALLS + COMPARED_CALLS);
  return raceCommands({ old: old.starting(old.hook, calls), young: young.starting(young.hook, calls) }, WARM_UP_CALLS);
}

/** The records are short, or the ledger would drop its oldest files long before it held a million. */
function fillLedger(folder, count) {
  const verdict = { decision: 'allow', layer: 'routine', rule: 'routine.read', reason: 'It reads.', effects: [] };
  const record = {
    v: 1,
    type: 'verdict',
    id: '0'.repeat(12),
    time: new Date(),
    host: 'claude',
    subject: 'ls',
    ...verdict,
  };
  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  for (let file = 0; file * RECORDS_PER_FILE < count; file++) {
    const lines = `${JSON.stringify(record)}\n`.repeat(Math.min(RECORDS_PER_FILE, count - file * RECORDS_PER_FILE));
    writeFileSync(join(folder, `${String(file + 1).padStart(8, '0')}.jsonl`), lines);
  }
}

/** Starts a daemon and speaks to it as the client does, as a process for each of so many calls would take too long. */
function startDaemon(home) {
  home.gatehouse('daemon', 'start');
  const [, pid, port, knock] = readFileSync(join(home.state, 'daemon/address'), 'utf8').split(' ');
  const words = [...home.hook.slice(home.hook.indexOf('hook') - 2), '--caller', process.pid];
  const exports = Object.entries(home.env).map(([name, value]) => `declare -x ${name}="${value}"\n`);

  async function ask(payload) {
    const socket = connect(port, '127.0.0.1');
    socket.write(`${knock}\n`);
    await once(socket, 'data');
    socket.write(`${[exports.join(''), words.length, ...words, payload].join('\0')}\0`);
    // A call that is handed back does not count.
    if ((await text(socket)).trim() === '') await ask(payload);
  }

  async function send(calls, payloadOf) {
    const pending = calls.values();
    const lane = async () => {
      for (const call of pending) await ask(payloadOf(call));
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
  }
  return { pid, send };
}
