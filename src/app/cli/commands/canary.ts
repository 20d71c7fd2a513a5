import type { Command } from 'commander';
import { type HookTrials, tryHooks } from '../../../adapters/hosts/canary.ts';
import { currentInstallContext, INSTALLERS } from '../../../adapters/hosts/installers.ts';
import { paint, print, printJson, visible } from '../terminal.ts';

const HELP = `
A known-bad install and a credential read must be denied, and a push to main must go to a person, all before the
classifier. None of the three is run or recorded. The exit status is 0 only if a hook is installed and all hold.`;

export function addCanaryCommand(program: Command): void {
  program
    .command('canary')
    .description('Prove that the floor holds here, by sending three calls through each installed hook')
    .option('--json', 'print the results as JSON')
    .addHelpText('after', HELP)
    .action(canary);
}

function canary({ json }: { readonly json?: boolean }): void {
  const hooks = INSTALLERS.flatMap((installer) => tryHooks(installer, currentInstallContext()));
  const holds = hooks.length > 0 && hooks.every(({ trials }) => trials.every((trial) => trial.holds));
  if (json) printJson({ holds, hooks });
  else if (hooks.length === 0)
    print('No hook is installed. Run "gatehouse install", or "gatehouse doctor" to see why.');
  else print(...hooks.flatMap(showTrials), holds ? 'The floor holds.' : 'The floor does not hold.');
  if (!holds) process.exitCode = 1;
}

function showTrials({ host, file, trials }: HookTrials): string[] {
  const rows = trials.map(
    ({ name, holds, seen }) =>
      `  ${holds ? paint('green', 'holds') : paint('red', 'FAILS')}  ${name}: ${visible(seen)}`,
  );
  return [paint('bold', `${host}, in ${visible(file)}`), ...rows, ''];
}
