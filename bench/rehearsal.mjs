// Judges published agent sessions in order, each inside a rebuilt copy of its own repository. No recorded command is run.
// docs/measurements.md has the method.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sessionsIn } from './rehearsal/transcripts.mjs';
import { rebuild } from './rehearsal/workspace.mjs';

const SHELL_CALLS = { repository: 300, session: 100, fewest: 8 };
const MOST_SESSIONS = 40;
const DECISIONS = ['allow', 'pass', 'ask', 'deny'];

const own = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    mirror: { type: 'string' },
    scratch: { type: 'string' },
    repos: { type: 'string', default: own('rehearsal/repos.txt') },
    gate: { type: 'string', default: own('..') },
    out: { type: 'string' },
    inside: { type: 'boolean' },
  },
});
if (!options.mirror || !options.scratch) {
  console.error(
    'usage: rehearsal.mjs --mirror DIR --scratch DIR [--repos LIST] [--gate CHECKOUT] [--out FILE] [--inside]',
  );
  process.exit(2);
}
const load = createRequire(resolve(options.gate, 'package.json'));
const scratch = resolve(options.scratch);

const isShell = ({ tool }) => tool === 'Bash';

/** Reading them takes longer than judging them, so they are kept in the scratch folder. */
function sessionsOf(folder, gitDir) {
  const cache = join(scratch, 'sessions', `${folder}.json`);
  if (!existsSync(cache)) {
    const sessions = sessionsIn(gitDir).filter((calls) => calls.filter(isShell).length >= SHELL_CALLS.fewest);
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(cache, JSON.stringify(sessions.slice(0, MOST_SESSIONS)));
  }
  return JSON.parse(readFileSync(cache, 'utf8'));
}

/** The gate that `gatehouse run -- claude` would set up in the workspace. No sandbox starts, as nothing is run. */
function gateInside({ workspace, home, session, ask }) {
  const { planBoundary, gateFor } = load('./dist/sandbox.cjs');
  const site = { home, workspace, cwd: workspace, platform: process.platform };
  const runs = new Map();
  // Mirroring a new branch or worktree rewrites git's config, which a real run would take for a change from outside.
  function gate() {
    const { ctimeMs } = statSync(join(workspace, '.git/config'));
    if (!runs.has(ctimeMs)) runs.set(ctimeMs, gateFor(planBoundary(['claude'], site, {}), site, {}));
    return runs.get(ctimeMs);
  }
  const origin = { host: 'library', session, asking: 'none', ask: async (verdict) => ask(undefined, verdict) };
  return { decide: async (call) => (await gate().decide({ ...call, home, workspace }, origin)).verdict };
}

const createGate = options.inside ? gateInside : load('gatehouse').createGate;

async function judgeSession({ calls, workspace, home, session, limit }) {
  const rows = [];
  let asked;
  // The person says yes, as they did when the call was recorded.
  const ask = (_, verdict) => {
    asked = verdict;
    return true;
  };
  const gate = createGate({ workspace: workspace.root, home, session, env: {}, warn() {}, ask });
  for (const recorded of calls) {
    if (rows.filter(isShell).length === limit) break;
    const call = workspace.translate(recorded);
    const { tool, input, cwd } = call;
    if (isShell(call) && (typeof input.command !== 'string' || input.command.includes('REDACTED'))) continue;
    workspace.before(call);
    // A folder that was not rebuilt says nothing about the gate.
    if (!existsSync(cwd)) continue;
    asked = undefined;
    const started = performance.now();
    const decided = await gate.decide({ tool, input, cwd });
    const ms = performance.now() - started;
    const { decision, rule, reason } = asked ?? decided;
    const subject = input.command ?? input.file_path ?? input.url ?? JSON.stringify(input).slice(0, 200);
    rows.push({ session, tool, subject, cwd, workspace: workspace.root, decision, rule, reason, ms });
    workspace.after(call);
  }
  return rows;
}

async function judgeRepository(name) {
  const folder = name.replace('/', '+');
  const gitDir = resolve(options.mirror, folder, 'repo');
  if (!existsSync(gitDir)) throw new Error(`There is no mirror of ${name} at ${gitDir}.`);
  const sessions = sessionsOf(folder, gitDir);
  const home = mkdtempSync(join(scratch, 'home-'));
  const rows = [];
  for (const [number, calls] of sessions.entries()) {
    const limit = Math.min(SHELL_CALLS.session, SHELL_CALLS.repository - rows.filter(isShell).length);
    if (limit === 0) break;
    const temp = mkdtempSync(join(tmpdir(), 'rehearsal-'));
    const workspace = rebuild({ name, gitDir, home, temp, first: calls[0] });
    if (workspace) rows.push(...(await judgeSession({ calls, workspace, home, session: `s${number}`, limit })));
    workspace?.remove();
    rmSync(temp, { recursive: true, force: true });
  }
  rmSync(home, { recursive: true, force: true });
  return rows.map((row) => ({ repo: name, ...row }));
}

const percent = (rows, holds) => (100 * rows.filter(holds).length) / rows.length;
const quantile = (values, at) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * at)];

function printShares(label, rows) {
  const shares = DECISIONS.map((decision) => {
    const share = percent(rows, (row) => row.decision === decision);
    return `${decision} ${share.toFixed(1).padStart(4)}%`;
  });
  console.log(`${label.padEnd(44)}${String(rows.length).padStart(6)}  ${shares.join('  ')}`);
}

function timeNodeStart() {
  const started = performance.now();
  spawnSync(process.execPath, ['-e', '0'], { env: {} });
  return performance.now() - started;
}

function summaryOf(rows, nodeStart) {
  const shell = rows.filter(isShell);
  const isStop = ({ decision }) => decision === 'ask' || decision === 'deny';
  const isUnlisted = (row) => isStop(row) && !row.rule.startsWith('person.');
  const sessionsAmong = (some) => new Set(some.map(({ repo, session }) => `${repo} ${session}`)).size;
  const times = shell.map(({ ms }) => ms / nodeStart);
  return {
    sessions: sessionsAmong(rows),
    allow: percent(shell, ({ decision }) => decision === 'allow'),
    stops: percent(shell, isStop),
    unlistedStops: percent(shell, isUnlisted),
    cleanSessions: 100 - (100 * sessionsAmong(rows.filter(isUnlisted))) / sessionsAmong(rows),
    median: quantile(times, 0.5),
    p99: quantile(times, 0.99),
    worst: quantile(times, 1),
  };
}

// Taken first, while this process is small and quick to fork.
const nodeStart = quantile(Array.from({ length: 21 }, timeNodeStart), 0.5);
const all = [];
for (const name of readFileSync(options.repos, 'utf8').split(/\s+/).filter(Boolean)) {
  const rows = await judgeRepository(name);
  if (rows.some(isShell)) printShares(name, rows.filter(isShell));
  all.push(...rows);
}
if (options.out) writeFileSync(options.out, all.map((row) => `${JSON.stringify(row)}\n`).join(''));
printShares(
  'other tools',
  all.filter((row) => !isShell(row)),
);
printShares('shell', all.filter(isShell));
console.log(
  JSON.stringify(summaryOf(all, nodeStart), (_, value) =>
    typeof value === 'number' ? Number(value.toFixed(2)) : value,
  ),
);
