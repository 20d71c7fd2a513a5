import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '../../core/text/units.ts';
import { attempt, namesIn } from '../../platform/files.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { REQUEST } from '../approvals/requests.ts';

/** A prompt that is open in the host, while a hook waits to give it the phone's answer. */
const OPEN_PROMPT = is.object({
  v: is.oneOf(1),
  /** The hook's process. */
  pid: is.number,
  /** Set once the host has said that nobody is answering. Only then does it go to the phone. */
  isUnattended: is.boolean,
  /** Its key is random, so an answer is for this prompt alone. */
  request: REQUEST,
});
export type OpenPrompt = is.TypeOf<typeof OPEN_PROMPT>;

const PROMPT_FILE = jsonFile(OPEN_PROMPT, { maxBytes: 16 * MIB, ifDamaged: 'ignore' });

const folderIn = (home: string): string => join(locationsOf(home).alerts, 'phone', 'prompts');
const fileOf = (home: string, key: string): string => join(folderIn(home), `${key}.json`);

/** Those whose hook has died are removed. */
export function listPrompts(home: string): OpenPrompt[] {
  return namesIn(folderIn(home)).flatMap((name) => {
    const prompt = name.endsWith('.json') ? PROMPT_FILE.read(join(folderIn(home), name)) : undefined;
    if (!prompt || attempt(() => process.kill(prompt.pid, 0))) return prompt ?? [];
    removePrompt(home, prompt);
    return [];
  });
}

export function savePrompt(home: string, prompt: OpenPrompt): void {
  PROMPT_FILE.write(fileOf(home, prompt.request.key), prompt);
}

/** Its hook then stops waiting. */
export function removePrompt(home: string, { request }: OpenPrompt): void {
  rmSync(fileOf(home, request.key), { force: true });
}

/** Removes a session's prompts; with `spelling`, only those for that call. It never throws. */
export function removePromptsOf(home: string, session: string | undefined, spelling?: () => string): void {
  for (const prompt of attempt(() => listPrompts(home)) ?? []) {
    const { request } = prompt;
    if (request.session === session && (!spelling || request.spelling === spelling()))
      attempt(() => removePrompt(home, prompt));
  }
}

/** Marks a session's prompts as unattended, and gives whether it has any. */
export function markUnattended(home: string, session: string | undefined): boolean {
  const prompts = listPrompts(home).filter(({ request }) => request.session === session);
  for (const prompt of prompts) savePrompt(home, { ...prompt, isUnattended: true });
  return prompts.length > 0;
}
