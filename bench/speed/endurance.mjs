import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { race, sample } from './scratch.mjs';

const AT_ONCE = 4;
const READS_PER_CALL = 7;
const COMPARED_CALLS = 60;
const RECORDS_PER_FILE = 32_000;

/**
 * The daemon's resident memory, in megabytes. The first half of the calls are one session, and the rest belong to their
 * own. To keep the run short, most are the file's quick `Read` calls, with its other calls in between. It stops early
 * if its time is up.
 */
export async function measureMemory(home, traffic, { calls, seconds }) {
  const daemon = startDaemon(home);
  const resident = () => (Number(execFileSync('ps', ['-o', 'rss=', '-p', daemon.pid])) * 1024) / 1e6;
  const reads = traffic.filter(({ tool }) => tool === 'Read');
  const mixed = sample(traffic, Math.ceil(calls / (READS_PER_CALL + 1))).flatMap((call, index) => [
    call,
    ...Array(READS_PER_CALL).fill(reads[index % reads.length] ?? call),
  ]);
  const half = mixed.length >> 1;
  const first = await daemon.send(mixed.slice(0, half), (call) => home.payload(call), seconds / 2);
  const halfway = resident();
  const second = await daemon.send(mixed.slice(half), (call) => home.payload(call, call.session), seconds / 2);
  return { calls: first + second, halfway, end: resident() };
}

/** The installed hook in that long session, with a full ledger and a large transcript, and in a new session and home. */
export async function measureAge(old, young, traffic, { records, megabytes }) {
  // Both daemons are to be equally warm.
  old.gatehouse('daemon', 'stop');
  fillLedger(join(old.state, 'ledger'), records);
  const row = `${JSON.stringify({ type: 'assistant', message: { content: '' } }).padEnd(999)}\n`;
  for (let size = 0; size < megabytes; size++) appendFileSync(old.transcript, row.repeat(1000));
  for (const home of [old, young]) home.gatehouse('daemon', 'start');
  const calling = (home) => (call) => home.time(home.hook, home.payload(call));
  return race({ old: calling(old), young: calling(young) }, sample(traffic, COMPARED_CALLS));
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

  /** Gives how many calls were answered in the time. */
  async function send(calls, payloadOf, seconds) {
    const deadline = Date.now() + seconds * 1000;
    let sent = 0;
    const lane = async () => {
      while (sent < calls.length && Date.now() < deadline) await ask(payloadOf(calls[sent++]));
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
    return sent;
  }
  return { pid, send };
}
