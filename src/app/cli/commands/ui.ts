import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { currentSite } from '../../../platform/locations.ts';
import { readPort } from '../arguments.ts';
import { localTime, paint, print, requireTerminal } from '../terminal.ts';

export function addUiCommand(program: Command): void {
  program
    .command('ui')
    .description('Serve the console: sessions, verdicts, approvals, grants and processes, in your browser')
    .option('--port <number>', 'the port on 127.0.0.1 (default: any free one)', readPort)
    .addHelpText('after', '\nWhoever opens its link can approve calls, so it needs a terminal.')
    .action(ui);
}

async function ui({ port = 0 }: { readonly port?: number }): Promise<void> {
  requireTerminal('gatehouse ui');
  const { startConsole } = await import('../../console/server.ts');
  const onOpen = (): void => print(`The link was opened at ${localTime(Date.now())}. If not by you, press Ctrl-C.`);
  const server = await startConsole({ site: currentSite(), env: process.env, port, onOpen });
  const offerLink = (): void =>
    print(
      'Paste this link into your browser. It works once.',
      '',
      `  ${paint('bold', server.newLink())}`,
      '',
      paint('dim', 'Enter gives a new link. Ctrl-C ends the console.'),
    );
  offerLink();
  for await (const _ of createInterface({ input: process.stdin })) offerLink();
  server.close();
}
