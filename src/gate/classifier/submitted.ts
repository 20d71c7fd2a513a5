import type { Turn } from '../../core/conversation.ts';
import type { Effect } from '../../core/effect.ts';
import type { Notice, Observation } from '../../core/observation.ts';
import { DAY_MS } from '../../core/text/units.ts';
import { keepInstructions } from '../../state/classifier/instructions.ts';
import {
  addLaunch,
  addPrompt,
  lastLaunchTime,
  lastPromptTime,
  promptDigest,
  readPrompts,
} from '../../state/classifier/prompts.ts';
import { isBackendRun } from './backends/backend.ts';
import { AGENTS, isNestedAgent } from './lineage.ts';

/** Tells the person's prompts from other text in a transcript: the host announced them, and no agent wrote them. */

const LAUNCH_MS = DAY_MS;
/** A host may write a prompt to its transcript this long after it has announced it. */
const LAG_MS = 1000;

/** `caller` is the process that runs the hook. */
export async function notePrompt(
  home: string,
  { text, workspace }: Extract<Observation, { kind: 'prompt' }>,
  { session, caller }: { readonly session?: string; readonly caller?: number },
): Promise<Notice> {
  if (isBackendRun(home, workspace)) return {};
  keepInstructions(home, session, workspace);
  const wasLaunched = Date.now() - lastLaunchTime(home, text) < LAUNCH_MS;
  const byAgent = wasLaunched || (caller !== undefined && (await isNestedAgent(caller, session)));
  addPrompt(home, session, text, byAgent);
  return {};
}

/** Remembers the words with which a call starts another agent, which may then be detached from its parent. */
export function noteLaunches(home: string, effects: readonly Effect[]): void {
  const launches = effects.filter(({ kind, invocation }) => kind === 'unknown' && AGENTS.includes(invocation.program));
  const words = new Set(launches.flatMap(({ invocation }) => invocation.args).filter((word) => /\s/.test(word)));
  for (const word of words) addLaunch(home, word);
}

/** Tells whether a text came as a prompt of this session, in a run that no agent started. */
export function wasSubmitted(home: string, session: string | undefined): (text: string) => boolean {
  const records = readPrompts(home, session);
  const digests = new Set(records.filter(({ byAgent }) => !byAgent).map(({ digest }) => digest));
  return (text) => digests.has(promptDigest(text));
}

/** Whether a prompt that was announced a moment ago is not yet among the turns. */
export function isPromptDue(home: string, session: string | undefined, turns: readonly Turn[]): boolean {
  if (Math.abs(Date.now() - lastPromptTime(home, session)) > LAG_MS) return false;
  const latest = readPrompts(home, session).at(-1)?.digest;
  return !turns.some((turn) => turn.kind === 'message' && promptDigest(turn.text) === latest);
}
