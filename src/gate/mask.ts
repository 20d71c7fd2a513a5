import type { CallResult, Notice } from '../core/observation.ts';
import { messageOf } from '../core/util/errors.ts';
import { once } from '../core/util/memo.ts';
import { attempt } from '../platform/files.ts';
import type { GateContext } from './context.ts';
import type { Origin } from './interface.ts';
import defer * as masking from './masking/mask.ts';
import { showsOutput, withTexts } from './masking/output.ts';

const WITHHELD = 'Gatehouse withholds this output, because it could not be searched for secrets.';

const UNMASKED: Notice = {
  forAgent:
    'Gatehouse: this output holds a secret, which this host does not let a hook mask. Do not repeat it, use it or write it anywhere.',
  forPerson:
    "Gatehouse: a failed command printed a secret. The host lets no hook mask a failure's output, so the model has seen it.",
};

/** Masks the secrets in a command's output. It never throws: output that cannot be searched is withheld. */
export function maskSecrets(context: GateContext, event: CallResult, { caller }: Origin): Notice {
  const { result, output } = event;
  // What is no call has been denied, and so has no output.
  const call = output && attempt(() => context.read(event.call));
  if (!call || !showsOutput(call)) return {};
  try {
    const [machine, policy] = [context.machineFor(call), once(() => context.policyAt(call))];
    // A mask would confirm a guess at a value that a sandbox hides.
    const env = context.isHidden('/proc/self/environ') ? {} : context.env;
    const masked = masking.maskResult(result, { call, machine, policy, env, host: caller });
    if (masked === undefined) return {};
    return output === 'replaceable' ? { masked } : UNMASKED;
  } catch (error) {
    const forPerson = `Gatehouse cannot search this output for secrets: ${messageOf(error)}`;
    return { forPerson, masked: output === 'replaceable' ? withTexts(result, () => WITHHELD) : undefined };
  }
}
