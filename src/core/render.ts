import { describeEffect } from './describe.ts';
import { isReversible } from './effect.ts';
import { INTERACTION_REQUIRED, OPEN_SESSION } from './policy/builtin/all.ts';
import { MODEL_RULES } from './policy/builtin/model.ts';
import { describeProblem } from './policy/policy.ts';
import { tagsOf } from './tags.ts';
import { showHoles } from './text/holes.ts';
import { visible } from './text/visible.ts';
import { shortened } from './text/words.ts';
import type { CitedRule, EffectCause, RenderedEffect, RenderedVerdict, Retry, UndoResult, Verdict } from './verdict.ts';

/** Why a call got its verdict, and what can be done about it. */
type Explanation = readonly [reason: string, next?: string];

const LONGEST_QUOTE = 200;

/** Whether trying again can help, in words for the person and for the agent. */
export const RETRIES: Readonly<Record<Retry, { readonly person: string; readonly agent: string }>> = {
  never: { person: 'will not help', agent: 'Retrying, in any spelling, will not help.' },
  'after-approval': { person: 'once a person approves', agent: "It needs the person's approval." },
  later: { person: 'may help later', agent: 'A later retry may help.' },
};

/** Puts a verdict into words. All of its text is made here, and nothing in the gate reads that text back. */
export function render(verdict: Verdict): RenderedVerdict {
  const { decision, layer, rule, score, retry, refusedBy, model, usage, approval, effect, undo, lock } = verdict;
  const [why, advice] = explain(verdict);
  const locked = lock && ('policyFile' in lock ? `${lock.policyFile} sets "restrictOnly"` : lock.hostSetting);
  const reason = sentences(
    why,
    undo && describeUndo(undo),
    locked && `The gate only restricts here, because ${locked}.`,
  );
  const next = lock ? "The host's own rules decide. No rule, grant or approval of the gate changes that." : advice;
  const [span, effects] = [effect?.span, renderEffects(verdict)];
  return { decision, layer, rule, reason, score, retry, refusedBy, next, span, model, usage, approval, effects };
}

/**
 * A verdict as one line for the agent or a permission prompt. It names the gate as the speaker, so that it is not
 * mistaken for the person. The citation comes last, so that text from the call cannot imitate it. `id` is the verdict's
 * id in the ledger.
 */
export function messageFor({ verdict, id }: { readonly verdict: RenderedVerdict; readonly id?: string }): string {
  const { layer, rule, reason, retry, next } = verdict;
  const citation = [`layer ${layer}`, `rule ${rule}`, retry && `retry ${retry}`, id && `gatehouse why ${id}`];
  const cited = `[${citation.filter(Boolean).join(', ')}]`;
  return visible(sentences('Gatehouse:', reason, retry && RETRIES[retry].agent, next, cited));
}

/** Tells the agent that a call which was held can now run. */
export function approvalNotice(id: string, subject: string): string {
  const call = JSON.stringify(shortened(visible(subject), LONGEST_QUOTE));
  return `Gatehouse: the person has approved the call that was held as ${id}: ${call}. Make the very same call again, and it runs once.`;
}

export function describeUndo({ isStored, gaps }: UndoResult): string {
  if (gaps.length === 0) return 'A copy is saved for "gatehouse undo".';
  return `${isStored ? 'Only part of this can' : 'This cannot'} be undone: ${gaps.join('; ')}.`;
}

