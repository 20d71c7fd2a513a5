import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { attempt } from '../../../src/platform/files.ts';
import { daemonHome, STATE } from '../../support/daemon.ts';
import { POLICY } from '../../support/hook.ts';
import { ABSENT, PUSH, personTools } from '../../support/person.ts';
import { IS_REQUIRED } from '../../support/prerequisites.ts';
import { EVENTUALLY, jsonLines } from '../../support/scratch-home.ts';

type Home = ReturnType<typeof daemonHome>;

const READ_KEY = 'cat ~/.ssh/id_rsa';
const CALLS = [
  ['pwd', 'allow'],
  [PUSH, 'ask'],
  [READ_KEY, 'deny'],
];
const DECISIONS = CALLS.map(([, decision]) => decision);

const delays = (count: number, max: number) => fc.sample(fc.noBias(fc.nat(max)), { seed: 7, numRuns: count });
const launchAll = ({ launch, bash }: Home) => CALLS.map(([command]) => launch(bash(command)));
const resultsOf = (hooks: ReturnType<typeof launchAll>) => Promise.all(hooks.map(({ result }) => result));
const decisionsOf = (results: { decision: string }[]) => results.map(({ decision }) => decision);

function expectRecorded({ ledger }: Home, results: { id?: string; decision: string }[]) {
  expect(ledger()).toEqual(
    expect.arrayContaining(results.map(({ id, decision }) => expect.objectContaining({ id, decision }))),
  );
}

test('32 sessions at once each get their own verdicts, recorded once', async () => {
  const home = daemonHome();
  await home.start();
  const sessions = Array.from({ length: 32 }, async (_, number) => {
    const made = [];
    for (const [command, decision] of CALLS) {
      const [session, subject] = [`s${number}`, `${command} && echo ${number}`];
      const result = await home.call(home.bash(subject, { session_id: session }));
      expect(result.decision).toBe(decision);
      made.push({ id: result.id, session, subject });
    }
    return made;
  });
  const byId = (records) => records.toSorted((a, b) => a.id.localeCompare(b.id));
  const made = (await Promise.all(sessions)).flat();
  expect(byId(home.ledger())).toMatchObject(byId(made));
});

describe('a call is still judged and recorded if the daemon', () => {
  test('is killed at any point', async () => {
    const home = daemonHome();
    const results = [];
    for (const delay of delays(5, 30)) {
      const pid = await home.start();
      const hooks = launchAll(home);
      await sleep(delay);
      process.kill(pid, 'SIGKILL');
      results.push(...(await resultsOf(hooks)));
      expect(decisionsOf(results.slice(-CALLS.length))).toEqual(DECISIONS);
    }
    expectRecorded(home, results);
  });

  test('is frozen', async () => {
    const home = daemonHome();
    const pid = await home.start();
    process.kill(pid, 'SIGSTOP');
    const results = await resultsOf(launchAll(home)).finally(() => process.kill(pid, 'SIGKILL'));
    expect(decisionsOf(results)).toEqual(DECISIONS);
    expectRecorded(home, results);
  });

  test('is stuck on the call of another session', async () => {
    const { gate, root, start, call, bash, ledger } = daemonHome();
    const mark = join(root, 'stuck');
    const stall = `require('node:fs').writeFileSync(${JSON.stringify(mark)}, 'yes'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)`;
    appendFileSync(
      join(gate, 'worker.cjs'),
      `;require('node:worker_threads').parentPort.on('message', (job) => { if (job.request.payload.includes('endless')) { ${stall} } });`,
    );
    const pid = await start();
    const stuck = call(bash('echo endless'));
    await vi.waitFor(() => readFileSync(mark), EVENTUALLY);

    expect((await call(bash(READ_KEY, { session_id: 'other' }))).decision).toBe('deny');
    process.kill(pid, 'SIGKILL');
    expect((await stuck).decision).toBe('allow');
    expect(ledger().filter(({ session }) => session === 'other')).toHaveLength(1);
  });
});

