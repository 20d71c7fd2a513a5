import { noteListening } from '../addresses.ts';
import type { LineHandlers } from '../program.ts';

/** Hosting platforms and widely used services. */
export const SERVICES: LineHandlers = {
  'wrangler-dev'({ command, options }) {
    if (options.separator !== undefined) command.run(options.operands.slice(options.separator));
  },
  'sam-local': ({ command, options }) => noteListening(command, options.value('--host') ?? 'localhost'),
  'auth-api'({ command, options }) {
    const isGet = options.operands.length === 1 || options.operands[0]?.toLowerCase() === 'get';
    if (!isGet || command.stdin !== undefined) command.unknown('the request of auth0 api');
  },
  /** The client works in test mode, unless it is told otherwise or given a key that may be a live one. */
  'stripe-payment'({ command, words, whole }) {
    const key = command.frame.env.get('STRIPE_API_KEY') ?? whole.value('--api-key');
    if (whole.has('--live') || (key !== undefined && !/^[sr]k_test_/.test(key)))
      command.emit({ kind: 'service', action: 'pay', service: 'stripe', what: `stripe ${words.join(' ')}` });
  },
};
