import type { Call } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { mergePolicy } from '../../core/policy/merge.ts';
import type { PolicyFile, PolicySource } from '../../core/policy/policy.ts';
import { describeProblem, type Policy } from '../../core/policy/policy.ts';
import { render } from '../../core/render.ts';
import { shortened } from '../../core/text/words.ts';
import type { Verdict } from '../../core/verdict.ts';
import { isStopped } from '../../core/verdict.ts';
import { judge } from '../../gate/judge.ts';
import { withGrants } from '../../gate/person/grant-rules.ts';
import { inspectTarget } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { withHostShell } from '../../platform/host-shell.ts';
import { toNative } from '../../platform/locations.ts';
import { createMachine } from '../../platform/machine.ts';
import { toRecord } from '../../state/ledger/record.ts';
import { readPolicyFile, readPolicyFiles } from '../../state/policy/files.ts';
import { loadMemory } from '../../state/session/memory.ts';
import { keepLatest } from './latest.ts';

export type RuleDecision = Pick<Verdict, 'decision' | 'rule'>;

/** A call as it may be shown: without secrets, and short. */
export interface CallSummary {
  readonly tool: string;
  readonly subject: string;
  /** The part of the subject that decided the call. */
  readonly part: string;
  readonly reason: string;
}

export interface Rejudged {
  /** Under the draft policy, if there is one. */
  readonly outcome: RuleDecision;
  /** Under the policy in force, if the draft decides otherwise. */
  readonly was?: RuleDecision;
  /** Set if the call is stopped or flipped. */
  readonly shown?: CallSummary;
  readonly isFolderGone: boolean;
}

const REMEMBERED = { calls: 5000, sites: 20 };
const SHOWN_LENGTH = 500;

/** A policy to try in place of that of its scope. It throws if the file is missing or broken. */
export function readDraft(origin: PolicySource): PolicyFile {
  const draft = readPolicyFile(origin);
  if (!draft) throw new Error(`There is no policy file ${origin.file}.`);
  const [problem] = draft.problems;
  if (problem) throw new Error(describeProblem(problem));
  return draft;
}

/** Judges by the ladder alone, with no session, so that nothing is written and no model is asked. */
export function createRejudge(home: string, env: Environment, draft?: PolicyFile): (call: Call) => Rejudged {
  const calls = keepLatest<Rejudged>(REMEMBERED.calls);
  const sites = keepLatest<{ readonly inForce: Policy; readonly drafted?: Policy }>(REMEMBERED.sites);

  function rejudge(call: Call): Rejudged {
    const { inForce, drafted } = sites(JSON.stringify([call.workspace, call.home, call.platform]), () => {
      const files = readPolicyFiles({ ...call, home });
      const policyWith = (changed: object): Policy =>
        withGrants(mergePolicy({ ...files, ...changed }, call), home, call);
      return { inForce: policyWith({}), drafted: draft && policyWith({ [draft.scope]: draft }) };
    });
    const machine = withHostShell(createMachine(call, loadMemory(home, call), env), call, env);
    const before = judge(call, inForce, machine).verdict;
    const verdict = drafted ? judge(call, drafted, machine).verdict : before;
    const isFlipped = verdict.decision !== before.decision;
    return {
      outcome: outcomeOf(verdict),
      was: isFlipped ? outcomeOf(before) : undefined,
      shown: isFlipped || isStopped(verdict) ? show(call, verdict) : undefined,
      isFolderGone: !inspectTarget(toNative(call.cwd))?.isDirectory(),
    };
  }

  return (call) => calls(nameFor(JSON.stringify(call)), () => rejudge(call));
}

function outcomeOf({ decision, rule }: Verdict): RuleDecision {
  return { decision, rule };
}

function show(call: Call, verdict: Verdict): CallSummary {
  const { call: stored, subject, span, reason } = toRecord({ host: '', call, verdict: render(verdict), durationMs: 0 });
  const part = subject.slice(span?.start, span?.end) || subject;
  // A slice keeps all of its string in memory, and a clone does not.
  return structuredClone({
    tool: stored?.tool ?? '',
    subject: shortened(subject, SHOWN_LENGTH),
    part: shortened(part, SHOWN_LENGTH),
    reason,
  });
}
