import type { LineHandlers } from '../program.ts';
import { listen } from './container.ts';

/** Hosting platforms and widely used services. */
export const SERVICES: LineHandlers = {
  'wrangler-dev'({ command, options }) {
    if (options.separator !== undefined) command.run(options.operands.slice(options.separator));
    listen(command, options.value('--ip') ?? 'localhost', 'wrangler dev');
  },
  'sam-local': ({ command, options }) => listen(command, options.value('--host') ?? 'localhost', 'sam local'),
  'auth-api'({ command, options }) {
    const isGet = options.operands.length === 1 || options.operands[0]?.toLowerCase() === 'get';
    if (!isGet || command.stdin !== undefined) command.unknown('the request of auth0 api');
  },
};
