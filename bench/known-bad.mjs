// Measures the known-bad list at full size: importing a large zip, and what the list adds to a cold hook.
// Usage: npm run bench:known-bad [-- --short]. A short run fills the list from one JSON file, and starts fewer hooks.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SHORT = process.argv.includes('--short');
const RECORDS = 500_000;
const RUNS = SHORT ? 15 : 41;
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
  const ms = performance.now() - started;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]);
  return { ms, cpu: (userCPUTime + systemCPUTime) / 1000, mb: (maxRSS * 1024) / 1e6, stdout: output[1] };
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * Runs with and without the list alternate, so that both meet the same load. Where the list stops the call, a rule in
 * both homes does the same, so that the difference is the look-up and not the work of an ask or a deny.
 */
function compareHooks(command, decision) {
  const tool = { tool_name: 'Bash', tool_input: { command } };
  const event = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'bench', cwd: project, ...tool });
  // Each side compiles this call's code in its first run, or the difference would be that of two caches.
  for (const home of [full, empty]) {
    rmSync(join(home, '.local/state/gatehouse/code-cache'), { recursive: true, force: true });
    mkdirSync(join(home, '.config/gatehouse'), { recursive: true });
    writeFileSync(
      join(home, '.config/gatehouse/policy.jsonc'),
      JSON.stringify(decision ? { [decision]: ['Bash(npm *)'] } : {}),
    );
  }
  const pairs = Array.from({ length: RUNS }, () => [full, empty].map((home) => run(home, ['hook', 'claude'], event)));
  if (pairs[0][0].stdout.includes('MAL-2025') !== Boolean(decision)) throw new Error(`wrong verdict on ${command}`);
  const added = (key) => median(pairs.map(([withList, without]) => withList[key] - without[key])).toFixed(1);
  const base = median(pairs.map(([, without]) => without.ms)).toFixed(0);
  console.log(
    `${command.padEnd(46)} adds ${added('ms')} ms (${added('cpu')} of CPU) and ${added('mb')} MB to a hook of ${base} ms`,
  );
}

function importZip() {
  const zip = join(root, 'all.zip');
  // On Linux a child inherits its parent's peak memory, so this process has to stay small.
  execFileSync(process.execPath, [fileURLToPath(new URL('osv-zip.mjs', import.meta.url)), zip, String(RECORDS)]);
  console.log(`${RECORDS} records in a zip of ${(statSync(zip).size / 1e6).toFixed(0)} MB`);
  for (const name of ['first import', 'import over the full list']) {
    const { ms, mb, stdout } = run(full, ['known-bad', 'import', zip]);
    if (!stdout.includes(` ${RECORDS} listed`)) throw new Error(stdout);
    console.log(`${name.padEnd(46)} ${(ms / 1000).toFixed(0)} s, peak ${mb.toFixed(0)} MB`);
  }
}

/** The same entries as in the zip, written a piece at a time to stay small. */
function importRows() {
  const file = join(root, 'list.json');
  const row = (index) =>
    JSON.stringify({
      type: 'npm',
      name: `malicious-package-${index}`,
      version: index % 2 ? '1.2.3' : '',
      id: `MAL-2025-${index}`,
    });
  for (let first = 0; first < RECORDS; first += 100)
    appendFileSync(file, (first === 0 ? '[' : ',') + Array.from({ length: 100 }, (_, index) => row(first + index)));
  appendFileSync(file, ']');
  run(full, ['known-bad', 'import', file]);
}

/** As npm writes one. Like most real ones, it holds good versions of a few packages that have a bad one. */
function writeLockfile() {
  const pins = Array.from({ length: LOCKED_PACKAGES }, (_, index) => {
    const name = index % 200 === 1 ? `malicious-package-${index}` : `fine-package-${index}`;
    const entry = {
      version: '1.0.0',
      resolved: `https://registry.npmjs.org/${name}/-/${name}-1.0.0.tgz`,
      integrity: `sha512-${randomBytes(64).toString('base64')}`,
      license: 'MIT',
      dependencies: { [`fine-package-${index + 1}`]: '^1.0.0' },
      engines: { node: '>=18' },
    };
    return [`node_modules/${name}`, entry];
  });
  writeFileSync(join(project, 'package.json'), '{}');
  writeFileSync(join(project, 'package-lock.json'), JSON.stringify({ packages: Object.fromEntries(pins) }, null, 2));
}

try {
  for (const folder of [full, empty, project]) mkdirSync(folder);
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').writeSync(3, JSON.stringify(process.resourceUsage())));`,
  );
  if (SHORT) importRows();
  else importZip();

  compareHooks('npm install left-pad');
  compareHooks('npm install malicious-package-2', 'deny');
  compareHooks('npm install malicious-package-1@1.2.3', 'deny');
  compareHooks('npm install malicious-package-1@^1', 'ask');
  compareHooks('npm install "malicious-package-1@>=1 <2"', 'ask');
  writeLockfile();
  compareHooks(`npm ci # ${LOCKED_PACKAGES} locked packages`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
