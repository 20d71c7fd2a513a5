import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { AlertChannel } from '../../core/policy/schema.ts';
import type { RenderedVerdict } from '../../core/verdict.ts';
import { createGate } from '../../gate/gate.ts';
import { alertFor } from '../../gate/recovery/alerts/alert.ts';
import { nameOf } from '../../gate/recovery/alerts/channels.ts';
import { channelsOf, startDelivery } from '../../gate/recovery/alerts/raise.ts';
import { halt, resume } from '../../gate/recovery/halt.ts';
import { processScanner } from '../../gate/recovery/scan.ts';
import { makePrivateFolder } from '../../platform/files.ts';
import { locationsOf } from '../../platform/locations.ts';
import { BY_HAND, processTable, SEES_PROCESSES } from '../../platform/processes/table.ts';
import { DELIVERY_FILE, enqueue } from '../../state/alerts/queue.ts';

export interface DrillStep {
  readonly result: 'worked' | 'failed' | 'skipped';
  readonly text: string;
}

const HOST = 'drill';
/** Leaves an orphan in a process session of its own, which ends by itself after a minute, and prints its id. */
const DETACH = `
const idle = ['-e', 'setTimeout(() => {}, 60000)'];
const child = require('node:child_process').spawn(process.execPath, idle, { detached: true, stdio: 'ignore' });
child.unref();
process.stdout.write(String(child.pid));`;
const DELIVERY_MS = 20_000;
const POLL_MS = 50;

/** Rehearses an incident, in a session of its own. No other session is touched. */
export async function* drill(home: string): AsyncGenerator<DrillStep> {
  const session = `${HOST}-${randomBytes(4).toString('hex')}`;
  const cwd = locationsOf(home).alerts;
  const call = async (): Promise<RenderedVerdict> =>
    (await createGate({ home }).decide({ tool: 'Bash', input: { command: 'true' }, cwd }, { host: HOST, session }))
      .verdict;
  makePrivateFolder(cwd);
  await call();

  const pid = SEES_PROCESSES ? startOrphan(session) : undefined;
  if (pid === undefined) yield { result: 'skipped', text: BY_HAND };
  else {
    const { members } = await processScanner(home, [session])();
    const isFound = members.some((member) => member.pid === pid);
    yield step(isFound, `A detached process, ${pid}, is traced to the session ${session}.`);
  }

  yield* await testAlerts(home, session);

  const { problems } = await halt(home, session, 'halt');
  for (const text of problems) yield { result: 'failed', text };
  yield step((await call()).rule === 'gate.halted', "After a halt, the session's next call is denied.");
  if (pid !== undefined) yield step((await processTable.read([pid])).length === 0, 'The halt ends the process.');
  await resume(home, session);
  yield step((await call()).rule !== 'gate.halted', 'A resume lifts the halt.');
}

function step(worked: boolean, text: string): DrillStep {
  return { result: worked ? 'worked' : 'failed', text };
}

function startOrphan(session: string): number {
  const env = { CLAUDE_CODE_SESSION_ID: session };
  const { stdout } = spawnSync(process.execPath, ['-e', DETACH], { env, encoding: 'utf8' });
  if (!Number(stdout)) throw new Error('The process for the drill could not be started.');
  return Number(stdout);
}

/** The alerts go the way that real ones do, so that a channel which works only from a terminal fails here too. */
function testAlerts(home: string, session: string): Promise<DrillStep[]> {
  const alert = alertFor('test', { host: HOST, session });
  const steps = channelsOf(home).map((channel) => awaitDelivery(enqueue(home, channel, alert), channel));
  if (steps.length > 0) startDelivery(home);
  const none: DrillStep = { result: 'skipped', text: 'No alert is sent: the policy has no "alerts".' };
  return Promise.all(steps.length > 0 ? steps : [none]);
}

async function awaitDelivery(file: string, channel: AlertChannel): Promise<DrillStep> {
  const deadline = Date.now() + DELIVERY_MS;
  let left = DELIVERY_FILE.read(file);
  for (; left && !left.failure && Date.now() < deadline; left = DELIVERY_FILE.read(file)) await pause(POLL_MS);
  if (!left) return step(true, `${nameOf(channel)} took a test alert. Check that it reached you.`);
  rmSync(file, { force: true });
  return step(false, `${nameOf(channel)} did not take a test alert: ${left.failure ?? 'nothing tried to deliver it'}.`);
}
