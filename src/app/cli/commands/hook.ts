import type { Command } from 'commander';
import { HOST_NAMES } from '../../../adapters/hosts/installers.ts';

/** Only the help: `bin.ts` starts a hook without loading the command line. */
export function addHookCommand(program: Command): void {
  program
    .command('hook')
    .description('Answer one hook event of a host, read from standard input; install sets this up')
    .argument('<host>', `one of: ${HOST_NAMES}`)
    .option('--home <folder>', 'the home that holds the policy and the state (default: your home)')
    .option('--settings <file>', "the host's settings file that must go on calling this hook");
}
