import type { Effect, Invocation } from '../model/effect.ts';
import { withoutHoles } from '../model/text.ts';

/** Many effects share one invocation, which may have as many arguments. */
const KNOWN_PARTS = new WeakMap<Invocation, Invocation>();

/** The effect with each hole filled by text that no rule spells out. What matches this matches whatever the holes hold. */
export function knownPartOf({ invocation, ...act }: Effect): Effect {
  return { ...filled(act), invocation: filledChain(invocation) };
}

function filledChain(invocation: Invocation): Invocation {
  const { parent, ...own } = invocation;
  const known = KNOWN_PARTS.get(invocation) ?? { ...filled(own), parent: parent && filledChain(parent) };
  KNOWN_PARTS.set(invocation, known);
  return known;
}

function filled<Data>(data: Data): Data {
  return JSON.parse(withoutHoles(JSON.stringify(data)));
}
