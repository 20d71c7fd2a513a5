import { type Command, Option } from 'commander';
import { investigate } from '../../../gate/recovery/incident.ts';
import { currentSite } from '../../../platform/locations.ts';
import { findSession, listSessions } from '../../../state/session/session.ts';
import { incidentAsMarkdown, incidentAsText } from '../incident-view.ts';
import { print, printJson } from '../terminal.ts';

interface Options {
  readonly all?: boolean;
  readonly markdown?: boolean;
  readonly json?: boolean;
}

export function addIncidentCommand(program: Command): void {
  program
    .command('incident')
    .description('Report what a session did, what it left behind, and which credentials to rotate')
    .argument('[session]', "the start of a session's id (default: the latest in this project)")
    .option('--all', 'every session, the oldest first')
    .addOption(new Option('--markdown', 'print Markdown').conflicts('json'))
    .option('--json', 'print one JSON object a line, for each session')
    .action(incident);
}

async function incident(typed: string | undefined, { all, markdown, json }: Options): Promise<void> {
  if (all && typed !== undefined) throw new Error('Give either a session or --all.');
  const site = currentSite();
  const sessions = all ? listSessions(site.home).reverse() : [findSession(site, typed)];
  if (sessions.length === 0) throw new Error('No session has called the gate yet.');
  for (const session of sessions) {
    const report = await investigate(site.home, session);
    if (json) printJson(report);
    else for (const line of [...(markdown ? incidentAsMarkdown : incidentAsText)(report), '']) print(line);
  }
}
