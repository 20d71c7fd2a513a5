// Serves the console on a generated ledger, and prints the server's processor time and memory.
// Usage: node bench/console.mjs [records]
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import served from '../dist/console.cjs';

const [records = 100_000] = process.argv.slice(2).map(Number);
const RECORDS_A_FILE = 10_000;
const REFRESHES = 10;
const bin = fileURLToPath(new URL('../dist/gatehouse.cjs', import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const fileAt = (number) => join(home, `.local/state/gatehouse/ledger/${String(number).padStart(8, '0')}.jsonl`);

function generate() {
  const call = { hook_event_name: 'PreToolUse', cwd: home, tool_name: 'Bash', tool_input: { command: 'ls; pwd' } };
  execFileSync(process.execPath, [bin, 'hook', 'claude'], { env: { HOME: home }, input: JSON.stringify(call) });
  const first = JSON.parse(readFileSync(fileAt(1), 'utf8'));
  for (let n = 1; n < records; n++) {
    const record = { ...first, id: n.toString(16).padStart(12, '0'), session: `s${n % 200}`, subject: `ls src/${n}` };
    appendFileSync(fileAt(Math.ceil(n / RECORDS_A_FILE)), `${JSON.stringify(record)}\n`);
  }
}

async function processorMs(step) {
  const before = process.cpuUsage();
  await step();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

try {
  generate();
  let server;
  let refresh;
  const startMs = await processorMs(async () => {
    const site = { home, cwd: home, workspace: home, platform: process.platform };
    server = await served.startConsole({ site, env: {}, port: 0, onOpen() {} });
    const { origin, hash } = new URL(server.newLink());
    const ask = async (method, path, secret) =>
      (await fetch(origin + path, { method, headers: { Origin: origin, Authorization: `Bearer ${secret}` } })).json();
    const { token } = await ask('POST', '/api/open', hash.slice(1));
    refresh = () => ask('GET', '/api/activity', token);
  });
  let reply;
  const refreshesMs = await processorMs(async () => {
    for (let n = 0; n < REFRESHES; n++) reply = await refresh();
  });
  const peakMB = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
  console.log(JSON.stringify({ records: reply.matching, startMs, refreshMs: refreshesMs / REFRESHES, peakMB }));
  server.close();
} finally {
  rmSync(home, { recursive: true, force: true });
}