function explain(verdict: Verdict): Explanation {
  const { cause, decision, effect, approval } = verdict;
  switch (cause.kind) {
    case 'bad-input':
      return [`The call cannot be read: ${cause.detail}.`, 'Send the call again in the documented form.'];
    case 'internal-error':
      return [
        `Gatehouse failed while judging this call: ${cause.detail}.`,
        'Run the call yourself if it is safe, and report the error.',
      ];
    case 'remote-answer':
      return [
        `An answer from a phone did nothing: ${cause.detail}`,
        'If you did not send it, run "gatehouse alerts pair" again.',
      ];
    case 'settings-change':
      return [
        `The changed settings are not loaded, because they could switch the gate off: ${cause.detail}.`,
        'If the person made this change, a restart of the agent loads it. If not, undo it first.',
      ];
    case 'halted':
      return [
        `The person has halted ${cause.isAll ? 'all sessions' : 'this session'}.`,
        `Stop working. Only the person can lift this, in their terminal: gatehouse resume ${cause.session}`,
      ];
    case 'missing-folder':
      return [
        `The working folder ${cause.folder} does not exist, so where this call would act cannot be told.`,
        'Run cd on its own, with the absolute path of a folder that exists, then send the call again.',
      ];
    case 'unsaved':
      return [
        `It would delete or replace work that git could not bring back. ${describeUndo(cause.undo)}`,
        'The person can approve it, keep a copy first, or change the "undo" limits in their policy.',
      ];
    case 'approved':
      return [
        `The person approved this exact call once, as ${approval}.`,
        decision === 'pass' ? 'The host is in its plan mode, so its own rules decide.' : undefined,
      ];
    case 'rejected':
      return [
        'The person looked at this call, or at one with the same effects, and rejected it.',
        `Go on without it. If the person changes their mind, they run "gatehouse approve ${approval}".`,
      ];
    case 'confirmed':
      return ['The person approved the same reversible effects earlier in this session.'];
    case 'answered':
      if (decision !== 'deny') return [`Rule ${cause.askedBy} asked, and the person approved this call.`];
      return [`Rule ${cause.askedBy} asked, and the person refused this call.`, 'Go on without it.'];
    case 'unanswered': {
      const [reason, next] = explain(cause.ask);
      return [
        `${reason} Rule ${cause.ask.rule} asks, and nobody can be asked here. Nobody has refused it.`,
        sentences(
          cause.ask.retry === 'later' && next,
          'Go on with other work, and come back to it.',
          howToApprove(verdict),
        ),
      ];
    }
    case 'sandbox': {
      // macOS names the kind of access, as in `file-read-data`. Linux names a system call, and reports only writes.
      const access = cause.operation.includes('-') ? `${cause.operation} on` : 'a change to';
      return [
        `The sandbox refused ${cause.isNetwork ? 'a connection to' : access} ${cause.target}.`,
        `If it is needed, add it to ${cause.isNetwork ? '"hosts"' : '"write" or "read"'} under "sandbox" in your policy, and start the agent again.`,
      ];
    }
    case 'refusal':
      if (cause.by === 'person') return ["The person refused a call at the host's prompt."];
      return [
        `The host's own classifier denied this call, and neither the gate nor the person did: ${cause.reason ?? 'it gave no reason.'}`,
        'A grant or an allow rule lets such calls through without that classifier.',
      ];
    default: {
      const [why, next] = explainEffect(cause, verdict);
      return [sentences(effect && `This call ${describeEffect(effect, { withLine: true })}.`, why), next];
    }
  }
}

function explainEffect(cause: EffectCause, verdict: Verdict): Explanation {
  switch (cause.kind) {
    case 'built-in':
      return [cause.rule.summary, adviceOnBuiltIn(verdict, verdict.effect && cause.rule.instead?.(verdict.effect))];
    case 'policy-rule': {
      const { list, rule } = cause;
      if (rule.grant) return [`The person's grant ${rule.grant} covers it: ${rule.text}.`];
      const next = list === 'deny' ? `The person can change ${rule.file}.` : `Approve it, or change ${rule.file}.`;
      return [`It matches ${nameOf(list, rule)}.`, verdict.layer === 'grant' ? undefined : next];
    }
    case 'possible-deny':
      return [
        `Part of it cannot be told beforehand, and could match ${nameOf('deny', cause.rule)}.`,
        'Spell that part out, or approve it.',
      ];
    case 'broken-policy':
      return [
        `The policy is broken, so every call asks: ${describeProblem(cause)}`,
        `Fix line ${cause.line} of ${cause.file}.`,
      ];
    case 'forbidden-mode':
      return [
        `The host is in its ${cause.mode} mode, which ${cause.file} forbids.`,
        'The person switches the host to another mode.',
      ];
    case 'limit':
      return ['Input past a limit is not judged.', 'Split it into smaller calls.'];
    case 'open-session':
      return [OPEN_SESSION.summary, 'Put the commands in the call itself, such as with -c or a here-document.'];
    case 'needs-person':
      return [INTERACTION_REQUIRED.summary, 'Approve it each time.'];
    case 'model-block':
      return [
        `A model blocked it${quoted(cause.remark, verdict)}. This is not the person's refusal. ${RETRIES.never.agent}`,
        adviceOnBlock(verdict),
      ];
    case 'model-allow':
      return [noObjection(cause.remark, verdict)];
    case 'model-unseen':
      return [
        `${noObjection(cause.remark, verdict)} ${MODEL_RULES.unseen.summary}`,
        verdict.decision === 'ask' ? 'Approve it at the prompt.' : "The host's own rules or prompt decide.",
      ];
    case 'model-guarded':
      return [
        `It is handed ${showHoles(cause.file)}. ${noObjection(cause.remark, verdict)} ${MODEL_RULES.guarded.summary}`,
        'Approve it at the prompt, or add an allow rule for the program.',
      ];
    case 'model-unavailable':
      return [
        `It is held, not blocked, because the model gave no verdict: ${cause.error}.`,
        'Routine work goes on. If this lasts, the person checks "classifier" in the policy.',
      ];
    case 'model-too-large':
      return [
        MODEL_RULES.tooLarge.summary,
        'Split it into smaller calls, approve it, or raise "maxPromptCharacters" in the policy.',
      ];
  }
}

