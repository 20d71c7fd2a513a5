import type { Command } from 'commander';
import { describeProcesses } from '../../../gate/recovery/describe-processes.ts';
import { halt, resume } from '../../../gate/recovery/halt.ts';
import { processScanner, sessionsIn } from '../../../gate/recovery/scan.ts';
import { currentHome, currentSite } from '../../../platform/locations.ts';
import { BY_HAND, SEES_PROCESSES } from '../../../platform/processes/table.ts';
import { argumentFor, EVERY_SESSION, type HaltTarget, isHalted } from '../../../state/recovery/halted.ts';
import { findSession } from '../../../state/session/session.ts';
import { showProcess } from '../process-view.ts';
import { print, requireTerminal, visible, warn } from '../terminal.ts';

interface Options {
  readonly all?: boolean;
  readonly freeze?: boolean;
  readonly dryRun?: boolean;
}

const SESSION = 'the start of a session\'s id, as "gatehouse ps" lists it';
const NONE_FOUND = 'No process was found.';

export function addHaltCommands(program: Command): void {
  program
    .command('halt')
    .description('Deny every call of a session, then freeze, record and end the processes that it started')
    .argument('[session]', SESSION)
    .option('--all', 'every session, also those that begin later')
    .option('--freeze', 'leave the processes frozen, to be examined')
    .option('--dry-run', 'change nothing, and list what would be signalled')
    .action((typed: string | undefined, options: Options) =>
      (options.dryRun ? preview : runHalt)(scopeOf(typed, options), options),
    );
  program
    .command('resume')
    .description('Lift a halt, and let the processes that it froze run on')
    .argument('[session]', SESSION)
    .option('--all', 'every session')
    .action(runResume);
}

function scopeOf(typed: string | undefined, { all = false }: Options): HaltTarget {
  if (all === (typed !== undefined))
    throw new Error('Give either a session or --all. "gatehouse ps" lists the sessions.');
  return typed === undefined ? EVERY_SESSION : findSession(currentSite(), typed).id;
}

function nameOf(scope: HaltTarget): string {
  return scope === EVERY_SESSION ? 'every session' : `session ${visible(scope)}`;
}

async function preview(scope: HaltTarget, { freeze }: Options): Promise<void> {
  const home = currentHome();
  const { members } = await processScanner(home, sessionsIn(home, scope))();
  const sightings = await describeProcesses(home, members);
  const fate = freeze ? 'to freeze' : 'to end';
  print(
    `Nothing was changed. The gate would deny every call of ${nameOf(scope)}.`,
    ...sightings.flatMap((sighting) => showProcess(sighting, sighting.spared ? 'to spare' : fate)),
  );
  if (sightings.length === 0) print(SEES_PROCESSES ? NONE_FOUND : BY_HAND);
}

async function runHalt(scope: HaltTarget, { freeze }: Options): Promise<void> {
  const { denies, processes, problems } = await halt(currentHome(), scope, freeze ? 'freeze' : 'halt');
  const argument = argumentFor(scope === EVERY_SESSION ? undefined : scope);
  if (denies) print(`The gate now denies every call of ${nameOf(scope)}.`);
  for (const process of processes) print(...showProcess(process, process.outcome));
  if (!SEES_PROCESSES) print(BY_HAND);
  else if (processes.length === 0 && problems.length === 0) print(NONE_FOUND);
  if (processes.some(({ outcome }) => outcome === 'frozen')) print(`End them: gatehouse halt ${argument}`);
  print(`See what happened: gatehouse incident ${argument}`, `Lift the halt: gatehouse resume ${argument}`);
  for (const problem of problems) warn(problem);
  if (problems.length > 0) process.exitCode = 1;
}

async function runResume(typed: string | undefined, options: Options): Promise<void> {
  requireTerminal('gatehouse resume');
  const home = currentHome();
  const scope = scopeOf(typed, options);
  const isAnyHalted = isHalted(home, scope) || sessionsIn(home, scope).some((session) => isHalted(home, session));
  if (!isAnyHalted) return print('There is no such halt to lift.');
  const thawed = await resume(home, scope);
  print(`The halt of ${nameOf(scope)} is lifted.`);
  if (thawed.length > 0) print(`Running again: ${thawed.map(({ pid }) => pid).join(', ')}`);
}
