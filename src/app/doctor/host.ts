import { spawnSync } from 'node:child_process';
import { isAbsolute } from 'node:path';
import { isGuarded } from '../../adapters/hosts/guards.ts';
import type { HostSetup, InstallContext, Installer, Wiring } from '../../adapters/hosts/installer.ts';
import { type Launch, missingPart } from '../../adapters/hosts/launch.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Policy } from '../../core/policy/policy.ts';
import type { AlertChannel } from '../../core/policy/schema.ts';
import { phoneChannels } from '../../gate/recovery/phone/pairing.ts';
import { inspectTarget, readTextFile } from '../../platform/files.ts';
import { toPortable } from '../../platform/locations.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import { type Diagnosis, ok, problem, warning } from './finding.ts';

const PROGRAM_TIMEOUT_MS = 10_000;

/** Checks one host. An agent may run `doctor`, so no command that a settings file names is started. */
export function examineHost(installer: Installer, context: InstallContext, policy: Policy): Diagnosis[] {
  const { title } = installer;
  const setup = installer.inspect(context);
  return [
    ...setup.unreadable.map((cause) => problem('settings', `${cause}, so ${title} ignores it.`, 'Correct the file.')),
    ...examineWirings(installer, setup.wirings),
    lastCall(installer, context.home),
    version(installer),
    mode(title, setup, policy),
    ...sandbox(title, setup),
    ...alerts(title, setup, [...policy.alerts, ...phoneChannels(toPortable(context.home), policy)]),
  ];
}

function sandbox(title: string, setup: HostSetup): Diagnosis[] {
  if (!setup.advice.sandbox) return [];
  return [
    setup.sandboxed
      ? ok('sandbox', `${title}'s sandbox is switched on in its settings.`)
      : warning(
          'sandbox',
          `${title}'s sandbox is off, so builds and tests can do all that you can.`,
          setup.advice.sandbox,
        ),
  ];
}

function alerts(title: string, setup: HostSetup, channels: readonly AlertChannel[]): Diagnosis[] {
  if (!setup.advice.alerts) return [];
  const hasChannel = channels.some(({ events }) => events?.includes('approval') ?? true);
  return [
    setup.alerts || (setup.reportsWaits && hasChannel)
      ? ok('alerts', `${title} has a hook that alerts you when it waits for you.`)
      : warning('alerts', `${title} has no hook that alerts you, so its prompts can wait unseen.`, setup.advice.alerts),
  ];
}

function examineWirings(installer: Installer, wirings: readonly Wiring[]): Diagnosis[] {
  const { host, title } = installer;
  if (wirings.length === 0) return [problem('hook', `${title} is not wired.`, `Run "gatehouse install ${host}".`)];
  const live = wirings.filter(({ disabledBy }) => disabledBy.length === 0);
  const disabled = wirings.flatMap(({ scope, disabledBy }) =>
    disabledBy.map((cause) =>
      (live.length > 0 ? warning : problem)(
        'hooks-disabled',
        `The ${scope} hook is disabled here: ${cause}.`,
        `Put that right, or rely on a managed hook ("gatehouse install ${host} --managed").`,
      ),
    ),
  );
  const twice = warning(
    'hook',
    'Several hooks judge and record each call.',
    'Keep one: see "gatehouse uninstall --help".',
  );
  return [
    ...wirings.map((wiring) => examineWiring(installer, wiring)),
    ...(live.length > 1 ? [twice] : []),
    ...(disabled.length > 0 ? disabled : [ok('hooks-disabled', 'No setting of this project disables the gate.')]),
  ];
}

function examineWiring({ host, title }: Installer, { file, scope, launch, faults, lacksGuard }: Wiring): Diagnosis {
  const fix = `Run "gatehouse install ${host}${scope === 'managed' ? ' --managed' : ''}" again.`;
  const gone = missingPart(launch);
  const fault = gone ? `the hook in ${file} cannot start, as ${gone} is gone` : faults[0];
  if (fault) return problem('hook', `${title} is badly wired: ${fault}.`, fix);
  const damaged = damagedPart(launch);
  if (damaged)
    return problem('hook', `${title}'s hook needs ${damaged}, which is empty or cut off.`, 'Install Gatehouse again.');
  if (lacksGuard || !isGuarded(launch.args))
    return warning(
      'hook',
      `${title} is wired, in ${file}, but would run every call if a file of the gate were emptied.`,
      fix,
    );
  return ok('hook', `${title} is wired, in ${file}.`);
}

function damagedPart({ args }: Launch): string | undefined {
  const files = args
    .slice(0, Math.max(args.indexOf('hook'), 0))
    .filter((word) => isAbsolute(word) && inspectTarget(word)?.isFile());
  return files.find((file) => inspectTarget(file)?.size === 0 || isCutOff(file));
}

/** The first line of the client is a whole command. With `-n`, Bash reads a script and runs none of it. */
function isCutOff(file: string): boolean {
  if (!/[/\\](?:client|claude-plugin)\.sh$/.test(file)) return false;
  if (!readTextFile(file, LIMITS.sourceBytes)?.trim().includes('\n')) return true;
  return Boolean(spawnSync('bash', ['-n', file], { timeout: PROGRAM_TIMEOUT_MS }).status);
}

function lastCall({ host, title }: Installer, home: string): Diagnosis {
  for (const record of readVerdicts(home, { holding: `"host":"${host}"` })) {
    if (record.host === host) return ok('last-call', `${title} last called the gate at ${record.time}.`);
  }
  return warning(
    'last-call',
    `${title} has never called the gate.`,
    'Start it, have it run a command, and look again.',
  );
}

function version({ title, program, testedVersion }: Installer): Diagnosis {
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8', input: '', timeout: PROGRAM_TIMEOUT_MS });
  const found = stdout?.match(/(?<!\d)\d+\.\d+\.\d+/)?.[0];
  if (!found) {
    const text = `${title}'s version is unknown: "${program} --version" gave none.`;
    return warning('version', text, `Make sure that it is ${testedVersion} or later.`);
  }
  if (found.localeCompare(testedVersion, 'en', { numeric: true }) >= 0)
    return ok('version', `${title} is version ${found}.`);
  const text = `${title} ${found} is older than ${testedVersion}, and may not run the hook as it is written.`;
  return warning('version', text, `Update ${title}.`);
}

function mode(title: string, setup: HostSetup, policy: Policy): Diagnosis {
  if (!setup.mode) return ok('mode', `${title} starts in its own default mode.`);
  const text = `${title} starts in ${setup.mode} mode`;
  const forbidden = policy.forbiddenModes.find(({ mode }) => mode === setup.modeKind);
  if (forbidden)
    return problem(
      'mode',
      `${text}, which ${forbidden.file} forbids, so every call is denied.`,
      'Start it in another mode.',
    );
  return setup.bypasses && setup.advice.mode && policy.unknown === 'pass'
    ? warning('mode', `${text}, which runs every call on which the gate has no opinion.`, setup.advice.mode)
    : ok('mode', `${text}.`);
}
