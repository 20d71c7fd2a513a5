import { type Call, subjectOf } from '../core/call.ts';
import { respectLocks } from '../core/ladder/lock.ts';
import { verdictOnFailure } from '../core/read-call.ts';
import { messageOf } from '../core/util/errors.ts';
import { internalError, type Verdict } from '../core/verdict.ts';
import { inspectTarget } from '../platform/files.ts';
import { toNative } from '../platform/locations.ts';
import { noteHookParent } from '../state/recovery/hook-parents.ts';
import { noteContainers } from '../state/session/containers.ts';
import { noteFiles } from '../state/session/own-files.ts';
import { rememberProvenance } from '../state/session/provenance.ts';
import { sessionBackground } from './classifier/background.ts';
import { classify } from './classifier/classify.ts';
import { noteCall } from './classifier/notes.ts';
import defer * as confined from './confined.ts';
import type { GateContext } from './context.ts';
import type { Origin, Outcome } from './interface.ts';
import { consultPerson } from './person/channel.ts';
import { announceApprovals, withdrawRequestsFor } from './person/follow-up.ts';
import { record } from './record.ts';
import { haltedVerdict } from './recovery/halted-verdict.ts';
import { withLossesSaved } from './recovery/undo/stage.ts';
import { type CallUnderReview, judgeInHost } from './review.ts';

/** `cd` with an absolute path. A host keeps its shell in a deleted folder until some command runs, so this one may. */
const LEAVES_FOLDER = /^cd +(?:\/[\w./@+-]*|'\/[^']*'|"\/[^"$`\\]*")$/;

/** Takes a call that is about to run from a host's input to a recorded verdict. Any failure on the way is a deny. */
export async function decide(context: GateContext, input: unknown, origin: Origin): Promise<Outcome> {
  const { home, confinement } = context;
  const started = Date.now();
  let call: Call | undefined;
  try {
    const { session, planning, mode, typesUnseen, needsPerson, server } = origin;
    call = { ...context.read(input), session, planning, mode, typesUnseen, needsPerson, server };
    await noteHookParent(home, origin);
    const halted = haltedVerdict(home, call);
    if (halted) return record(home, halted, { ...origin, call }, started);

    const judged = await judgeInHost(context, call, origin, started);
    const inside = confinement && (await confined.allowIfConfined(judged, confinement));
    const classified = inside?.verdict ?? (await classify(judged, sessionBackground(home, call, origin.transcript)));
    const { verdict, warning = inside?.warning } = await finish(judged, classified, origin);
    // A halt can come while a call waits for the model or the person.
    const final = haltedVerdict(home, call) ?? verdict;
    const forAgent = origin.takesNotice ? announceApprovals(home, origin, 'working') : undefined;
    return { warning, forAgent, ...record(home, final, { ...origin, call, analysed: judged.effects }, started) };
  } catch (error) {
    return record(home, verdictOnFailure(error), { ...origin, call }, started);
  }
}

/** After the ladder and the model comes the person. If the call may then run, what it would destroy is saved first. */
async function finish(
  judged: CallUnderReview,
  classified: Verdict,
  origin: Origin,
): Promise<{ verdict: Verdict; warning?: string }> {
  const { home, call, policy, machine, effects } = judged;
  const answered = await consultPerson(judged, origin, askIfFolderIsMissing(call, classified));
  if (answered.decision === 'deny') return { verdict: answered };

  const saved = await withLossesSaved(answered, { home, call, machine, effects, limits: policy.undo });
  // If the copy could not be made, the verdict has become an ask that the person has not seen yet.
  const verdict =
    saved.verdict.cause.kind === 'unsaved' ? await consultPerson(judged, origin, saved.verdict) : saved.verdict;
  if (verdict.decision === 'deny') return { verdict };

  if (verdict.decision !== 'ask') withdrawRequestsFor(home, call);
  // Later calls are judged by what this one starts, downloads and creates.
  noteCall(home, call, effects);
  noteContainers(home, call, effects);
  try {
    rememberProvenance(home, call, effects);
  } catch (error) {
    return { verdict: internalError(`what it downloads or copies cannot be remembered (${messageOf(error)})`) };
  }
  const final = await respectLocks(verdict, policy, origin.findLock);
  noteFiles(home, { ...call, callId: origin.callId }, effects, awaitsPrompt(final, origin));
  return { verdict: final, warning: saved.warning };
}

/** If the working folder is gone, nobody can tell where the call would act, so only a deny stands. */
function askIfFolderIsMissing(call: Call, verdict: Verdict): Verdict {
  const folder = toNative(call.cwd);
  if (verdict.decision === 'deny' || inspectTarget(folder)?.isDirectory()) return verdict;
  if (call.tool === 'Bash' && LEAVES_FOLDER.test(subjectOf(call).trim())) return verdict;
  const cause = { kind: 'missing-folder', folder } as const;
  return {
    decision: 'ask',
    layer: 'person',
    rule: 'gate.missing-folder',
    retry: 'later',
    cause,
    effects: verdict.effects,
  };
}

/** Claude Code may put a `pass` to the person too. It reports every result, but not that they said no. */
function awaitsPrompt({ decision }: Verdict, { host, callId, mode }: Origin): boolean {
  const mayPrompt = host === 'claude' && callId !== undefined && mode !== 'bypass';
  return decision === 'ask' || (decision === 'pass' && mayPrompt);
}
