import type { Effect, Invocation } from '../effect.ts';
import { withoutHoles } from '../text/holes.ts';

/**
 * Returns a function that fills each hole of an effect with text that no rule contains. If a rule still matches, it
 * matches whatever the holes hold. The result is cached by invocation, because one `rm` with 10,000 files has 10,000
 * effects.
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
