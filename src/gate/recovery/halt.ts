import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../core/util/errors.ts';
import { attempt } from '../../platform/files.ts';
import { type Identity, isSame } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import { markHalted, markResumed, type Scope } from '../../state/recovery/halted.ts';
import type { Sighting } from '../../state/recovery/history.ts';
import { type Intervention, readInterventions, recordIntervention } from '../../state/recovery/history.ts';
import { isNewborn, type Member } from './attribution.ts';
import { sightingsOf } from './sightings.ts';
import { type Survey, sessionsIn, surveyor } from './survey.ts';

type Action = 'halt' | 'freeze';
type Outcome = 'ended' | 'frozen' | 'spared' | 'survived';

export interface Halt {
  /** Whether the gate now denies the calls. */
  readonly denies: boolean;
  /** Each process as it was when frozen. One that `survived` is still running, or could not be ended. */
  readonly processes: readonly (Sighting & { readonly outcome: Outcome })[];
  /** What did not work. A failure keeps no step from being tried that can do without it. */
  readonly problems: readonly string[];
}

/** A process that forks and exits can slip through one look at the table, so several in a row must find nothing. */
const QUIET_LOOKS = 8;
const PAUSE_MS = 10;
const PATIENCE_MS = 5000;

/** Denies the sessions' calls, freezes their processes, records them and, unless it is only to `freeze`, ends them. */
export async function halt(home: string, scope: Scope, action: Action): Promise<Halt> {
  const problems: string[] = [];
  function succeeds(failure: string, step: () => void): boolean {
    try {
      step();
      return true;
    } catch (error) {
      problems.push(`${failure}: ${messageOf(error)}`);
      return false;
    }
  }

  const denies = succeeds('The gate could not be told to deny, so quit the agent', () => markHalted(home, scope));
  const look = surveyor(home, sessionsIn(home, scope));
  const frozen = await signalUntilQuiet(look, 'SIGSTOP').catch((error) => {
    problems.push(`The processes could not be listed, so end them by hand: ${messageOf(error)}`);
  });
  if (!frozen) return { denies, processes: [], problems };
  const sightings = await sightingsOf(home, frozen.members);
  succeeds('The processes could not be recorded', () => record(home, scope, action, sightings));
  const last = action === 'halt' ? await signalUntilQuiet(look, 'SIGKILL') : frozen;
  if (!last.isQuiet)
    problems.push('Some processes went on running or starting. Run this again, or restart the machine.');

  const late = last.members.filter((member) => !sightings.some((sighting) => isSame(sighting, member)));
  const processes = [...sightings, ...(await sightingsOf(home, late))].map((sighting) => ({
    ...sighting,
    outcome: outcomeOf(sighting, last.members, action),
  }));
  return { denies, processes, problems };
}

/** Lifts a halt, and lets what it froze run on. It gives those processes. */
export async function resume(home: string, scope: Scope): Promise<Identity[]> {
  const recorded = sessionsIn(home, scope).flatMap((session) => {
    const history = readInterventions(home, session);
    return history.slice(history.findLastIndex(({ action }) => action === 'resume') + 1);
  });
  markResumed(home, scope);
  const frozen = recorded.flatMap(({ processes }) => processes.filter(({ spared }) => !spared));
  const thawed = await signal(frozen, 'SIGCONT');
  record(home, scope, 'resume', []);
  return thawed;
}

function record(home: string, scope: Scope, action: Intervention['action'], sightings: readonly Sighting[]): void {
  for (const session of sessionsIn(home, scope)) {
    const processes = sightings.filter((sighting) => sighting.session === session);
    recordIntervention(home, session, { action, processes });
  }
}

function outcomeOf(sighting: Sighting, left: readonly Member[], action: Action): Outcome {
  if (sighting.spared) return 'spared';
  const living = left.find((member) => isSame(member, sighting));
  if (!living) return 'ended';
  return action === 'freeze' && living.isStopped ? 'frozen' : 'survived';
}

/** Signals every process that the signal has yet to act on, again and again, until no more turn up. */
async function signalUntilQuiet(
  look: () => Promise<Survey>,
  name: 'SIGSTOP' | 'SIGKILL',
): Promise<Survey & { readonly isQuiet: boolean }> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let quiet = 0; ; await pause(PAUSE_MS)) {
    const survey = await look();
    const due = survey.members.filter(({ spared, isStopped }) => !spared && (name === 'SIGKILL' || !isStopped));
    quiet = due.length > 0 ? 0 : quiet + 1;
    const targets = due.filter((member) => !isNewborn(member, survey.scene));
    if (name === 'SIGSTOP') for (const group of wholeGroups(targets, survey)) attempt(() => process.kill(-group, name));
    // Children go first: when a parent ends, the system wakes the stopped group that it leaves behind.
    await signal(name === 'SIGKILL' ? targets.reverse() : targets, name);
    if (quiet === QUIET_LOOKS || Date.now() > deadline) return { ...survey, isQuiet: quiet > 0 };
  }
}

/** The targets' groups that hold nothing else. A signal to a group also reaches a child that is just being born. */
function wholeGroups(targets: readonly Member[], { scene, members }: Survey): number[] {
  const free = new Set(members.filter(({ spared }) => !spared).map(({ pid }) => pid));
  const shared = new Set(scene.processes.filter(({ pid }) => !free.has(pid)).map(({ group }) => group));
  return [...new Set(targets.map(({ group }) => group))].filter((group) => group > 1 && !shared.has(group));
}

/** Signals those whose ids still name the same processes, and gives the ones that took it. */
async function signal(targets: readonly Identity[], name: NodeJS.Signals): Promise<Identity[]> {
  const living = await processTable.read([...new Set(targets.map(({ pid }) => pid))]);
  return living.filter(
    (found) => targets.some((target) => isSame(target, found)) && attempt(() => process.kill(found.pid, name)),
  );
}
