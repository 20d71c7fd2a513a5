import { basename } from 'node:path';
import { attempt } from '../../platform/files.ts';
import { lineOf } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import type { ProcessReport } from '../../state/recovery/interventions.ts';
import { redactArguments } from '../../state/redaction/redact.ts';
import type { SessionProcess } from './attribution.ts';

const LONGEST_COMMAND = 16_000;
/** How much too early the system may report a process's start time. */
const CLOCK_SLACK_MS = process.platform === 'linux' ? 20 : 1000;

/** Describes processes for the person, each with the call that started it. Without the ledger, it names no calls. */
export async function describeProcesses(home: string, members: readonly SessionProcess[]): Promise<ProcessReport[]> {
  const sessions = [...new Set(members.map(({ session }) => session))];
  const calls = new Map(sessions.map((session) => [session, attempt(() => commandsOf(home, session)) ?? []]));
  const reports: ProcessReport[] = [];
  for (const member of members) {
    const { session, pid, start, parent, startedAt, args, isStopped, evidence, spared } = member;
    reports.push({
      session,
      pid,
      start,
      parent,
      time: new Date(startedAt).toISOString(),
      command: commandLine(args),
      state: isStopped ? 'frozen' : 'running',
      evidence,
      spared,
      connections: await processTable.connections(pid).catch(() => []),
      call: callOf(member, members, calls.get(session) ?? []),
    });
  }
  return reports;
}

function commandLine(args: readonly string[]): string {
  return redactArguments(args, LONGEST_COMMAND);
}

/** The shell commands that may have run, oldest first. */
function commandsOf(home: string, session: string): VerdictRecord[] {
  return [...readVerdicts(home, { holding: `"session":${JSON.stringify(session)}` })].filter(
    (record) => record.session === session && record.decision !== 'deny' && record.call?.tool === 'Bash',
  );
}

/** The last call before the process's oldest ancestor in the session began, preferably one whose text matches that ancestor. */
function callOf(
  member: SessionProcess,
  members: readonly SessionProcess[],
  calls: readonly VerdictRecord[],
): ProcessReport['call'] {
  const { args, startedAt } = lineOf(member.pid, members).at(-1) ?? member;
  const line = commandLine(args);
  const earlier = calls.filter(({ time }) => Date.parse(time) <= startedAt + CLOCK_SLACK_MS);
  const quoted = earlier.findLast(
    ({ subject }) => line.endsWith(`c ${subject}`) || line.includes(` '${subject.replaceAll("'", `'"'"'`)}'`),
  );
  const words = line.split(' ').map((word) => basename(word));
  const call =
    quoted ?? earlier.findLast(({ subject }) => words.every((word) => subject.includes(word))) ?? earlier.at(-1);
  return call && { id: call.id, command: call.subject, inferred: !quoted };
}
