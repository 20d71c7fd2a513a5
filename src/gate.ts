import { checkBackground, sessionBackground } from './classifier/background.ts';
import { classify } from './classifier/classify.ts';
import { noteCall, noteResult } from './classifier/notes.ts';
import { pinsInMemory } from './classifier/pins.ts';
import { notePrompt } from './classifier/prompts.ts';
import { judge, judgeArtifacts } from './ladder/judge.ts';
import { recordVerdict } from './ledger/ledger.ts';
import { inspectTarget } from './machine/files.ts';
import type { Environment } from './machine/guarded-paths.ts';
import { currentHome, PLATFORM, toNative, toPortable } from './machine/locations.ts';
import { createMachine, hiding } from './machine/machine.ts';
import { readPolicyFiles } from './machine/policy-files.ts';
import { type Call, type Site, subjectOf } from './model/call.ts';
import type { Transcript } from './model/conversation.ts';
import { messageOf } from './model/errors.ts';
import type { Notice, Observation } from './model/observation.ts';
import type { Presence } from './model/presence.ts';
import { readCall, verdictOnFailure } from './model/read-call.ts';
import { internalError, missingFolder, type Verdict } from './model/verdict.ts';
import { consultPerson, noteConsent } from './person/channel.ts';
import { withGrants } from './person/grant-rules.ts';
import { refusalInHost } from './person/verdicts.ts';
import { mergePolicy } from './policy/merge.ts';
import type { Policy } from './policy/policy.ts';
import { eventsOf } from './recovery/alerts/alert.ts';
import { raiseAlert } from './recovery/alerts/raise.ts';
import { noteCaller } from './recovery/callers.ts';
import { haltedVerdict } from './recovery/halted.ts';
import { ownJobs } from './recovery/own-job.ts';
import { withLossesSaved } from './recovery/undo/stage.ts';
import { recall } from './session/memory.ts';
import { rememberProvenance } from './session/provenance.ts';

export interface GateOptions {
  /** The home that holds the user's policy and the gate's state. By default, that of whoever runs the gate. */
  readonly home?: string;
  /** The variables that say where a host keeps its settings, hold a model's key, and go to its program. By default, none. */
  readonly env?: Environment;
  /** Tells the files that the agent cannot read, and that a verdict must therefore not quote. */
  readonly isHidden?: (path: string) => boolean;
}

/** What a host says of a call, beside the call itself. */
export interface Origin
  extends Pick<Call, 'session' | 'planning' | 'mode' | 'typesUnseen' | 'needsPerson' | 'server'>,
    Presence {
  readonly host: string;
  readonly event?: string;
  readonly subagent?: string;
  /** The id of the process that started the hook. */
  readonly caller?: number;
  /** The host's id for the call, which its result carries too. */
  readonly callId?: string;
  readonly transcript?: Transcript;
}

export interface Outcome {
  readonly verdict: Verdict;
  /** The verdict's id in the ledger, if it was recorded. */
  readonly id?: string;
  /** What went wrong beside the verdict, for the person to see. */
  readonly warning?: string;
}

/** Calls come as outside input, in the form that `check --batch` takes. No method rejects: a failure is a deny. */
export interface Gate {
  /** Judges a call that will not run. Nothing is recorded, and its paths need not exist. */
  check(input: unknown): Promise<Verdict>;
  /** The verdict on a call's known-bad artifacts alone, if it has any or they cannot be looked up. No model is asked. */
  screen(input: unknown, origin: Origin): Promise<Verdict | undefined>;
  /** Judges a call that is about to run, and records the verdict before giving it. */
  decide(input: unknown, origin: Origin): Promise<Outcome>;
  /** Records the refusal of something that is no call, such as a payload that cannot be read. */
  refuse(verdict: Verdict, origin: Origin): Promise<Outcome>;
  /** Takes note of an event that needs no verdict. A failure is a warning. */
  observe(event: Observation, origin: Origin): Promise<Notice>;
}

/** How long `check` goes on using a policy that it has read. `decide` always reads the files. */
const POLICY_REUSE_MS = 1000;
/** A host keeps its shell in a deleted folder until some command runs, so the way out stays open. */
const LEAVES_FOLDER = /^cd +(?:\/[\w./@+-]*|'\/[^']*'|"\/[^"$`\\]*")$/;

