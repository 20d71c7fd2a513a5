import type { Command } from 'commander';
import { deliverQueued } from '../../../gate/recovery/alerts/deliver.ts';
import { listen } from '../../../gate/recovery/phone/listen.ts';
import { currentHome } from '../../../platform/locations.ts';
import { queuedFiles } from '../../../state/alerts/queue.ts';
import { pairPhone, unpairPhone } from '../pair-phone.ts';
import { print } from '../terminal.ts';

export function addAlertsCommand(program: Command): void {
  const alerts = program.command('alerts').description('Pair a phone, and work with the queue of alerts');
  alerts
    .command('pair')
    .description('Get alerts on a phone through ntfy, and answer waiting calls there; it needs a terminal')
    .option('--server <url>', 'the ntfy server', 'https://ntfy.sh')
    .action(pairPhone);
  alerts.command('unpair').description('Forget the paired phone').action(unpairPhone);
  alerts
    .command('listen')
    .description("Take the phone's answers while calls wait; the gate runs this itself when it holds a call")
    .action(() => listen(currentHome()));
  alerts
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