test('a hook that is killed at any point gives the right verdict or none, and harms no later call', async () => {
  const home = daemonHome();
  const answered = [];
  for (const delay of [...delays(4, 400), ...delays(6, 20)]) {
    const hooks = launchAll(home);
    await sleep(delay);
    for (const { pid } of hooks) attempt(() => process.kill(-pid, 'SIGKILL'));
    for (const [index, result] of (await resultsOf(hooks)).entries()) {
      expect([DECISIONS[index], 'failed']).toContain(result.decision);
      if (result.id) answered.push(result);
    }
  }
  const after = await resultsOf(launchAll(home));
  expect(decisionsOf(after)).toEqual(DECISIONS);
  expectRecorded(home, [...answered, ...after]);
});

describe('an approval', () => {
  test('reaches a call that was waiting in the daemon when it died, and no other', async () => {
    const home = daemonHome({ [POLICY]: { approvals: { waitSeconds: 20 } } });
    const person = personTools(home);
    const pid = await home.start();
    const waiting = home.call(home.bash(PUSH), ABSENT);
    const { id } = await vi.waitUntil(() => person.json('pending')[0], EVENTUALLY);
    expect((await home.callDaemon(home.bash('pwd'))).decision).toBe('allow');

    process.kill(pid, 'SIGKILL');
    person.agree('approve', id);
    expect((await waiting).decision).toBe('allow');
    home.write(POLICY, {});
    expect((await home.call(home.bash(PUSH), ABSENT)).decision).toBe('deny');
  });

  test.each(delays(2, 40))('is not spent twice if the daemon is killed after %i ms', async (delay) => {
    const home = daemonHome();
    const person = personTools(home);
    person.agree('approve', person.call(PUSH).id);
    const pid = await home.start();
    const hooks = Array.from({ length: 4 }, () => home.launch(home.bash(PUSH), ABSENT));
    await sleep(delay);
    process.kill(pid, 'SIGKILL');
    const [first, ...others] = decisionsOf(await resultsOf(hooks)).sort();
    expect(['allow', 'deny']).toContain(first);
    expect(others).toEqual(['deny', 'deny', 'deny']);
  });
});

