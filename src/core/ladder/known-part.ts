import type { Effect, Invocation } from '../effect.ts';
import { withoutHoles } from '../text/holes.ts';

/**
 * Gives a function that fills each hole of an effect with text that no rule spells out. A rule that still matches
 * matches whatever the holes hold. Each invocation is filled once: `rm` with 10,000 files has as many effects.
 */
export function knownParts(): (effect: Effect) => Effect {
  const done = new Map<Invocation, Invocation>();
  function filledChain(invocation: Invocation): Invocation {
    const { parent, ...own } = invocation;
    const result = done.get(invocation) ?? { ...filled(own), parent: parent && filledChain(parent) };
    done.set(invocation, result);
    return result;
  }
  return ({ invocation, ...act }) => ({ ...filled(act), invocation: filledChain(invocation) });
}

function filled<Data>(data: Data): Data {
  return JSON.parse(withoutHoles(JSON.stringify(data)));
}
