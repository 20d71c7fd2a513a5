import type { Command } from 'commander';
import { readSettingsText } from '../../hosts/settings-file.ts';
import { currentHome, locationsOf } from '../../machine/locations.ts';
import { appendRule } from '../../policy/append.ts';
import { parsePolicy } from '../../policy/parse.ts';
import { deliverQueued } from '../../recovery/alerts/deliver.ts';
import { queuedFiles } from '../../recovery/alerts/queue.ts';
import { channelsOf } from '../../recovery/alerts/raise.ts';
import { proposeChange } from '../settings-change.ts';
import { print } from '../terminal.ts';

export function addAlertsCommand(program: Command): void {
  program
    .command('alerts')
    .description('Work with the queue of alerts; the "alerts" key of the policy says where they go')
    .command('deliver')
    .description('Send the alerts that are still queued; the gate runs this itself after each alert')
    .action(deliver);
}

async function deliver(): Promise<void> {
  const home = currentHome();
  await deliverQueued(home);
  if (queuedFiles(home).length > 0) throw new Error('Some alerts are still queued. "gatehouse doctor" says why.');
  print('No alert is left in the queue.');
}

/** Offers desktop alerts, unless the person has already chosen or the policy is broken. */
export async function offerAlerts(): Promise<void> {
  const home = currentHome();
  const file = locationsOf(home).userPolicy;
  const before = readSettingsText(file);
  const { settings, problems } = parsePolicy(before ?? '', { scope: 'user', file });
  if (settings.alerts || problems.length > 0 || channelsOf(home).length > 0) return;
  print('', 'The gate can show a desktop alert when an agent hits the floor or waits for you.');
  const after = appendRule(before ?? '', 'alerts', { type: 'desktop' });
  if (await proposeChange({ file, before, after, isShared: false }, false))
    print('"gatehouse drill" sends a test alert.');
}
