import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { counted } from '../../../core/text/counts.ts';
import { DECISIONS, type Decision } from '../../../core/verdict.ts';
import { currentHome } from '../../../platform/locations.ts';
import { readVerdicts } from '../../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import { readCount } from '../arguments.ts';
import { showRecordLine } from '../record-view.ts';
import { print, printJson, warn } from '../terminal.ts';

interface Options {
  readonly count?: number;
  readonly session?: string;
  readonly decision?: Decision;
  readonly json?: boolean;
}

const DEFAULT_COUNT = 20;

const EXAMPLES = `
Examples:
  gatehouse log --decision deny
  gatehouse log --session 7f3a -n 100
  gatehouse log --json | jq -r .rule

"gatehouse why ID" explains one verdict.`;

export function addLogCommand(program: Command): void {
  program
    .command('log')
    .description('List the latest calls and their verdicts, the newest last')
    .option('-n, --count <number>', `how many calls (default: ${DEFAULT_COUNT}; with --json, all)`, readCount)
    .option('--session <id>', 'only sessions whose id starts with this')
    .addOption(new Option('--decision <name>', 'only calls with this decision').choices(DECISIONS))
    .option('--json', 'print one JSON object a line')
    .addHelpText('after', EXAMPLES)
    .action(log);
}

async function log({ json, count = json ? undefined : DEFAULT_COUNT, session, decision }: Options): Promise<void> {
  const damage = new Map<string, number>();
  function* matching(newestFirst: boolean): Generator<VerdictRecord> {
    const onDamage = (file: string): unknown => damage.set(file, (damage.get(file) ?? 0) + 1);
    for (const record of readVerdicts(currentHome(), { newestFirst, onDamage })) {
      const isInSession = session === undefined || record.session?.startsWith(session);
      if (isInSession && (decision === undefined || record.decision === decision)) yield record;
    }
  }

  const records = count === undefined ? matching(false) : first(count, matching(true)).reverse();
  if (!json && Array.isArray(records) && records.length === 0) {
    print(session === undefined && decision === undefined ? 'No calls are recorded yet.' : 'No recorded call matches.');
  }
  for (const record of records) {
    if (json) printJson(record);
    else print(showRecordLine(record));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
  for (const [file, lines] of damage) warn(`Skipped ${counted(lines, 'damaged line')} of ${file}.`);
}

function first<Item>(count: number, items: Iterable<Item>): Item[] {
  const taken: Item[] = [];
  for (const item of items) {
    if (taken.push(item) === count) break;
  }
  return taken;
}
