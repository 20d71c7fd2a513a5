import type { Turn } from '../../core/conversation.ts';
import type { Effect } from '../../core/effect.ts';
import type { Notice, Observation } from '../../core/observation.ts';
import { DAY_MS } from '../../core/text/units.ts';
import { inspect, writeAtomically } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { appendRecord } from '../../platform/json-lines.ts';
import { isBackendRun } from './backends/backend.ts';
import { AGENTS, isNestedAgent } from './lineage.ts';
import { keepInstructions } from './project.ts';
import { classifierPath, readIntact, sessionFile } from './store.ts';

/** The prompts that a host announced. Only their digests are kept: the text is in the host's transcript. */

interface Submitted {
  readonly v: 1;
  readonly type: 'prompt';
  readonly digest: string;
  /** Set if an agent started the run, and so wrote the prompt. */
  readonly byAgent: boolean;
}

const FILE = 'prompts.jsonl';
const LAUNCH_MS = DAY_MS;
/** A host may write a prompt to its transcript this long after it has announced it. */
const LAG_MS = 1000;

function digestOf(text: string): string {
  return nameFor(text.trim().replace(/\s+/g, ' '));
}

/** `caller` is the process that runs the hook. */
export async function notePrompt(
  home: string,
  { text, workspace }: Extract<Observation, { kind: 'prompt' }>,
  { session, caller }: { readonly session?: string; readonly caller?: number },
): Promise<Notice> {
  if (isBackendRun(home, workspace)) return {};
  keepInstructions(home, session, workspace);
  const digest = digestOf(text);
  const wasLaunched = Date.now() - (inspect(classifierPath(home, 'launches', digest))?.mtimeMs ?? 0) < LAUNCH_MS;
  const byAgent = wasLaunched || (caller !== undefined && (await isNestedAgent(caller, session)));
  const record: Submitted = { v: 1, type: 'prompt', digest, byAgent };
  appendRecord(sessionFile(home, session, FILE), record);
  return {};
}

/** Remembers the words with which a call starts another agent, which may then be detached from its parent. */
export function noteLaunches(home: string, effects: readonly Effect[]): void {
  const launches = effects.filter(({ kind, invocation }) => kind === 'unknown' && AGENTS.includes(invocation.program));
  const words = new Set(launches.flatMap(({ invocation }) => invocation.args).filter((word) => /\s/.test(word)));
  for (const word of words) writeAtomically(classifierPath(home, 'launches', digestOf(word)), '');
}

/** Tells whether a text came as a prompt of this session, in a run that no agent started. */
export function wasSubmitted(home: string, session: string | undefined): (text: string) => boolean {
  const records = readIntact<Submitted>(sessionFile(home, session, FILE), 'prompt');
  const digests = new Set(records.filter(({ byAgent }) => !byAgent).map(({ digest }) => digest));
  return (text) => digests.has(digestOf(text));
}

/** Whether a prompt that was announced a moment ago is not yet among the turns. */
export function isPromptDue(home: string, session: string | undefined, turns: readonly Turn[]): boolean {
  const file = sessionFile(home, session, FILE);
  if (Math.abs(Date.now() - (inspect(file)?.mtimeMs ?? 0)) > LAG_MS) return false;
  const latest = readIntact<Submitted>(file, 'prompt').at(-1)?.digest;
  return !turns.some((turn) => turn.kind === 'message' && digestOf(turn.text) === latest);
}
