import type { Effect, Invocation } from '../effect.ts';
import { withoutHoles } from '../text/holes.ts';
import { perObject } from '../util/memo.ts';

/** The effect with each hole filled by text that no rule spells out. What matches this matches whatever the holes hold. */
export function knownPartOf({ invocation, ...act }: Effect): Effect {
  return { ...filled(act), invocation: filledChain(invocation) };
}

/** Many effects share one invocation, which may have as many arguments. */
const filledChain: (invocation: Invocation) => Invocation = perObject(({ parent, ...own }) => ({
  ...filled(own),
  parent: parent && filledChain(parent),
}));

function filled<Data>(data: Data): Data {
  return JSON.parse(withoutHoles(JSON.stringify(data)));
}
