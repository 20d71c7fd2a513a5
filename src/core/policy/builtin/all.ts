import type { Layer } from '../../verdict.ts';
import { CONFINED } from './confined.ts';
import { FLOOR_RULES } from './floor.ts';
import { KNOWN_BAD_RULES } from './known-bad.ts';
import { MODEL_RULES } from './model.ts';
import { PERSON_RULES } from './person.ts';
import { ROUTINE_RULES } from './routine.ts';
import { LAST_RESORT, SCORE_RULES } from './scores.ts';

interface ListedRule {
  readonly id: string;
  readonly layer: Layer;
  readonly summary: string;
  readonly score?: number;
  readonly partOf?: string;
  /** Whether a policy can name it under `disable`. */
  readonly switchable: boolean;
}

/** These two rules look at the call rather than at an effect. */
export const FORBIDDEN_MODE = {
  id: 'floor.forbidden-mode',
  summary: 'Nothing runs while the host is in a mode that the policy forbids.',
};

export const INTERACTION_REQUIRED = {
  id: 'person.interaction-required',
  summary: "The tool's server or host requires a person for this call, whatever the grants.",
};

/** Applies only if the host lets the agent send input to a running process without showing it to a hook. */
export const OPEN_SESSION = {
  id: 'person.open-session',
  summary: 'An open shell or interpreter needs a person, where the host hides what is typed into it.',
};

function list(
  layer: Layer,
  rules: readonly Pick<ListedRule, 'id' | 'summary' | 'score' | 'partOf'>[],
  switchable: boolean,
): ListedRule[] {
  return rules.map(({ id, summary, score, partOf }) => ({ id, layer, summary, score, partOf, switchable }));
}

const { certain, damaged, possible, unreadable } = KNOWN_BAD_RULES;

/** Every built-in rule, in the order of the ladder. */
export const BUILTIN_RULES: readonly ListedRule[] = [
  ...list('floor', [certain, damaged, ...FLOOR_RULES, FORBIDDEN_MODE], false),
  ...list('person', [OPEN_SESSION, INTERACTION_REQUIRED], false),
  ...list('person', [possible, unreadable], false),
  ...list('person', PERSON_RULES, true),
  ...list('routine', [...ROUTINE_RULES, CONFINED], true),
  ...list('classifier', SCORE_RULES, true),
  ...list('classifier', [LAST_RESORT, ...Object.values(MODEL_RULES)], false),
];
