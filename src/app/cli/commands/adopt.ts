import { resolve } from 'node:path';
import type { Command } from 'commander';
import { currentHome, toPortable } from '../../../platform/locations.ts';
import { adopt } from '../../../state/session/provenance.ts';
import { print, requireTerminal, visible } from '../terminal.ts';

const DETAILS = `
Running code that an agent downloaded, cloned or unpacked is not routine. Once you have looked at it, adopt it, and it
is judged like any other code in that place. What is downloaded there later is marked again.`;

export function addAdoptCommand(program: Command): void {
  program
    .command('adopt')
    .description('Take a downloaded folder or file for your own code')
    .argument('<path>', 'the folder or file')
    .addHelpText('after', DETAILS)
    .action((typed: string) => {
      requireTerminal('gatehouse adopt');
      if (typed === '') throw new Error('Give the folder or file to adopt.');
      const path = resolve(typed);
      if (!adopt(currentHome(), toPortable(path))) throw new Error(`Nothing at ${path} is marked as downloaded.`);
      print(`Adopted ${visible(path)}.`);
    });
}
