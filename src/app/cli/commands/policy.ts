import { Argument, type Command } from 'commander';
import { currentSite } from '../../../platform/locations.ts';
import { type ImportOptions, importClaudeRules } from '../policy-import.ts';
import { policyReport, showPolicyReport } from '../policy-report.ts';
import { print, printJson } from '../terminal.ts';

const IMPORT_HELP = `
It shows the change first, and writes only if you agree or pass --yes. Comments in the policy are kept.
An imported allow rule clears what the gate has no opinion on, and lifts no ask.
A broad allow such as Bash(ssh *) becomes its read-only form, and one that runs any code is left out.
On a terminal you choose for each broad rule.`;

export function addPolicyCommand(program: Command): void {
  const policy = program
    .command('policy')
    .description('Show the rules in force here, where each came from, and which are dead or shadowed')
    .option('--json', 'print the report as JSON')
    .addHelpText('after', '\nThe exit status is 1 if a policy file is broken.')
    .action(showPolicy);
  policy
    .command('import')
    .description("Bring a host's permission rules into the user policy")
    .addArgument(new Argument('<host>', 'whose rules to read').choices(['claude']))
    .option('--project', "bring this project's rules into the project policy instead")
    .option('--as-written', 'keep allow rules as they are, and let them lift asks')
    .option('-y, --yes', 'write without asking')
    .addHelpText('after', IMPORT_HELP)
    .action((_host: string, options: ImportOptions) => importClaudeRules(currentSite(), options));
}

function showPolicy({ json }: { readonly json?: boolean }): void {
  const report = policyReport(currentSite());
  if (json) printJson(report);
  else print(...showPolicyReport(report));
  if (report.problems.length > 0) process.exitCode = 1;
}
