import { type Command, Option } from 'commander';
import type { Site } from '../../../core/call.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { momentOf } from '../../../core/policy/compile.ts';
import { TOOLS } from '../../../core/policy/match/tool-rule.ts';
import { MOMENT } from '../../../core/policy/schema.ts';
import { describeGrant } from '../../../gate/person/grant-rules.ts';
import { previewGrant } from '../../../gate/person/preview.ts';
import { currentHome, currentSite } from '../../../platform/locations.ts';
import { createMachine } from '../../../platform/machine.ts';
import { addGrant, type Grant, newGrant, readGrants, revokeGrant } from '../../../state/approvals/grants.ts';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import { loadPolicy } from '../../../state/policy/files.ts';
import { findSession } from '../../../state/session/session.ts';
import { durationOf } from '../arguments.ts';
import { describeReach, GRANTS_VOID, showGrantLine } from '../grant-view.ts';
import { confirm, field, firstPart, paint, print, printJson, requireTerminal } from '../terminal.ts';
import { titleOf } from '../verdict-view.ts';

interface Options {
  readonly program?: string;
  readonly host?: string;
  readonly readOnly?: boolean;
  readonly secrets?: boolean;
  readonly session?: string | true;
  readonly always?: boolean;
  readonly expires?: string;
  readonly note?: string;
}

const EXAMPLES = `
Examples:
  gatehouse grant --host logs-1 --read-only
  gatehouse grant --program railway --read-only --secrets --session
  gatehouse grant 'bd *' --always

It shows what the grant would let through and asks first, so it needs a terminal.
No grant lifts the floor, a deny rule, an ask rule, or a built-in rule that needs a person.`;

const DEFAULT_EXPIRY = '30d';
const MOST_SHOWN = 10;
const CALL_WIDTH = 100;

export function addGrantCommands(program: Command): void {
  program
    .command('grant')
    .description('Allow a command shape, a program or a host, for a session, this project or always')
    .argument('[shape]', "a command with * for what may vary, in quotes, or a rule such as 'WebFetch(domain:x.dev)'")
    .option('--program <name>', 'what this program does')
    .option('--host <name>', 'talking to this host, and what happens on it over ssh')
    .option('--read-only', 'only what changes nothing')
    .option('--secrets', 'also what reveals a secret')
    .option('--session [id]', "for one session (default: this project's latest)")
    .addOption(new Option('--project', 'for this project, which is the default').conflicts(['session', 'always']))
    .addOption(new Option('--always', 'for every project').conflicts('session'))
    .option('--expires <when>', `90m, 8h, 7d, a date or "never" (default: ${DEFAULT_EXPIRY}; with --always, never)`)
    .option('--note <text>', 'why, for the list of grants')
    .addHelpText('after', EXAMPLES)
    .action(grant);
  const grants = program
    .command('grants')
    .description('List your grants')
    .option('--json', 'print one grant a line, as JSON')
    .action(({ json }: { readonly json?: boolean }) => listGrants(json));
  grants
    .command('revoke')
    .description('End a grant')
    .argument('<id>', "the grant's id, or its start")
    .action((id: string) => print(`Revoked ${revokeGrant(currentHome(), id)}.`));
}

async function grant(shape: string | undefined, options: Options): Promise<void> {
  const site = currentSite();
  const { readOnly = false, secrets = false, always, expires = always ? 'never' : DEFAULT_EXPIRY, note } = options;
  const [subject, scope] = [subjectOf(shape?.trim(), options), scopeOf(site, options)];
  const made = newGrant({ subject, readOnly, secrets, scope, expires: expiryOf(expires), note });
  if (loadPolicy(site).managedOnly) throw new Error(GRANTS_VOID);
  const { freed, stopped } = previewGrant(site.home, made);
  requireTerminal('gatehouse grant');

  const kept = [
    readOnly && 'any change',
    !secrets && 'what reveals a secret',
    'the floor, deny rules or what needs a person',
  ];
  print(
    field('Allows', describeGrant(made)),
    field('Where', describeReach(made)),
    field('Not', kept.filter(Boolean).join('; ')),
    '',
    ...(freed.length > 0 ? showCalls('Would now be allowed', freed) : ['It would let no recent call through.']),
    ...(stopped.length > 0 ? showCalls('Would still not be allowed', stopped) : []),
    '',
  );
  if (!(await confirm('Make this grant?'))) throw new Error('Nothing was granted.');
  addGrant(site.home, made);
  print(`Granted. "gatehouse grants revoke ${made.id}" ends it.`);
}

function subjectOf(shape: string | undefined, { program, host }: Options): Grant['subject'] {
  const named = program !== undefined || host !== undefined;
  if (shape && named) throw new Error('Give a command shape, or --program and --host, but not both.');
  if ([shape, program, host].includes('') || !(shape || named)) {
    throw new Error('Give a command shape, --program or --host. Add --help for examples.');
  }
  if (!shape) return { program, host };
  const isRule = TOOLS.includes(shape) || /^(?:mcp__|\w+\(.*\)$)/s.test(shape);
  return isRule ? shape : `Bash(${shape})`;
}

function scopeOf(site: Site, { session, always }: Options): Grant['scope'] {
  if (always) return { kind: 'always' };
  if (session !== undefined)
    return { kind: 'session', session: findSession(site, session === true ? undefined : session).id };
  const project = createMachine(site).repository(site.cwd)?.root ?? site.cwd;
  if (isWithin(site.home, project, site.platform)) {
    throw new Error(`${project} is no project. Run this inside one, or add --always or --session ID.`);
  }
  return { kind: 'project', project };
}

function expiryOf(typed: string): string | undefined {
  const text = typed.trim();
  if (text.toLowerCase() === 'never') return undefined;
  const duration = durationOf(text);
  if (duration === undefined && !MOMENT.test(text)) {
    throw new Error(`--expires takes 90m, 8h, 7d, a date such as 2030-01-31, or "never", but not "${typed}".`);
  }
  const moment = duration === undefined ? momentOf(text) : Date.now() + duration;
  if (moment <= Date.now()) throw new Error(`--expires ${text} is not in the future.`);
  return new Date(moment).toISOString();
}

function showCalls(heading: string, records: readonly VerdictRecord[]): string[] {
  const titles = records.map(({ call, subject }) => `  ${firstPart(titleOf(call?.tool ?? '', subject), CALL_WIDTH)}`);
  const more = titles.length - MOST_SHOWN;
  return [paint('dim', heading), ...titles.slice(0, MOST_SHOWN), ...(more > 0 ? [`  and ${more} more`] : [])];
}

function listGrants(json = false): void {
  const site = currentSite();
  const grants = readGrants(site.home);
  if (json) for (const { id, file, grant: found } of grants) printJson(found ?? { id, file, unreadable: true });
  else if (grants.length === 0) print('There are no grants.');
  else print(...grants.map(showGrantLine), ...(loadPolicy(site).managedOnly ? ['', GRANTS_VOID] : []));
}
