import type { Notice, Observation } from '../core/observation.ts';
import { messageOf } from '../core/util/errors.ts';
import { removePromptsOf } from '../state/alerts/prompts.ts';
import { confirmContainers } from '../state/session/containers.ts';
import { noteEnd } from '../state/session/own-files.ts';
import { openSession } from '../state/session/session.ts';
import { noteResult } from './classifier/notes.ts';
import { notePrompt } from './classifier/submitted.ts';
import type { GateContext } from './context.ts';
import type { Origin } from './interface.ts';
import { maskSecrets } from './mask.ts';
import { noteConsent } from './person/channel.ts';
import {
  announceApprovals,
  closePrompts,
  noteMessage,
  noteRun,
  noteSessionEnd,
  type Occasion,
  spellingOf,
} from './person/follow-up.ts';
import defer * as openPrompt from './person/open-prompt.ts';
import { refusalInHost } from './person/verdicts.ts';
import { record } from './record.ts';
import { raiseAlert } from './recovery/alerts/raise.ts';
import defer * as phonePrompt from './recovery/phone/prompt.ts';

const NO_NOTICE: Notice = {};
/** The events whose reply reaches the agent. */
const OCCASIONS: Partial<Record<Observation['kind'], Occasion>> = {
  prompt: 'working',
  result: 'working',
  stop: 'stopping',
};
/** The events after which no prompt of the session is still open. */
const CLOSING: readonly Observation['kind'][] = ['prompt', 'stop', 'end'];

export async function observe(context: GateContext, event: Observation, origin: Origin): Promise<Notice> {
  const noted = await takeNote(context, event, origin);
  const occasion = origin.takesNotice === false ? undefined : OCCASIONS[event.kind];
  const approvals = occasion && announceApprovals(context.home, origin, occasion);
  const { masked, forAgent, forPerson } = event.kind === 'result' ? maskSecrets(context, event, origin) : NO_NOTICE;
  return {
    ...noted,
    masked,
    forAgent: joined(noted.forAgent, forAgent, approvals),
    forPerson: joined(noted.forPerson, forPerson),
  };
}

function joined(...messages: readonly (string | undefined)[]): string | undefined {
  return messages.filter(Boolean).join(' ') || undefined;
}

async function takeNote(context: GateContext, event: Observation, origin: Origin): Promise<Notice> {
  const { home, read } = context;
  const { session } = origin;
  if (CLOSING.includes(event.kind) || (event.kind === 'refusal' && event.by === 'person'))
    removePromptsOf(home, session);
  try {
    switch (event.kind) {
      case 'prompt':
        noteMessage(home, session);
        return await notePrompt(home, event, origin);
      case 'folder':
        if (session !== undefined) openSession(home, session, event.workspace).addFolder(event.path);
        return NO_NOTICE;
      case 'prompt-opened':
        return await phonePrompt.awaitPhone(context, event, origin);
      case 'wait':
        openPrompt.noteOpenPrompt(home, origin);
        return NO_NOTICE;
      case 'stop':
        closePrompts(home, session);
        return NO_NOTICE;
      case 'end':
        noteSessionEnd(home, session);
        return NO_NOTICE;
      case 'refusal': {
        const call = event.call === undefined ? undefined : read(event.call);
        if (event.by === 'person') closePrompts(home, session);
        noteEnd(home, session, 'refusal', call && { ...call, callId: origin.callId });
        return { forPerson: record(home, refusalInHost(event), { ...origin, call }).warning };
      }
      case 'result': {
        noteConsent(home, session, origin.callId);
        const call = { ...read(event.call), session };
        removePromptsOf(home, session, () => spellingOf(call));
        await noteRun(home, call, origin.callId);
        confirmContainers(home, call, event);
        noteEnd(home, session, 'result', { ...call, callId: origin.callId });
        const notice = noteResult(home, call, event.result);
        if (notice.isInjection) raiseAlert(home, ['injection'], { ...origin, call });
        return notice;
      }
    }
  } catch (error) {
    return { forPerson: `Gatehouse cannot take note of this ${event.kind}: ${messageOf(error)}` };
  }
}
