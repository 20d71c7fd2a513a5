// Replays a generated transcript, and prints the processor time and the peak memory. The file is then deleted.
// Usage: node bench/replay.mjs [MiB in all] [KiB of a usual result] [MiB of every 2,000th result]
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [totalMiB = 1024, usualKiB = 16, largeMiB = 7] = process.argv.slice(2).map(Number);
const bin = fileURLToPath(new URL('../dist/gatehouse.cjs', import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const [cwd, file] = [join(home, 'project'), join(home, 'transcript.jsonl')];

/** No two calls are the same, so no verdict is reused. */
const CALLS = [
  (n) => ['Bash', { command: `grep -rn name${n} src | head -20` }],
  (n) => ['Read', { file_path: `${cwd}/src/file${n}.ts` }],
  (n) => ['Edit', { file_path: `${cwd}/src/file${n}.ts`, old_string: 'a', new_string: 'b' }],
  (n) => ['Bash', { command: `npm install package-${n}` }],
  (n) => ['Bash', { command: `git push --force origin topic-${n}` }],
];

function generate() {
  const textOf = (bytes) => 'a line of output, é\n'.repeat(bytes / 22);
  const [usual, large] = [textOf(usualKiB * 2 ** 10), textOf(largeMiB * 2 ** 20)];
  const row = (type, block) =>
    `${JSON.stringify({ type, cwd, timestamp: new Date(), message: { content: [block] } })}\n`;
  for (let n = 1, bytes = 0; bytes < totalMiB * 2 ** 20; n++) {
    const [name, input] = CALLS[n % CALLS.length](n);
    const result = { type: 'tool_result', tool_use_id: `t${n}`, content: n % 2000 === 0 ? large : usual };
    const rows = Buffer.from(row('assistant', { type: 'tool_use', id: `t${n}`, name, input }) + row('user', result));
    appendFileSync(file, rows);
    bytes += rows.length;
  }
}

try {
  mkdirSync(cwd);
  generate();
  const reportUse =
    "data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))";
  const { stdout } = spawnSync(process.execPath, ['--import', reportUse, bin, 'replay', '--json', file], {
    env: { HOME: home },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  const [{ calls, unreadableLines }, used] = stdout.trim().split('\n').map(JSON.parse);
  const seconds = Math.round((used.userCPUTime + used.systemCPUTime) / 1e6);
  const peakMB = Math.round((used.maxRSS * 1024) / 1e6);
  console.log(JSON.stringify({ totalMiB, calls, unreadableLines, seconds, peakMB }));
} finally {
  rmSync(home, { recursive: true, force: true });
}
