import { inspect, writeAtomically } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import * as is from '../../platform/shape.ts';
import { classifierPath, sessionFile } from './folder.ts';

/** The prompts that a host announced. Only their digests are kept: the text is in the host's transcript. */

const PROMPT = logRecord('prompt', {
  digest: is.string,
  /** Set if an agent started the run, and so wrote the prompt. */
  byAgent: is.boolean,
});
const PROMPT_LOG = jsonLog([PROMPT], { ifDamaged: 'throw' });
const FILE = 'prompts.jsonl';

export function promptDigest(text: string): string {
  return nameFor(text.trim().replace(/\s+/g, ' '));
}

export function addPrompt(home: string, session: string | undefined, text: string, byAgent: boolean): void {
  PROMPT_LOG.append(sessionFile(home, session, FILE), { v: 1, type: 'prompt', digest: promptDigest(text), byAgent });
}

/** Oldest first. */
export function readPrompts(home: string, session: string | undefined): is.TypeOf<typeof PROMPT>[] {
  return PROMPT_LOG.read(sessionFile(home, session, FILE));
}

/** In milliseconds since 1970; 0 if there is none. */
export function lastPromptTime(home: string, session: string | undefined): number {
  return inspect(sessionFile(home, session, FILE))?.mtimeMs ?? 0;
}

/** Notes that an agent has passed this text to another agent. */
export function addLaunch(home: string, text: string): void {
  writeAtomically(classifierPath(home, 'launches', promptDigest(text)), '');
}

/** When an agent last did so, in milliseconds since 1970; 0 if never. */
export function lastLaunchTime(home: string, text: string): number {
  return inspect(classifierPath(home, 'launches', promptDigest(text)))?.mtimeMs ?? 0;
}