test.each([
  ['cut short', (content: Buffer) => content.subarray(0, content.length / 2)],
  [
    'garbled after its start',
    (content: Buffer) => content.fill('\xff7', content.length >> 2, content.length, 'latin1'),
  ],
])('with every state file %s, verdicts stay as they were, and are recorded', async (_, damage) => {
  const home = daemonHome();
  await home.call(home.bash(PUSH), ABSENT);
  const pid = await home.start();
  await resultsOf(launchAll(home));
  process.kill(pid, 'SIGKILL');
  const entries = readdirSync(join(home.home, STATE), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  expect(files.join()).toMatch(/code-cache/);
  for (const file of files) writeFileSync(file, damage(readFileSync(file)));

  const alone = await resultsOf(launchAll(home));
  await home.start();
  const served = await resultsOf(launchAll(home));
  expect([decisionsOf(alone), decisionsOf(served)]).toEqual([DECISIONS, DECISIONS]);
  expectRecorded(home, [...alone, ...served]);
});

describe('a policy that is saved half-way', () => {
  const WHOLE = '{\n  "allow": ["Bash(make *)"],\n  "deny": ["Bash(pwd)"]\n}';

  function policyHome() {
    const { home, project, write } = daemonHome();
    const gate = createGate({ home });
    const call = { tool: 'Bash', input: { command: 'pwd' }, cwd: project };
    return { write, decide: async () => (await gate.decide(call, { host: 'test' })).verdict.decision };
  }

  test('lets nothing through that the whole would deny', async () => {
    const { write, decide } = policyHome();
    for (let length = 1; length <= WHOLE.length; length++) {
      write(POLICY, WHOLE.slice(0, length));
      expect(['ask', 'deny'], WHOLE.slice(0, length)).toContain(await decide());
    }
  });

  test('is waited for if it has only just been emptied', async () => {
    const { write, decide } = policyHome();
    const saver = spawn('sh', ['-c', 'echo; read go; printf %s "$1" >> "$0"', write(POLICY, WHOLE), WHOLE]);
    await once(saver.stdout, 'data');
    write(POLICY, '');
    saver.stdin.end('go\n');
    expect(await decide()).toBe('deny');
  });
});

const NAMESPACES = ['--map-root-user', '--mount', '--pid', '--fork', '--kill-child'];
const mountsDisk = spawnSync('unshare', [...NAMESPACES, 'mount', '-t', 'tmpfs', 'disk', '/mnt']).status === 0;

test.for([
  ['full', 'cat /dev/zero > "$state/filler"', 'true'],
  ['full, under a running daemon', 'cat /dev/zero > "$state/filler"', '"$node" "$program" daemon start'],
  ['read-only', 'mount -o remount,ro "$state"', 'true'],
  ['read-only, under a running daemon', 'mount -o remount,ro "$state"', '"$node" "$program" daemon start'],
])('with a disk that is %s, verdicts stand, and say that they are not recorded', ([, fault, before], { skip }) => {
  if (!mountsDisk && !IS_REQUIRED) skip('needs the right to make mount namespaces');
  const { home, gate, settings, bash, spawn: run, project } = daemonHome();
  const state = join(home, STATE);
  mkdirSync(state, { recursive: true });
  const { command, args } = settings().hooks.PreToolUse[0].hooks[0];
  const hook = [command, ...args.map((word: string) => word.replace('${CLAUDE_PROJECT_DIR}', project))];
  const script = `mount -t tmpfs -o size=64k disk "$state" && ${before} >&2 || exit; ${fault}
    while read -r payload; do printf %s "$payload" | "$@" || exit; done`;
  const { status, stdout, stderr } = run('unshare', [...NAMESPACES, 'sh', '-c', script, 'sh', ...hook], {
    input: CALLS.map(([each]) => `${bash(each)}\n`).join(''),
    env: { state, node: process.execPath, program: join(gate, 'gatehouse.cjs') },
  });
  expect(status, stderr).toBe(0);
  expect(jsonLines(stdout)).toMatchObject(
    DECISIONS.map((permissionDecision) => ({
      hookSpecificOutput: { permissionDecision },
      systemMessage: expect.stringContaining('not recorded'),
    })),
  );
});

test.for([
  ['full', 'cat /dev/zero > "$state/filler"', /disk is full/],
  ['out of inodes', 'i=0; while touch "$state/$i"; do i=$((i + 1)); done', /disk is full/],
  ['read-only', 'mount -o remount,ro "$state"', /EROFS/],
  ['sound, with a FIFO for the file', 'mkfifo "$state/ledger/00000001.jsonl"', /not a regular file/],
] as const)('doctor says that the ledger cannot be written on a disk that is %s', ([, fault, cause], { skip }) => {
  if (!mountsDisk && !IS_REQUIRED) skip('needs the right to make mount namespaces');
  const { home, gate, spawn: run } = daemonHome();
  const state = join(home, STATE);
  mkdirSync(state, { recursive: true });
  const script = `mount -t tmpfs -o size=64k,nr_inodes=20 disk "$state" && mkdir "$state/ledger" || exit; ${fault}; "$@"`;
  const doctor = [process.execPath, join(gate, 'gatehouse.cjs'), 'doctor', '--json'];
  const { stdout } = run('unshare', [...NAMESPACES, 'sh', '-c', script, 'sh', ...doctor], { env: { state } });
  expect(JSON.parse(stdout).sections.flatMap(({ findings }) => findings)).toContainEqual(
    expect.objectContaining({ topic: 'ledger', status: 'problem', text: expect.stringMatching(cause) }),
  );
});
