// Measures the known-bad list at full size: importing a large zip, and what the list adds to a cold hook.
// Usage: npm run bench:known-bad [-- RECORDS [RUNS]]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [RECORDS = 500_000, RUNS = 41] = process.argv.slice(2).map(Number);
const BIN = fileURLToPath(new URL('../dist/gatehouse.cjs', import.meta.url));
const LOCKED_PACKAGES = 1000;

const root = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const [full, empty, project] = ['full', 'empty', 'project'].map((name) => join(root, name));
const probe = join(root, 'probe.cjs');

function run(home, args, input) {
  const started = performance.now();
  const options = { env: { HOME: home }, input, encoding: 'utf8', stdio: ['pipe', 'pipe', 'pipe', 'pipe'] };
  const { status, output } = spawnSync(process.execPath, ['-r', probe, BIN, ...args], options);
  if (status !== 0) throw new Error(output[2]);
  return { ms: performance.now() - started, mb: (Number(output[3]) * 1024) / 1e6, stdout: output[1] };
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs with and without the list alternate, so that both meet the same load. */
function compareHooks(command, expected) {
  const tool = { tool_name: 'Bash', tool_input: { command } };
  const event = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'bench', cwd: project, ...tool });
  const pairs = Array.from({ length: RUNS }, () => [full, empty].map((home) => run(home, ['hook', 'claude'], event)));
  if (pairs[0][0].stdout.includes('MAL-2025') !== expected) throw new Error(`wrong verdict on ${command}`);
  const added = (key) => median(pairs.map(([withList, without]) => withList[key] - without[key])).toFixed(1);
  const base = median(pairs.map(([, without]) => without.ms)).toFixed(0);
  console.log(`${command.padEnd(46)} adds ${added('ms')} ms and ${added('mb')} MB to a hook of ${base} ms`);
}

try {
  for (const folder of [full, empty, project]) mkdirSync(folder);
  writeFileSync(probe, `process.on('exit', () => require('fs').writeSync(3, String(process.resourceUsage().maxRSS)));`);
  const zip = join(root, 'all.zip');
  // On Linux a child inherits its parent's peak memory, so this process has to stay small.
  execFileSync(process.execPath, [fileURLToPath(new URL('osv-zip.mjs', import.meta.url)), zip, String(RECORDS)]);
  console.log(`${RECORDS} records in a zip of ${(statSync(zip).size / 1e6).toFixed(0)} MB`);
  for (const name of ['first import', 'import over the full list']) {
    const { ms, mb, stdout } = run(full, ['known-bad', 'import', zip]);
    if (!stdout.includes(` ${RECORDS} listed`)) throw new Error(stdout);
    console.log(`${name.padEnd(46)} ${(ms / 1000).toFixed(0)} s, peak ${mb.toFixed(0)} MB`);
  }

  compareHooks('npm install left-pad', false);
  compareHooks('npm install malicious-package-2', true);
  compareHooks('npm install malicious-package-1@1.2.3', true);
  compareHooks('npm install malicious-package-1@^1', true);
  const pins = Array.from({ length: LOCKED_PACKAGES }, (_, index) => [
    `node_modules/fine-${index}`,
    { version: '1.0.0', resolved: `https://registry.npmjs.org/fine-${index}/-/fine-${index}-1.0.0.tgz` },
  ]);
  writeFileSync(join(project, 'package.json'), '{}');
  writeFileSync(join(project, 'package-lock.json'), JSON.stringify({ packages: Object.fromEntries(pins) }));
  compareHooks(`npm ci # ${LOCKED_PACKAGES} locked packages`, false);
} finally {
  rmSync(root, { recursive: true, force: true });
}
