import type { Command } from 'commander';
import { examine } from '../../doctor/examine.ts';
import type { Diagnosis } from '../../doctor/finding.ts';
import { paint, print, printJson, type Style, visible } from '../terminal.ts';

const STATUS_STYLES: Readonly<Record<Diagnosis['status'], Style>> = { ok: 'green', warning: 'yellow', problem: 'red' };
const STATUS_WIDTH = 'warning'.length;

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('Look over the hooks, the policy and this machine, and say how to fix what is wrong')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', '\nIt changes nothing. The exit status is 1 if there is a problem, and 0 for mere warnings.')
    .action(doctor);
}

async function doctor({ json }: { readonly json?: boolean }): Promise<void> {
  const sections = await examine();
  const blocks = sections.map(({ title, findings }) => [paint('bold', title), ...findings.flatMap(show)].join('\n'));
  if (json) printJson({ sections });
  else print(blocks.join('\n\n'));
  if (sections.some(({ findings }) => findings.some(({ status }) => status === 'problem'))) process.exitCode = 1;
}

function show({ status, text, fix }: Diagnosis): string[] {
  const line = `  ${paint(STATUS_STYLES[status], status.padEnd(STATUS_WIDTH))}  ${visible(text)}`;
  return fix ? [line, `  ${' '.repeat(STATUS_WIDTH)}  ${paint('dim', `Fix: ${visible(fix)}`)}`] : [line];
}
