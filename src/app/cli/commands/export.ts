import { setTimeout as wait } from 'node:timers/promises';
import type { Command } from 'commander';
import { currentHome } from '../../../platform/locations.ts';
import { collectorFrom } from '../../export/collector.ts';
import { exportLedger } from '../../export/export.ts';
import { print, printJson, warn } from '../terminal.ts';

interface Options {
  readonly endpoint?: string;
  readonly skipRefused?: boolean;
  readonly json?: boolean;
}

const HELP = `
It sends what this collector has not yet had, and ends: run it from a timer. OTEL_EXPORTER_OTLP_HEADERS and
OTEL_RESOURCE_ATTRIBUTES are honoured. The exit status is 1 if it stopped early, or records were rejected or lost.`;

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('Send the ledger to a collector, as OpenTelemetry logs over OTLP/HTTP')
    .option('--endpoint <url>', 'the collector (default: $OTEL_EXPORTER_OTLP_ENDPOINT)')
    .option('--skip-refused', 'give up on a batch that gets status 400 or 413, and go on')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', HELP)
    .action((options: Options) => runExport(options, program.version() ?? ''));
}

async function runExport({ endpoint, skipRefused, json }: Options, version: string): Promise<void> {
  const collector = collectorFrom(process.env, version, endpoint);
  const report = await exportLedger({ home: currentHome(), collector, skipRefused, wait });
  const { sent, rejected, unreadable, lostFiles, warnings, error } = report;
  if (error || rejected > 0 || lostFiles > 0) process.exitCode = 1;
  if (json) return printJson(report);
  print(`Records: ${sent} sent, ${rejected} rejected, ${unreadable} unreadable.`);
  for (const warning of warnings) warn(warning);
  if (error) warn(`${error} The next export goes on from here.`);
}