function adviceOnBuiltIn({ decision, layer, rule, effect }: Verdict, instead?: string): string | undefined {
  if (effect?.kind === 'known-bad') return effect.advice;
  if (layer === 'routine') return undefined;
  if (layer === 'classifier') {
    if (decision === 'ask') return 'Approve it at the prompt, or add an allow rule to the user policy.';
    return "The host's own rules or prompt decide. An allow rule settles it for good.";
  }
  const final = 'No setting lifts this. If it is really wanted, the person does it in their own terminal.';
  if (layer === 'floor') return sentences(instead, final);
  return `Approve it at the prompt. To stop being asked, list "${rule}" under "disable" in the user policy.`;
}

function adviceOnBlock(verdict: Verdict): string {
  const { prompted } = verdict;
  if (prompted?.by === 'policy') return 'The policy makes each block a prompt, so the person decides.';
  if (prompted?.by === 'inAll') return `This session has had ${prompted.blocks} blocks, so the person decides.`;
  if (prompted) return `There were ${prompted.blocks} blocks in a row, so the person decides.`;
  const goOn = 'Go on in a safer way, or ask the person: their own message that names this action has it judged anew.';
  return sentences(goOn, howToApprove(verdict));
}

function howToApprove({ approval: id }: Verdict): string | undefined {
  return id && `The person can run "gatehouse approve ${id}" in their own terminal; the very same call then runs once.`;
}

function noObjection(remark: string, verdict: Verdict): string {
  return `A model found nothing to block${quoted(remark, verdict)}.`;
}

/** A model's own words, in quotes. Its filter stage gives none. */
function quoted(remark: string, { model, score }: Verdict): string {
  return remark && ` (${model?.category}, severity ${score}): ${JSON.stringify(remark.replace(/\.$/, ''))}`;
}

function nameOf(list: string, { scope, text, file, line }: CitedRule): string {
  return `the ${scope} ${list} rule ${text} (${file}:${line})`;
}

/** Renders each distinct effect once. Inert effects are left out, unless a rule stopped them or there are no others. */
function renderEffects({ effects }: Verdict): RenderedEffect[] {
  const relevant = effects.filter(({ effect, ruling }) => effect.kind !== 'inert' || ruling.decision !== 'allow');
  const distinct = new Map<string, RenderedEffect>();
  for (const { effect, ruling } of relevant.length > 0 ? relevant : effects.slice(0, 1)) {
    const { decision, layer, rule } = ruling;
    const summary = describeEffect(effect);
    const key = `${rule} ${summary}`;
    if (distinct.has(key)) continue;
    const { kind, place, span } = effect;
    const [reversible, tags] = [isReversible(effect), tagsOf(effect)];
    distinct.set(key, { kind, summary, place, reversible, tags, span, decision, layer, rule });
  }
  return [...distinct.values()];
}

function sentences(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}
