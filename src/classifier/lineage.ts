import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { PLATFORM } from '../machine/locations.ts';

export const AGENT_PROGRAM = /^(?:claude(?:-code)?|codex|gemini|copilot|opencode(?:-ai)?)(?:\.exe)?$/;
/** What agents set for the commands that they run. */
const AGENT_VARIABLE = /(?:^|\0)(?:CLAUDECODE|CODEX_THREAD_ID|CODEX_SANDBOX|GEMINI_CLI|OPENCODE)=[^\0]/;
const DEEPEST = 64;

interface Ancestor {
  readonly pid: number;
  readonly parent: number;
  readonly isAgent: boolean;
}

/** Whether the agent at or above a process was itself started by an agent, as far as the system shows. */
export async function isNestedAgent(pid: number): Promise<boolean> {
  const line: Ancestor[] = [];
  for (let next = await lookUp(pid); next && line.length < DEEPEST; next = await lookUp(next.parent)) line.push(next);
  // A launcher and the program that it starts are one agent.
  const agents = line.filter(({ isAgent }, index) => isAgent && !line[index + 1]?.isAgent);
  if (agents.length !== 1) return agents.length > 1;
  return AGENT_VARIABLE.test(await readFile(`/proc/${agents[0]?.pid}/environ`, 'latin1').catch(() => ''));
}

async function lookUp(pid: number): Promise<Ancestor | undefined> {
  if (pid < 1 || PLATFORM === 'win32') return undefined;
  const found = await (PLATFORM === 'linux' ? fromProc(pid) : fromPs(pid)).catch(() => undefined);
  return found && { pid, parent: Number(found.parent), isAgent: AGENT_PROGRAM.test(basename(found.name ?? '')) };
}

async function fromProc(pid: number): Promise<Record<string, string> | undefined> {
  return (await readFile(`/proc/${pid}/stat`, 'utf8')).match(/\((?<name>.*)\) \S (?<parent>\d+)/s)?.groups;
}

async function fromPs(pid: number): Promise<Record<string, string> | undefined> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-o', 'ppid=,comm=', '-p', String(pid)]);
  return stdout.match(/(?<parent>\d+) +(?<name>.*)/)?.groups;
}
