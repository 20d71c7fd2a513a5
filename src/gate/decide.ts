import type { Call } from '../core/call.ts';
import { respectLocks } from '../core/ladder/lock.ts';
import { verdictOnFailure } from '../core/read-call.ts';
import { messageOf } from '../core/util/errors.ts';
import { internalError, type Verdict } from '../core/verdict.ts';
import type { Judged } from '../state/ledger/record.ts';
import { noteHookParent } from '../state/recovery/hook-parents.ts';
import { noteContainers } from '../state/session/containers.ts';
import { noteFiles } from '../state/session/own-files.ts';
import { rememberProvenance } from '../state/session/provenance.ts';
import { judgeInHost } from './added-folders.ts';
import { sessionBackground } from './classifier/background.ts';
import { classify } from './classifier/classify.ts';
import { noteCall } from './classifier/notes.ts';
import type { Origin, Outcome } from './interface.ts';
import { locate } from './missing-folder.ts';
import { consultPerson } from './person/channel.ts';
import { record } from './record.ts';
import { eventsOf } from './recovery/alerts/alert.ts';
import { raiseAlert } from './recovery/alerts/raise.ts';
import { haltedVerdict } from './recovery/halted-verdict.ts';
import { withLossesSaved } from './recovery/undo/stage.ts';
import type { Setting } from './setting.ts';

type Enforced = Outcome & Pick<Judged, 'analysed'>;

export async function decide(setting: Setting, input: unknown, origin: Origin): Promise<Outcome> {
  const { home } = setting;
  const started = Date.now();
  let call: Call | undefined;
  try {
    const { session, planning, mode, typesUnseen, needsPerson, server } = origin;
    call = { ...setting.read(input), session, planning, mode, typesUnseen, needsPerson, server };
    await noteHookParent(home, origin);
    const halted = haltedVerdict(home, call);
    const { verdict, warning, analysed }: Enforced = halted
      ? { verdict: halted }
      : await enforce(setting, call, origin, started);
    // A halt can come while a call waits for the model or the person.
    return {
      warning,
      ...record(home, haltedVerdict(home, call) ?? verdict, { ...origin, analysed }, call, Date.now() - started),
    };
  } catch (error) {
    return record(home, verdictOnFailure(error), origin, call, Date.now() - started);
  }
}

/** The rules, then the model, then the person; and for a call that may go ahead, what must be kept before it does. */
async function enforce(setting: Setting, call: Call, origin: Origin, started: number): Promise<Enforced> {
  const { home, env } = setting;
  const policy = setting.policyAt(call);
  const { judgement, machine } = await judgeInHost(setting, call, policy, origin);
  const analysed = judgement.effects;
  const background = sessionBackground(home, call, origin.transcript);
  const located = locate(call, await classify({ home, env, call, judgement, policy, machine, background, started }));
  const consult = (verdict: Verdict): Promise<Verdict> =>
    consultPerson({
      ...judgement,
      verdict,
      home,
      call,
      origin,
      policy,
      machine,
      started,
      alert: (held, events = eventsOf(held)) => raiseAlert(home, events, { ...origin, call, analysed, verdict: held }),
    });
  const heard = await consult(located);
  if (heard.decision === 'deny') return { verdict: heard, analysed };
  const saved = await withLossesSaved(heard, { home, call, machine, effects: analysed, limits: policy.undo });
  // A call that cannot be saved has become an ask, of which the person has yet to hear.
  const verdict = saved.verdict.decision === heard.decision ? saved.verdict : await consult(saved.verdict);
  if (verdict.decision === 'deny') return { verdict, analysed };
  noteCall(home, call, analysed);
  noteContainers(home, call, analysed);
  try {
    rememberProvenance(home, call, analysed);
  } catch (error) {
    return { verdict: internalError(`what it downloads or copies cannot be remembered (${messageOf(error)})`) };
  }
  const final = await respectLocks(verdict, policy, origin.findLock);
  noteFiles(home, { ...call, callId: origin.callId }, analysed, awaitsPrompt(final, origin));
  return { ...saved, analysed, verdict: final };
}

/** Claude Code may put a `pass` to the person too. It reports every result, but not that they said no. */
function awaitsPrompt({ decision }: Verdict, { host, callId, mode }: Origin): boolean {
  const mayPrompt = host === 'claude' && callId !== undefined && mode !== 'bypass';
  return decision === 'ask' || (decision === 'pass' && mayPrompt);
}
