import { resolve } from 'node:path';
import type { Command } from 'commander';
import { inspectTarget } from '../../../platform/files.ts';
import { currentHome, locationsOf, toNative } from '../../../platform/locations.ts';
import { sourcesAt, transcriptFolders } from '../../replay/files.ts';
import { readDraft } from '../../replay/rejudge.ts';
import { replay } from '../../replay/replay.ts';
import { readCount } from '../arguments.ts';
import { progressLine } from '../progress.ts';
import { AS_OF_TODAY, showProgress, showReport } from '../replay-view.ts';
import { print, printJson, visible } from '../terminal.ts';

interface Options {
  readonly policy?: string;
  readonly managed?: boolean;
  readonly ledger?: boolean;
  readonly examples: number;
  readonly json?: boolean;
}

const DEFAULT_EXAMPLES = 5;

const HELP = `
Examples:
  gatehouse replay
  gatehouse replay --policy draft.jsonc --ledger

It runs, stores and sends nothing, and asks no model.
${AS_OF_TODAY}`;

export function addReplayCommand(program: Command): void {
  program
    .command('replay')
    .description('Judge the calls in your past Claude Code and Codex transcripts')
    .argument('[paths...]', "transcripts, or folders of them (default: the hosts' own)")
    .option('--policy <file>', 'show which verdicts would change with this file as the user policy')
    .option('--managed', 'take that file for the managed policy instead')
    .option('--ledger', "read the gate's ledger in place of the hosts' transcripts")
    .option('--examples <number>', 'how many calls to list for each rule', readCount, DEFAULT_EXAMPLES)
    .option('--json', 'print the report as JSON')
    .addHelpText('after', HELP)
    .action(runReplay);
}

async function runReplay(paths: string[], { policy, managed, ledger, examples, json }: Options): Promise<void> {
  const [home, { env }] = [currentHome(), process];
  if (managed && policy === undefined) throw new Error('--managed needs --policy FILE.');
  const missing = paths.find((path) => !inspectTarget(path));
  if (missing !== undefined) throw new Error(`There is no file or folder ${missing}.`);
  const scope = managed ? 'managed' : 'user';
  const draft = policy === undefined ? undefined : readDraft({ scope, file: resolve(policy) });
  const named = ledger ? [...paths, locationsOf(home).ledger] : paths;
  const places = named.length > 0 ? named : transcriptFolders(toNative(home), env);
  const sources = sourcesAt(places);

  const total = sources.reduce((sum, { bytes }) => sum + bytes, 0);
  const progress = progressLine('replay');
  const onProgress = (bytes: number, calls: number): void =>
    progress.show(showProgress(Math.min(bytes / total, 1), calls));
  const report = await replay(sources, { home, env, draft, mostExamples: examples, onProgress });
  progress.clear();

  if (json) printJson({ ...report, note: AS_OF_TODAY });
  else if (sources.length === 0) print(visible(`There is nothing to replay in ${places.join(', ')}.`));
  else print(...showReport(report, policy));
}
