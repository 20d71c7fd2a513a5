import type { Command } from 'commander';
import { deliverQueued } from '../../../gate/recovery/alerts/deliver.ts';
import { currentHome } from '../../../platform/locations.ts';
import { queuedFiles } from '../../../state/alerts/queue.ts';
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
