import type { Command } from 'commander';
import { currentHome } from '../../../platform/locations.ts';
import { type DrillStep, drill } from '../../doctor/drill.ts';
import { paint, print, type Style, visible } from '../terminal.ts';

const STYLES: Readonly<Record<DrillStep['result'], Style>> = { worked: 'green', failed: 'red', skipped: 'yellow' };

export function addDrillCommand(program: Command): void {
  program
    .command('drill')
    .description('Rehearse an incident: start a harmless detached process, send a test alert, and halt it')
    .addHelpText('after', '\nIt touches no real session. The exit status is 1 if a step fails.')
    .action(async () => {
      for await (const { result, text } of drill(currentHome())) {
        print(`${paint(STYLES[result], result.padEnd('skipped'.length))}  ${visible(text)}`);
        if (result === 'failed') process.exitCode = 1;
      }
    });
}