export function createGate(options: GateOptions = {}): Gate {
  const home = options.home === undefined ? currentHome() : toPortable(options.home);
  const defaults = { home, platform: PLATFORM };
  const policyAt = (site: Site): Policy =>
    withGrants(mergePolicy(readPolicyFiles({ ...site, home }), site), home, site);
  const recentPolicyAt = reusing(policyAt);
  const { env = {}, isHidden = () => false } = options;
  const checkPins = pinsInMemory();

  async function enforce(call: Call, origin: Origin, started: number): Promise<Outcome> {
    const memory = { ...recall(home, call, call.session), isOwnJob: ownJobs(home, call) };
    const machine = hiding(createMachine(call, memory, env), isHidden);
    const policy = policyAt(call);
    const judgement = judge(call, policy, machine);
    const background = sessionBackground(home, call, origin.transcript);
    const located = locate(call, await classify({ home, env, call, judgement, policy, machine, background, started }));
    const verdict = await consultPerson({
      ...judgement,
      verdict: located,
      home,
      call,
      origin,
      policy,
      machine,
      started,
      alert: (held, events = eventsOf(held)) => raiseAlert(home, events, { ...origin, call, verdict: held }),
    });
    if (verdict.decision === 'deny') return { verdict };
    noteCall(home, call, judgement.effects);
    try {
      rememberProvenance(home, call, judgement.effects);
    } catch (error) {
      return { verdict: internalError(`what it downloads or copies cannot be remembered (${messageOf(error)})`) };
    }
    return withLossesSaved(verdict, judgement.effects, { home, call, machine, limits: policy.undo });
  }

  function record(verdict: Verdict, origin: Origin, call?: Call, durationMs = 0): Outcome {
    const judged = { ...origin, call, verdict, durationMs };
    let id: string | undefined;
    try {
      id = recordVerdict(home, judged);
      return { verdict, id };
    } catch (error) {
      return { verdict, warning: `The ledger cannot be written, so this verdict is not recorded: ${messageOf(error)}` };
    } finally {
      raiseAlert(home, eventsOf(verdict), { ...judged, id });
    }
  }

  return {
    async check(input) {
      try {
        const call = readCall(input, defaults);
        const [policy, started] = [recentPolicyAt(call), Date.now()];
        const machine = hiding(createMachine(call, recall(home, call), env), isHidden);
        const judgement = judge(call, policy, machine);
        const background = checkBackground(input, call, checkPins);
        const verdict = await classify({ home, env, call, judgement, policy, machine, background, started });
        // Without what it cost, a call's verdict is the same text each time.
        const { usage: _, ...lasting } = verdict;
        return lasting;
      } catch (error) {
        return verdictOnFailure(error);
      }
    },

    async screen(input, { server }) {
      try {
        const call = { ...readCall(input, defaults), server };
        return judgeArtifacts(call, policyAt(call), hiding(createMachine(call, recall(home, call), env), isHidden));
      } catch (error) {
        return verdictOnFailure(error);
      }
    },

    async decide(input, origin) {
      const started = Date.now();
      let call: Call | undefined;
      try {
        const { session, planning, mode, typesUnseen, needsPerson, server } = origin;
        call = { ...readCall(input, defaults), session, planning, mode, typesUnseen, needsPerson, server };
        await noteCaller(home, origin);
        const halted = haltedVerdict(home, call);
        const { verdict, warning } = halted ? { verdict: halted } : await enforce(call, origin, started);
        // A halt can come while a call waits for the model or the person.
        return { warning, ...record(haltedVerdict(home, call) ?? verdict, origin, call, Date.now() - started) };
      } catch (error) {
        return record(verdictOnFailure(error), origin, call, Date.now() - started);
      }
    },

    refuse: async (verdict, origin) => record(verdict, origin),

    async observe(event, origin) {
      const { session } = origin;
      try {
        if (event.kind === 'prompt') return await notePrompt(home, event, origin);
        if (event.kind === 'refusal') {
          const call = event.call === undefined ? undefined : readCall(event.call, defaults);
          return { forPerson: record(refusalInHost(event), origin, call).warning };
        }
        noteConsent(home, session, origin.callId);
        const call = { ...readCall(event.call, defaults), session };
        const notice = noteResult(home, call, event.result);
        if (notice.isInjection) raiseAlert(home, ['injection'], { ...origin, call });
        return notice;
      } catch (error) {
        return { forPerson: `Gatehouse cannot take note of this ${event.kind}: ${messageOf(error)}` };
      }
    },
  };
}

/** A verdict that was reached without the call's folder does not stand, unless it is a deny. */
function locate(call: Call, verdict: Verdict): Verdict {
  return verdict.decision !== 'deny' && isStranded(call) ? missingFolder(toNative(call.cwd), verdict) : verdict;
}

function isStranded(call: Call): boolean {
  if (inspectTarget(toNative(call.cwd))?.isDirectory()) return false;
  return !(call.tool === 'Bash' && LEAVES_FOLDER.test(subjectOf(call).trim()));
}

/** Forgets all policies at once when their time is up, which also bounds the memory of a batch with many sites. */
function reusing(load: (site: Site) => Policy): (site: Site) => Policy {
  const known = new Map<string, Policy>();
  let since = 0;
  return (site) => {
    if (Math.abs(Date.now() - since) > POLICY_REUSE_MS) known.clear();
    const key = JSON.stringify([site.cwd, site.workspace, site.home, site.platform]);
    const policy = known.get(key) ?? load(site);
    if (known.size === 0) since = Date.now();
    known.set(key, policy);
    return policy;
  };
}
