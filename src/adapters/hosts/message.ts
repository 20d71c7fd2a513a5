import { visible } from '../../core/text/visible.ts';
import type { Retry } from '../../core/verdict.ts';
import type { Outcome } from '../../gate/gate.ts';

const RETRIES: Readonly<Record<Retry, string>> = {
  never: 'Retrying, in any spelling, will not help.',
  'after-approval': "It needs the person's approval.",
  later: 'A later retry may help.',
};

/** It comes last, so that no text of the call can pose as it. */
const CITATION = /\[layer (\w+), rule ([^\s,[\]]+)(?:[\s,][^[\]]*)?\]$/;

/** A verdict as one line for the agent or a permission prompt. It speaks as the gate, so as not to pass for the person. */
export function messageFor({ verdict: { layer, rule, reason, retry, next }, id }: Outcome): string {
  const citation = [`layer ${layer}`, `rule ${rule}`, retry && `retry ${retry}`, id && `gatehouse why ${id}`];
  const parts = ['Gatehouse:', reason, retry && RETRIES[retry], next, `[${citation.filter(Boolean).join(', ')}]`];
  return visible(parts.filter(Boolean).join(' '));
}

/** The layer and rule that a message of `messageFor` cites. */
export function citationIn(message: string): { readonly layer: string; readonly rule: string } | undefined {
  const [, layer, rule] = message.match(CITATION) ?? [];
  return layer && rule ? { layer, rule } : undefined;
}
