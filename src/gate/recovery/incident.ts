import { join } from 'node:path';
import type { Tag } from '../../core/tags.ts';
import { credentialStores } from '../../platform/credential-stores.ts';
import { attempt, inspect, namesIn } from '../../platform/files.ts';
import { toNative } from '../../platform/locations.ts';
import { describeConnection, isSame } from '../../platform/processes/process.ts';
import { BY_HAND, SEES_PROCESSES } from '../../platform/processes/table.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import { isHalted } from '../../state/recovery/halted.ts';
import type { ProcessReport } from '../../state/recovery/interventions.ts';
import { type Intervention, readInterventions } from '../../state/recovery/interventions.ts';
import type { SessionStart } from '../../state/session/session.ts';
import { describeProcesses } from './describe-processes.ts';
import { processScanner } from './scan.ts';

/** The gate sees a call before it runs, so what a call did is always `inferred`, from its text. */
export interface IncidentEntry {
  readonly basis: 'seen' | 'inferred';
  readonly text: string;
  /** ISO 8601, in UTC. */
  readonly time?: string;
  /** The id in the ledger of the call that it stems from. */
  readonly call?: string;
}

export type Topic = 'timeline' | 'downloads' | 'hosts' | 'outside' | 'persistence' | 'processes' | 'credentials';

export interface Incident extends Readonly<Record<Topic, readonly IncidentEntry[]>> {
  readonly v: 1;
  readonly session: string;
  readonly workspace: string;
  readonly began: string;
  readonly halted: boolean;
  /** What the report could not take in. */
  readonly gaps: readonly string[];
}

/** Files, and folders of files, that run something later or grant a login. */
const STARTUP = {
  home: `.profile .bashrc .bash_profile .bash_login .bash_logout .zshenv .zprofile .zshrc .zlogin .gitconfig
    .config/fish/config.fish .config/fish/conf.d .config/autostart .config/systemd/user Library/LaunchAgents
    .ssh/authorized_keys .ssh/config .ssh/rc`,
  workspace: '.git/hooks .git/config .husky .envrc .vscode/tasks.json .github/workflows',
  system: `/etc/crontab /etc/cron.d /var/spool/cron /var/spool/cron/crontabs /usr/lib/cron/tabs /etc/profile.d
    /etc/systemd/system /etc/ld.so.preload /Library/LaunchAgents /Library/LaunchDaemons`,
};
const INTERVENTIONS = { halt: 'halted', freeze: 'halted and froze', resume: 'resumed' };

/** What is known of one session: from the ledger, from earlier halts, and from the machine as it is now. */
export async function investigate(home: string, { id: session, workspace, began }: SessionStart): Promise<Incident> {
  const damaged = new Set<string>();
  const verdicts = readVerdicts(home, { onDamage: (file) => damaged.add(file) });
  const records: VerdictRecord[] = [];
  for (const record of verdicts) if (record.session === session) records.push(record);
  const history = readInterventions(home, session);
  const live = await describeProcesses(home, (await processScanner(home, [session])()).members);
  const halted = history.flatMap(({ processes }) => processes);
  const downloads = effectsWith('download', records);
  const ranForeignCode = effectsWith('foreign-code', records).length > 0;
  const cut = records.filter(({ omittedEffects }) => omittedEffects).map(({ id }) => id);

  return {
    v: 1,
    session,
    workspace,
    began,
    halted: isHalted(home, session),
    timeline: [...records.map(callEntry), ...history.map(interventionEntry)].sort((a, b) =>
      a.time.localeCompare(b.time),
    ),
    downloads,
    hosts: distinct([...effectsWith('host', records), ...[...halted, ...live].flatMap(connectionEntries)]),
    outside: effectsWith('outside', records),
    persistence: [...effectsWith('persistence', records), ...changedStartupFiles(home, workspace, began)],
    processes: distinct([
      ...live.map((process) => processEntry(process, `is ${process.state}`)),
      ...halted
        .filter((process) => !live.some((other) => isSame(other, process)))
        .map((process) => processEntry(process, 'was found by a halt, and is gone')),
    ]),
    credentials: [...effectsWith('credential', records), ...(ranForeignCode ? storesInReach(home, workspace) : [])],
    gaps: [
      ...(SEES_PROCESSES ? [] : [BY_HAND]),
      ...[...damaged].map((file) => `Some lines of ${file} are damaged.`),
      ...cut.map((id) => `Call ${id} had more effects than the ledger keeps.`),
    ],
  };
}

function callEntry({ id, time, decision, rule, subject }: VerdictRecord): IncidentEntry & { readonly time: string } {
  return { basis: 'seen', time, call: id, text: `${decision} (${rule}): ${subject}` };
}

function interventionEntry({ time, action }: Intervention): IncidentEntry & { readonly time: string } {
  return { basis: 'seen', time, text: `The person ${INTERVENTIONS[action]} the session.` };
}

/** The effects of calls that may have run. One that was denied stands in the timeline only. */
function effectsWith(tag: Tag, records: readonly VerdictRecord[]): IncidentEntry[] {
  const entries = records.flatMap(({ id, time, decision, effects }) =>
    effects
      .filter(({ tags }) => decision !== 'deny' && tags?.includes(tag))
      .map(({ summary }): IncidentEntry => {
        const text = decision === 'ask' ? `${summary}, if the person agreed` : summary;
        return { basis: 'inferred', time, call: id, text };
      }),
  );
  return distinct(entries);
}

function connectionEntries({ pid, connections }: ProcessReport): IncidentEntry[] {
  return connections.map((connection) => ({
    basis: 'seen',
    text: `process ${pid}: ${describeConnection(connection)}`,
  }));
}

function processEntry({ pid, time, command, evidence }: ProcessReport, fate: string): IncidentEntry {
  return { basis: evidence === 'group' ? 'inferred' : 'seen', time, text: `${pid} ${fate}: ${command}` };
}

/** By the time of a file's last change of status, which a program cannot set back as it can that of its content. */
function changedStartupFiles(home: string, workspace: string, began: string): IncidentEntry[] {
  const roots = { home: toNative(home), workspace: toNative(workspace), system: '/' };
  const places = (['home', 'workspace', 'system'] as const).flatMap((root) =>
    STARTUP[root].split(/\s+/).map((path) => join(roots[root], path)),
  );
  const paths = places.flatMap((place) => {
    const names = attempt(() => namesIn(place)) ?? [];
    return names.length > 0
      ? names.filter((name) => !name.endsWith('.sample')).map((name) => join(place, name))
      : place;
  });
  return [...new Set(paths)].flatMap((path): IncidentEntry[] => {
    const changed = inspect(path)?.ctime;
    if (!changed || changed.getTime() < Date.parse(began)) return [];
    return [{ basis: 'seen', time: changed.toISOString(), text: `${path} was changed, by the session or anyone else` }];
  });
}

function storesInReach(home: string, workspace: string): IncidentEntry[] {
  return [...credentialStores(toNative(home), toNative(workspace)), "any secret in the agent's environment"].map(
    (store) => ({
      basis: 'inferred',
      text: `${store} was in reach of downloaded or hidden code`,
    }),
  );
}

/** The first of those with the same text. */
function distinct(entries: readonly IncidentEntry[]): IncidentEntry[] {
  const texts = new Set<string>();
  return entries.filter(({ text }) => !texts.has(text) && texts.add(text));
}
