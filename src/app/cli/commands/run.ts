import { basename } from 'node:path';
import type { Command } from 'commander';
import { currentInstallContext, INSTALLERS } from '../../../adapters/hosts/installers.ts';
import { followLinks } from '../../../platform/files.ts';
import { currentSite } from '../../../platform/locations.ts';
import { paint, print, printJson, visible, warn } from '../terminal.ts';

interface Options {
  readonly check?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

const EXAMPLES = `
Examples:
  gatehouse run -- claude
  gatehouse run --dry-run -- claude
  gatehouse run -- npm test`;

const TITLES = {
  writable: 'Writable',
  guarded: 'Never writable',
  hidden: 'Unreadable',
  shown: 'Readable all the same',
  hosts: 'Reachable',
  registries: 'Reachable for downloads',
  deniedHosts: 'Never reachable',
  withheld: 'Variables left out',
  openings: 'Unknown programs are judged as outside, because these are open',
} as const;

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('Start an agent in a sandbox that is set up from the policy')
    .argument('[command...]', 'the agent and its arguments, after --')
    .option('--dry-run', 'show what it could read, write and reach, and run nothing')
    .option('--json', 'with --dry-run, print JSON')
    .option('--check', 'only try whether a sandbox can start')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(command: string[], { check, dryRun, json }: Options): Promise<void> {
  const { planBoundary, runConfined, trySandbox } = await import('../../../adapters/sandbox/run.ts');
  if (check) return trySandbox().then(() => print('The sandbox can start.'));
  const [program] = command;
  if (!program || program.includes('=')) throw new Error('Name the program to start, as in "gatehouse run -- claude".');
  if (json && !dryRun) throw new Error('--json goes with --dry-run. Put the options of the agent after --.');
  const here = currentSite();
  const site = { ...here, home: followLinks(here.home) };
  if (!dryRun) {
    warnIfUnhooked(program);
    process.exitCode = await runConfined(command, site, process.env, warn);
    return;
  }
  const boundary = planBoundary(command, site, process.env);
  if (json) return printJson(boundary);
  for (const [key, title] of Object.entries(TITLES)) {
    const lines = boundary[key as keyof typeof TITLES].map((item) => `  ${visible(item)}`);
    if (lines.length > 0) print(paint('bold', title), ...lines);
  }
}

function warnIfUnhooked(program: string): void {
  const installer = INSTALLERS.find((candidate) => candidate.program === basename(program));
  if (installer?.inspect(currentInstallContext()).wirings.length === 0)
    warn(
      `${installer.title} has no hook, so its calls are confined but not judged. Run "gatehouse install ${installer.host}".`,
    );
}
