import type { Effect, ServiceAction } from '../../core/effect.ts';
import type { Command } from '../engine/command.ts';
import { flagValue } from './destination.ts';

const LOCALSTACK = /^https?:\/\/(?:localhost|127\.0\.0\.1|localhost\.localstack\.cloud):4566\/?$/;
/** An emulator has no public, bill or recipients. It does hold data, so destroying that still counts. */
const PRETENDED: readonly ServiceAction[] = ['make-public', 'grant-admin', 'pay', 'provision', 'send-mail'];

/** Whether a command of the AWS client goes to LocalStack on this machine. */
export function isEmulated({ program, args, frame }: Command): boolean {
  if (!/^aws(?:local)?$/.test(program) || frame.invocation.place.kind !== 'local') return false;
  // The client takes any start of a flag's name.
  const flags = args
    .map((word) => word.replace(/=.*/s, ''))
    .filter((word) => word.startsWith('--e') && '--endpoint-url'.startsWith(word));
  const variables = [...frame.env].filter(([name]) => /^(?:AWS_ENDPOINT_URL|LOCALSTACK_HOST)/.test(name));
  const given = flagValue(args, ...flags);
  if (given !== undefined) return LOCALSTACK.test(given);
  const isAimedHere = program === 'awslocal' || frame.env.has('AWS_ENDPOINT_URL');
  return isAimedHere && variables.every(([, value]) => LOCALSTACK.test(value));
}

export function onEmulator(effect: Effect): Effect {
  return effect.kind === 'service' && PRETENDED.includes(effect.action) ? { ...effect, action: 'change' } : effect;
}
