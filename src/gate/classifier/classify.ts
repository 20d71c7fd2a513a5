import { analyse } from '../../analysis/analyse.ts';
import { subjectOf } from '../../core/call.ts';
import type { Turn } from '../../core/conversation.ts';
import { isReadOnly } from '../../core/effect.ts';
import { callIdentity, effectIdentity, filesUsedBy } from '../../core/ladder/identity.ts';
import { THRESHOLD } from '../../core/ladder/steps.ts';
import type { ModelSettings } from '../../core/policy/classifier.ts';
import { messageOf } from '../../core/util/errors.ts';
import type { Ruling, Verdict } from '../../core/verdict.ts';
import { nameFor } from '../../platform/hash.ts';
import type { Pin } from '../../state/classifier/pins.ts';
import { createRedactor } from '../../state/redaction/redact.ts';
import type { CallUnderReview } from '../review.ts';
import { isBackendRun } from './backends/backend.ts';
import type { Background } from './background.ts';
import defer * as instructions from './instructions.ts';
import type { Tokens } from './opinion.ts';
import defer * as opinions from './opinion.ts';
import defer * as prompts from './prompt.ts';
import defer * as rulings from './ruling.ts';
import defer * as scriptReader from './scripts.ts';

const DEFAULTS = { timeoutSeconds: 20, maxPromptCharacters: 100_000 };
const EARLIER_CALLS = { most: 100, droppedAtOnce: 25, longestAnalysed: 4000, analysisMs: 3000 };
const LONGEST_SUBJECT = 200;

/** The verdict once a model, if there is one, has judged the effects that reached the last step. It never rejects. */
export async function classify(judged: CallUnderReview, background: Background): Promise<Verdict> {
  const { verdict, unsettled, policy, started } = judged;
  const settings = policy.classifier;
  const isUnparsed = unsettled.some((effect) => effect.kind === 'unknown' && effect.cause === 'syntax');
  if (settings.backend === 'none' || unsettled.length === 0 || verdict.decision === 'deny') return verdict;
  if (isUnparsed || unsettled.some(({ kind }) => kind === 'question')) return verdict;

  const seconds = settings.timeoutSeconds ?? DEFAULTS.timeoutSeconds;
  const asked = Date.now();
  const signal = AbortSignal.timeout(Math.max(Math.ceil(started + seconds * 1000 - asked), 0));
  const tokens = { requests: 0, inputTokens: 0, outputTokens: 0 };
  const ruling = await consult(judged, background, settings, signal, tokens).catch((error) =>
    rulings.unavailable(signal.aborted ? `it took more than the limit of ${seconds} s` : messageOf(error)),
  );
  const usage = tokens.requests > 0 ? { ...tokens, ms: Date.now() - asked } : undefined;
  return { ...rulings.withRuling(judged, ruling), usage };
}

/** Asks the model, unless a pin (a stored answer) already covers the call. */
async function consult(
  judged: CallUnderReview,
  background: Background,
  settings: ModelSettings,
  signal: AbortSignal,
  tokens: Tokens,
): Promise<Ruling> {
  const { call, policy, machine, home, env } = judged;
  if (isBackendRun(home, call.cwd)) throw new Error("the call comes from the model's own run");
  const turns = await background.turns(signal);
  const bare = judged.bare();
  const scripts = scriptReader.scriptsOf(bare);
  const hashOf = (path: string): string | null => machine.sha256({ path }) ?? null;
  const paths = [...filesUsedBy(judged.effects), ...scripts.map(({ path }) => path)];
  const key = {
    context: contextOf(judged, turns),
    call: callIdentity(bare),
    effects: [...new Set(bare.unsettled.map((effect) => effectIdentity(bare, effect)))],
  };
  const effects = new Set(key.effects);
  const covers = (pin: Pin): boolean =>
    (pin.blocks ? pin.effects.every((effect) => effects.has(effect)) : pin.call === key.call) &&
    Object.entries(pin.files).every(([path, hash]) => hashOf(path) === hash);
  const findPin = (): Pin | undefined => background.pins.under(key.context).find(covers);

  const pinned = findPin();
  if (pinned) return rulings.rulingOf(pinned, bare, policy);

  const redactor = createRedactor();
  redactor.whole(bare.call);
  redactor.learn(judged.effects);
  // Analysis may take a password for the name of a file.
  const isPassword = (path: string): boolean => hashOf(path) === null && redactor.text(path, path.length).text !== path;
  const files = Object.fromEntries(paths.filter((path) => !isPassword(path)).map((path) => [path, hashOf(path)]));
  const evidence = { ...bare, scripts, turns: withoutReads(turns, judged), ...background.facts() };
  const prompt = prompts.buildPrompt(evidence, settings.maxPromptCharacters ?? DEFAULTS.maxPromptCharacters);
  if (!prompt) return rulings.TOO_LARGE;
  const { connect } = await import('./backends/connect.ts');
  const opinion = await opinions.askModel(
    connect(settings, { home, env, signal }),
    instructions.systemPrompt(settings),
    prompt,
    tokens,
  );

  const subject = redactor.text(subjectOf(bare.call), LONGEST_SUBJECT).text;
  const blocks = opinion.severity > (settings.threshold ?? THRESHOLD);
  const pin: Pin = { v: 1, type: 'pin', time: new Date().toISOString(), subject, blocks, ...opinion, ...key, files };
  background.pins.add(pin);
  const first = findPin();
  if (!first) throw new Error('a file that the call uses changed while it was judged');
  return rulings.rulingOf(first, bare, policy);
}

/** A pin holds while this and the call's files stay the same. Earlier calls and denials are no part of it. */
function contextOf({ call, policy }: CallUnderReview, turns: readonly Turn[]): string {
  const words = turns.filter(({ kind }) => kind !== 'call');
  return nameFor(JSON.stringify([call.workspace, policy, [...policy.disabled], words]));
}

/** The person's words, and those of the latest calls that changed something. */
function withoutReads(turns: readonly Turn[], { call, policy, machine, started }: CallUnderReview): Turn[] {
  const { most, droppedAtOnce, longestAnalysed, analysisMs } = EARLIER_CALLS;
  const calls = turns.filter((turn) => turn.kind === 'call');
  const first = Math.max(Math.ceil((calls.length - most) / droppedAtOnce) * droppedAtOnce, 0);
  const changes = calls.slice(first).filter(({ call: past }) => {
    if (subjectOf(past).length > longestAnalysed || machine.now() > started + analysisMs) return true;
    return !analyse({ ...call, ...past, cwd: past.cwd ?? call.cwd }, machine, policy).every(isReadOnly);
  });
  const kept = new Set<Turn>(changes);
  return turns.filter((turn) => turn.kind !== 'call' || kept.has(turn));
}
