import type { Notice, Observation } from '../core/observation.ts';
import { messageOf } from '../core/util/errors.ts';
import { confirmContainers } from '../state/session/containers.ts';
import { noteEnd } from '../state/session/own-files.ts';
import { openSession } from '../state/session/session.ts';
import { noteResult } from './classifier/notes.ts';
import { notePrompt } from './classifier/submitted.ts';
import type { GateContext } from './context.ts';
import type { Origin } from './interface.ts';
import { maskSecrets } from './mask.ts';
import { noteConsent } from './person/channel.ts';
import { refusalInHost } from './person/verdicts.ts';
import { record } from './record.ts';
import { raiseAlert } from './recovery/alerts/raise.ts';
import { raiseWaitingAlert } from './recovery/alerts/waiting.ts';

export async function observe(context: GateContext, event: Observation, origin: Origin): Promise<Notice> {
  const noted = await takeNote(context, event, origin);
  if (event.kind !== 'result') return noted;
  const { masked, forAgent, forPerson } = maskSecrets(context, event, origin);
  return {
    ...noted,
    masked,
    forAgent: joined(noted.forAgent, forAgent),
    forPerson: joined(noted.forPerson, forPerson),
  };
}

function joined(...messages: readonly (string | undefined)[]): string | undefined {
  return messages.filter(Boolean).join(' ') || undefined;
}

async function takeNote({ home, read }: GateContext, event: Observation, origin: Origin): Promise<Notice> {
  const { session } = origin;
  try {
    if (event.kind === 'prompt') return await notePrompt(home, event, origin);
    if (event.kind === 'folder') {
      if (session !== undefined) openSession(home, session, event.workspace).addFolder(event.path);
      return {};
    }
    if (event.kind === 'wait') {
      raiseWaitingAlert(home, origin);
      return {};
    }
    if (event.kind === 'refusal') {
      const call = event.call === undefined ? undefined : read(event.call);
      noteEnd(home, session, 'refusal', call && { ...call, callId: origin.callId });
      return { forPerson: record(home, refusalInHost(event), { ...origin, call }).warning };
    }
    noteConsent(home, session, origin.callId);
    const call = { ...read(event.call), session };
    confirmContainers(home, call, event);
    noteEnd(home, session, 'result', { ...call, callId: origin.callId });
    const notice = noteResult(home, call, event.result);
    if (notice.isInjection) raiseAlert(home, ['injection'], { ...origin, call });
    return notice;
  } catch (error) {
    return { forPerson: `Gatehouse cannot take note of this ${event.kind}: ${messageOf(error)}` };
  }
}
