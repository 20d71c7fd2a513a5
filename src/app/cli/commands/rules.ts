import type { Command } from 'commander';
import { BUILTIN_RULES } from '../../../core/policy/builtin/all.ts';
import { currentSite } from '../../../platform/locations.ts';
import { loadPolicy } from '../../../state/policy/files.ts';
import { paint, print, printJson } from '../terminal.ts';

export function addRulesCommand(program: Command): void {
  program
    .command('rules')
    .description('List the built-in rules, and which of them are switched off here')
    .option('--json', 'print the list as JSON')
    .addHelpText('after', '\nTo switch off a rule that is not fixed, list its id under "disable" in the user policy.')
    .action(listRules);
}

function listRules({ json }: { readonly json?: boolean }): void {
  const { disabled } = loadPolicy(currentSite());
  const rules = BUILTIN_RULES.map((rule) => ({ ...rule, enabled: !disabled.has(rule.id) }));
  const width = Math.max(...rules.map(({ id }) => id.length));
  const line = ({ id, summary, score, switchable, enabled }: (typeof rules)[number]): string => {
    const state = enabled ? (switchable ? 'on   ' : 'fixed') : paint('yellow', 'off  ');
    return `${state}  ${paint('bold', id.padEnd(width))}  ${summary}${score === undefined ? '' : ` Score ${score}.`}`;
  };
  if (json) printJson(rules);
  else print(...rules.map(line));
}
