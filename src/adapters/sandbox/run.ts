import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { LOOPBACK } from '../../core/address.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { describeProblem } from '../../core/policy/policy.ts';
import { attempt, followLinks, inspect, makePrivateFolder } from '../../platform/files.ts';
import { locationsOf } from '../../platform/locations.ts';
import { createMachine } from '../../platform/machine.ts';
import { lineOf } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import { loadPolicy } from '../../state/policy/files.ts';
import { loadMemory } from '../../state/session/memory.ts';
import { agentOf } from './agents.ts';
import { type Boundary, boundaryFor, neededFiles, ownFolders } from './boundary.ts';
import { announce } from './channel.ts';
import { gateFor } from './confinement.ts';
import { gitVariables, toolVariables } from './environment.ts';
import { refusalRecorder } from './refusals.ts';
import { foldersGiven, rootsOf } from './roots.ts';
import { listen } from './server.ts';
import { holdStandIns } from './stand-ins.ts';

// The rehearsal judges recorded calls with it.
export { gateFor };

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** A shell reports a signal as this plus its number. */
const KILLED = 128;

/** The boundary that a command would get here. It throws if the policy is broken, as a rule may then be missing. */
export function planBoundary(command: readonly string[], site: Site, env: Environment): Boundary {
  const policy = loadPolicy(site);
  const [problem] = policy.problems;
  if (problem)
    throw new Error(`The sandbox is set up from the policy, which has an error. ${describeProblem(problem)}`);
  const machine = createMachine(site, loadMemory(site.home, site), env);
  const roots = rootsOf({ command, site, env, policy, machine });
  return boundaryFor({ site, policy, machine, env, roots, agent: agentOf(command[0] ?? '') });
}

/** Throws, saying what to do, unless a sandbox starts on this machine. */
export async function trySandbox(): Promise<void> {
  const { openSandbox } = await import('./runtime.ts');
  const sandbox = await openSandbox({
    hidden: [],
    shown: [],
    writable: [],
    guarded: [],
    hosts: [],
    registries: [],
    deniedHosts: [],
  });
  await sandbox.close();
}

/** Runs a command in the sandbox, with the gate outside it, and gives its exit status. It never runs unconfined. */
export async function runConfined(
  command: readonly string[],
  site: Site,
  env: Environment,
  warn: (message: string) => void,
): Promise<number> {
  const { home, workspace } = site;
  const { undo, daemon } = locationsOf(home);
  const [program = ''] = command;
  const surroundings = { site, env, agent: agentOf(program) };
  // Only what exists can be hidden or opened.
  for (const folder of [undo, daemon, ...ownFolders(surroundings)]) makePrivateFolder(folder);
  const boundary = planBoundary(command, site, env);
  if (surroundings.agent && boundary.openings.length > 0)
    warn(`Unknown programs are judged as outside the sandbox, because it opens ${boundary.openings.join(', ')}.`);
  const endings: (() => unknown)[] = [];
  try {
    const scratch = followLinks(mkdtempSync(join(tmpdir(), 'gatehouse-run-')));
    endings.push(() => rmSync(scratch, { recursive: true, force: true }));
    const mounted = site.platform === 'linux' ? boundary.guarded : [];
    const standIns = await holdStandIns(home, [...mounted, ...neededFiles(surroundings)]);
    endings.push(standIns.release);
    const announcement = announce(home, process.pid);
    endings.push(announcement.withdraw);
    const blanks = standIns.paths.filter((path) => inspect(path)?.isFile());
    const gate = gateFor(boundary, site, env, blanks);
    const listener = await listen({ gate, home, workspace, added: foldersGiven(command), pid: process.pid });
    endings.push(listener.close);

    const { openSandbox } = await import('./runtime.ts');
    const sandbox = await openSandbox({
      ...boundary,
      hidden: [...boundary.hidden, announcement.mark],
      writable: [...boundary.writable, scratch],
      hosts: [...boundary.hosts, `${LOOPBACK}:${listener.address.port}`],
    });
    endings.push(sandbox.close);
    announcement.publish({ v: 1, proxy: sandbox.proxy, ...listener.address });
    sandbox.onRefusal(refusalRecorder(site, listener.session));
    const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !boundary.withheld.includes(name)));
    const masked = [...blanks, ...boundary.hidden];
    const variables = {
      ...toolVariables(boundary, site, env, scratch),
      ...gitVariables(masked, boundary, site, env, scratch),
    };
    return await attend(await sandbox.start(command, variables, { env: kept, stdio: 'inherit' }));
  } finally {
    for (const end of endings.reverse()) {
      try {
        await end();
      } catch {
        // The other clean-up steps must still run, and the agent's status must not be lost.
      }
    }
  }
}

/** Waits for the sandbox to end. It has no controlling terminal, so the terminal's signals are passed on. */
async function attend(child: ChildProcess): Promise<number> {
  for (const signal of ENDING_SIGNALS) process.on(signal, () => child.kill(signal));
  process.on('SIGWINCH', async () => {
    const processes = await processTable.read().catch(() => []);
    for (const { pid } of processes)
      if (lineOf(pid, processes).some((above) => above.pid === child.pid)) attempt(() => process.kill(pid, 'SIGWINCH'));
  });
  const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return status ?? KILLED + constants.signals[signal];
}
