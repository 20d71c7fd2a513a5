import type { Command } from 'commander';
import { currentHome } from '../../../platform/locations.ts';
import { findVerdict } from '../../../state/ledger/ledger.ts';
import { showRecord } from '../record-view.ts';
import { print, printJson } from '../terminal.ts';

export function addWhyCommand(program: Command): void {
  program
    .command('why')
    .description('Explain a recorded verdict')
    .argument('<id>', 'an id from "gatehouse log", or enough of its start to tell it from the others')
    .option('--json', 'print the record as JSON')
    .action((id: string, { json }: { readonly json?: boolean }) => {
      const record = findVerdict(currentHome(), id);
      if (json) printJson(record);
      else print(...showRecord(record));
    });
}
