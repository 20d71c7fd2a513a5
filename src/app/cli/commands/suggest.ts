import type { Command } from 'commander';
import { currentHome, toNative } from '../../../platform/locations.ts';
import { spelt } from '../../suggest/shapes.ts';
import { type Advice, FEWEST_REPEATS, type Suggestion, suggestGrants } from '../../suggest/suggest.ts';
import { fitted, paint, print, printJson, visible } from '../terminal.ts';

const HELP = `
It reads the last 30 days of the ledger and changes nothing. No suggestion lifts the floor or a rule that needs a person,
or covers a call that you refused.`;

export function addSuggestCommand(program: Command): void {
  program
    .command('suggest')
    .description('Propose narrow grants for the calls that you keep approving, or that keep going to the host')
    .option('--json', 'print the suggestions as JSON')
    .addHelpText('after', HELP)
    .action(suggest);
}

function suggest({ json }: { readonly json?: boolean }): void {
  const advice = suggestGrants(currentHome());
  const suggestions = advice.suggestions.map((each) => ({ ...each, command: commandFor(each) }));
  const closing =
    suggestions.length > 0
      ? 'Nothing was granted. A pass was a prompt only if the host chose to ask.'
      : `There is nothing to suggest: no call that a grant could settle was let through ${FEWEST_REPEATS} times.`;
  if (json) printJson({ ...advice, suggestions });
  else print(...suggestions.flatMap(showSuggestion), closing, ...warningOn(advice));
}

function commandFor({ subject, readOnly }: Suggestion): string {
  const words = typeof subject === 'string' ? [subject] : ['--host', subject.host ?? ''];
  return ['gatehouse', 'grant', ...words, ...(readOnly ? ['--read-only'] : [])].map(spelt).join(' ');
}

function showSuggestion(suggestion: Suggestion): string[] {
  const { project, saved, approvals, passes, examples } = suggestion;
  return [
    paint('bold', visible(commandFor(suggestion))),
    `  Run in ${visible(toNative(project))}`,
    `  Would have saved ${passes > 0 ? 'up to ' : ''}${saved} prompts (${approvals} approved, ${passes} passed to the host)`,
    ...examples.map((example) => paint('dim', fitted(`    ${example}`))),
    '',
  ];
}

function warningOn({ approvesNearlyAll, approved, asks }: Advice): string[] {
  if (!approvesNearlyAll) return [];
  const warning = `You approved ${approved} of ${asks} asks. A prompt that nearly always gets a yes protects little:`;
  return ['', paint('yellow', warning), 'grant what is routine for you, and read the rest before you answer.'];
}
