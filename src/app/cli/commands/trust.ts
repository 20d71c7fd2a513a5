import type { Command } from 'commander';
import { describeProblem } from '../../../core/policy/policy.ts';
import type { PolicySettings } from '../../../core/policy/schema.ts';
import { currentSite } from '../../../platform/locations.ts';
import { readProjectPolicy, requireOwnRules } from '../../../state/policy/files.ts';
import { distrust, isTrusted, trust } from '../../../state/policy/trust.ts';
import { confirm, paint, print, requireTerminal, visible } from '../terminal.ts';

const HELP = `
A project's .gatehouse/policy.jsonc can only tighten until you trust it.
Trust is for the exact content: after any change to the file, it can only tighten again.`;

export function addTrustCommand(program: Command): void {
  program
    .command('trust')
    .description("Accept this project's policy as it now stands, so that it can also allow")
    .option('--revoke', 'withdraw the trust; this needs no terminal')
    .addHelpText('after', HELP)
    .action(async ({ revoke }: { readonly revoke?: boolean }) => print(visible(await changeTrust(revoke))));
}

async function changeTrust(revoke = false): Promise<string> {
  if (!revoke) requireTerminal('gatehouse trust');
  const site = currentSite();
  const found = readProjectPolicy(site);
  if (!found) throw new Error('This project has no .gatehouse/policy.jsonc.');
  const { text = '', policy } = found;
  if (revoke) {
    distrust(site.home, policy.file);
    return `${policy.file} is not trusted, and can only tighten.`;
  }
  requireOwnRules(site);
  if (policy.problems[0]) throw new Error(`Fix the policy first: ${describeProblem(policy.problems[0])}`);
  if (isTrusted(site.home, policy.file, text)) return `${policy.file} is already trusted.`;

  const lines = text.trimEnd().split(/\r\n?|\n/);
  print(paint('bold', visible(policy.file)), ...lines.map((line) => `  ${visible(line.replaceAll('\t', '  '))}`), '');
  const { classifier } = policy.settings;
  if (classifier && classifier.backend !== 'none') print(paint('yellow', visible(cautionFor(classifier))));
  if (!(await confirm('Let this file allow calls and change settings in this project?'))) {
    throw new Error('Nothing was trusted.');
  }
  trust(site.home, policy.file, text);
  return `${policy.file} is trusted until it changes.`;
}

function cautionFor(classifier: Exclude<PolicySettings['classifier'], undefined | { backend: 'none' }>): string {
  if (classifier.backend === 'command') return `The gate will run this itself: ${classifier.command.join(' ')}`;
  if (classifier.backend === 'claude' || classifier.backend === 'codex')
    return `The gate will run this itself: ${classifier.program ?? classifier.backend}`;
  const key = [classifier.keyFile, classifier.keyVariable].filter(Boolean).join(' or ');
  return `The gate will send your messages${key ? `, and the content of ${key},` : ''} to ${classifier.url ?? classifier.backend}`;
}
