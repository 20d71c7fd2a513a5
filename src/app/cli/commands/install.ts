import { constants } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { FileChange } from '../../../adapters/hosts/file-change.ts';
import type { HookScope, Installer } from '../../../adapters/hosts/installer.ts';
import { currentInstallContext, HOST_NAMES, installersFor } from '../../../adapters/hosts/installers.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { inspectTarget } from '../../../platform/files.ts';
import { ownRuntime } from '../../../platform/runtime.ts';
import { isRefreshScheduled } from '../../../state/known-bad/schedule.ts';
import { offerAlerts } from '../alerts-offer.ts';
import { offerKnownBad } from '../known-bad-update.ts';
import { offerModel } from '../model-offer.ts';
import { offerRuleImport } from '../policy-import.ts';
import { proposeChange } from '../settings-change.ts';
import { hasTerminal, print, visible, warn } from '../terminal.ts';

/** A further step of setting up, which asks before it acts. `hosts` have just been wired. */
type Offer = (hosts: readonly string[]) => Promise<void>;

/** Made in order after a user's install on a terminal, and never with `--yes`. */
const OFFERS: readonly Offer[] = [offerRuleImport, offerKnownBad, offerModel, offerAlerts];

interface Options {
  readonly yes?: boolean;
  readonly managed?: boolean;
}

export function addInstallCommands(program: Command): void {
  const add = (name: string, description: string, managed: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('[host]', `one of: ${HOST_NAMES}; by default, each that is here`)
      .option('-y, --yes', 'ask nothing, and do nothing but change the hook')
      .option('--managed', `${managed}; needs an administrator`);

  add('install', "Put the gate in front of a host's tool calls", 'for all users, where no project can switch it off')
    .addHelpText('after', '\nIt shows the change first, keeps a backup, and is safe to repeat.')
    .action(install);
  add('uninstall', "Take the gate's hook out of a host's settings", 'remove the managed hook')
    .addHelpText('after', '\nOther settings, the policy and the ledger stay.')
    .action(uninstall);
}

async function install(host: string | undefined, options: Options): Promise<void> {
  const installers = installersFor(host);
  if (installers.length > 1) print(`Found ${installers.map(({ title }) => title).join(', ')}.`);
  const wired: string[] = [];
  for (const installer of installers) {
    if (installers.length > 1) print('');
    if (await wire(installer, options).catch(fail)) wired.push(installer.host);
  }
  if (wired.length === 0 || options.yes || options.managed || !hasTerminal()) return;
  for (const offer of OFFERS) await offer(wired).catch((error) => warn(messageOf(error)));
}

/** Gives whether the host is wired afterwards. */
async function wire(installer: Installer, { yes = false, managed }: Options): Promise<boolean> {
  const scope = managed ? 'managed' : 'user';
  const changes = installer.planInstall(scope, currentInstallContext());
  if (!changes.some(isChange)) print(`${installer.title} is already wired, in ${filesOf(changes)}.`);
  else if (await proposeAll(changes, yes)) print(`${installer.title} is wired. "gatehouse canary" tests the hook.`);
  else return false;

  for (const caveat of caveats(installer, scope)) warn(caveat);
  return true;
}

function isChange({ before, after }: FileChange): boolean {
  return after !== before;
}

function filesOf(changes: readonly FileChange[]): string {
  return changes.map(({ file }) => visible(file)).join(' and ');
}

async function proposeAll(changes: readonly FileChange[], yes: boolean): Promise<boolean> {
  for (const change of changes.filter(isChange)) if (!(await proposeChange(change, yes))) return false;
  return true;
}

/** One host's failure does not keep the others from being set up. */
function fail(error: unknown): void {
  warn(messageOf(error));
  process.exitCode = 1;
}

function caveats(installer: Installer, scope: HookScope): string[] {
  const { node, program, platform } = ownRuntime();
  const setup = installer.inspect(currentInstallContext());
  const wirings = setup.wirings.filter((wiring) => wiring.scope === scope);
  const closed =
    scope === 'managed' && platform !== 'win32' ? [node, program].filter((file) => !isOpenToAll(file)) : [];
  const isCached = /[/\\]_npx[/\\]/.test(program);
  return [
    ...wirings.flatMap(({ disabledBy }) => disabledBy.map((cause) => `The hook does not hold here: ${cause}.`)),
    ...[setup.reminders?.[scope] ?? []].flat(),
    ...closed.map((file) => `Other users cannot read ${file}, so their calls may be blocked. Install it system-wide.`),
    ...(isCached
      ? ['The hook runs from the npx cache, and blocks all calls once that is cleared. Install globally.']
      : []),
  ];
}

function isOpenToAll(path: string): boolean {
  const stats = inspectTarget(path);
  const needed = stats?.isDirectory() ? constants.S_IXOTH : constants.S_IROTH;
  return Boolean((stats?.mode ?? 0) & needed) && (dirname(path) === path || isOpenToAll(dirname(path)));
}

async function uninstall(host: string | undefined, options: Options): Promise<void> {
  for (const installer of installersFor(host)) await unwire(installer, options).catch(fail);
  if (isRefreshScheduled(ownRuntime()))
    print('The known-bad list is still refreshed on a schedule. "gatehouse known-bad schedule --off" ends that.');
}

async function unwire(installer: Installer, { yes = false, managed }: Options): Promise<void> {
  const scope = managed ? 'managed' : 'user';
  const changes = installer.planUninstall(scope, currentInstallContext());
  if (!changes.some(isChange)) print(`There is no hook of the gate in ${filesOf(changes)}.`);
  else if (await proposeAll(changes, yes))
    print(`The hook is removed. Restart ${installer.title} where it is running.`);

  const { wirings } = installer.inspect(currentInstallContext());
  const left = wirings.find(({ file }) => changes.every((change) => change.file !== file));
  if (left) print(`A ${left.scope} hook remains, in ${visible(left.file)}.`);
}
