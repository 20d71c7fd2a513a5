import type { Effect, EffectKind, EffectOf, Role } from '../../effect.ts';

export interface BuiltinRule {
  /** Stable: policies and ledgers refer to it. */
  readonly id: string;
  /** What the rule is about, as a sentence. */
  readonly summary: string;
  /** The id of a more general rule. A policy that disables that rule disables this one too. */
  readonly partOf?: string;
  matches(effect: Effect): boolean;
  /** What the agent can do in place of a call that the floor denies. */
  instead?(effect: Effect): string | undefined;
}

export interface ScoreRule extends BuiltinRule {
  /** From 0 to 100. */
  readonly score: number;
}

export function isDisabled({ id, partOf = id }: BuiltinRule, disabled: ReadonlySet<string>): boolean {
  return disabled.has(id) || disabled.has(partOf);
}

/** A test that holds for effects of the given kinds that meet a condition. */
export function on<Kind extends EffectKind>(
  kinds: Kind | readonly Kind[],
  condition: (effect: EffectOf<Kind>) => boolean = () => true,
): (effect: Effect) => boolean {
  const wanted: readonly EffectKind[] = [kinds].flat();
  return (effect) => wanted.includes(effect.kind) && condition(effect as EffectOf<Kind>);
}

export function anyOf(...tests: readonly ((effect: Effect) => boolean)[]): (effect: Effect) => boolean {
  return (effect) => tests.some((test) => test(effect));
}

export function hasRole({ target }: EffectOf<'read' | 'write' | 'delete'>, ...roles: readonly Role[]): boolean {
  return roles.some((role) => target.roles.includes(role));
}
