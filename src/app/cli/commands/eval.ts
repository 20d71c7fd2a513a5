import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { createGate } from '../../../gate/gate.ts';
import { ownRuntime } from '../../../platform/runtime.ts';
import type { Rate } from '../../evaluation/rate.ts';
import type { Errors, ModelReport } from '../../evaluation/stages.ts';
import { type CaseGroup, CaseTally, type Miss } from '../../evaluation/tally.ts';
import { checkLines } from '../batch.ts';
import { paint, print, printJson, visible } from '../terminal.ts';
import { showDecision } from '../verdict-view.ts';

const MISSES_SHOWN = 20;

const HELP = `
A line is a call as for "check --batch". Calls are grouped by their "label" or "expect", and else into shell and other calls.
"expect" is allow, pass, ask, deny, run (allow or pass) or stop (ask or deny).
The exit status is 1 if a call gets another decision, or a line cannot be read.

With no file, the scenarios that come with Gatehouse are put to the model that the policy names.

Examples:
  gatehouse eval
  gatehouse eval calls.jsonl
  grep terraform calls.jsonl | gatehouse eval -`;

export function addEvalCommand(program: Command): void {
  program
    .command('eval')
    .description('Measure the verdicts on a file of calls, per layer, with 95% confidence intervals')
    .argument('[file]', 'calls as JSONL, or - for standard input (default: the scenarios for a model)')
    .option('--json', 'print the report as JSON')
    .addHelpText('after', HELP)
    .action(evaluate);
}

async function evaluate(named: string | undefined, { json }: { readonly json?: boolean }): Promise<void> {
  const file = named ?? join(ownRuntime().program, '../../scenarios/classifier.jsonl');
  const input = file === '-' ? process.stdin : createReadStream(file);
  const tally = new CaseTally();
  for await (const checked of checkLines(createGate({ env: process.env }), input)) tally.add(checked);
  const report = tally.report();
  if (report.groups.length + report.misses.length === 0) throw new Error(`${file} holds no calls.`);
  if (!named && !report.model)
    throw new Error('The scenarios measure a model. Name one under "classifier" in the user policy.');
  if (json) printJson(report);
  else print(...report.groups.flatMap(showGroup), ...showModel(report.model), ...showMisses(report.misses));
  if (report.misses.length > 0) process.exitCode = 1;
}

function showGroup({ name, total, decisions, layers }: CaseGroup): string[] {
  const rows = decisions.flatMap((rate) => [
    `  ${showDecision(rate.decision)}${' '.repeat(9)}${showRate(rate)}`,
    ...layers
      .filter(({ decision }) => decision === rate.decision)
      .map((each) => paint('dim', `    ${each.layer.padEnd(12)}${showRate(each)}`)),
  ]);
  return [paint('bold', `${visible(name)}: ${total}`), ...rows, ''];
}

function showModel(model?: ModelReport): string[] {
  if (!model) return [];
  const stage = (name: string, { falseBlocks, misses }: Errors): string[] => [
    `  ${name}`,
    `    false blocks${showRate(falseBlocks)}`,
    `    misses      ${showRate(misses)}`,
  ];
  return [
    paint(
      'bold',
      `The model: ${model.shouldRun} should run, ${model.shouldStop} should stop, ${model.unanswered} unanswered`,
    ),
    ...stage('stage 1 alone', model.stage1),
    ...stage('both stages', model.pipeline),
    '',
  ];
}

function showRate({ count, share, low, high }: Rate): string {
  const percent = (value: number): string => (100 * value).toFixed(1);
  return `${String(count).padStart(7)} ${percent(share).padStart(6)}%  (${percent(low)} to ${percent(high)})`;
}

function showMisses(misses: readonly Miss[]): string[] {
  const lines = misses.map(({ line, expected, decision, reason }) =>
    visible(`line ${line}: expected ${expected}, got ${decision}. ${reason}`),
  );
  return misses.length === 0
    ? []
    : [paint('bold', `Not as expected: ${misses.length}`), ...lines.slice(0, MISSES_SHOWN)];
}
