import { homedir } from 'node:os';
import { parseArgs } from 'node:util';
import { createGate } from '../gate.ts';
import type { Environment } from '../model/environment.ts';
import type { Adapter, HookContext } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { answerHook } from './hook.ts';

const OPTIONS = {
  home: { type: 'string' },
  settings: { type: 'string' },
  caller: { type: 'string' },
} as const;

interface Hook {
  readonly home: string;
  /** Gives the text for standard output. */
  answer(payload: Uint8Array): Promise<string>;
}

/**
 * The hook that the words after `gatehouse hook` describe. A hook's own process and the daemon both start here, so all
 * that a verdict depends on must come from these arguments. It throws if they are wrong.
 */
export function prepareHook(args: readonly string[], env: Environment): Hook {
  const { adapter, context } = readHookLine(args, env);
  return { home: context.home, answer: (payload) => answerHook(createGate(context), adapter, payload, context) };
}

export function readHookLine(args: readonly string[], env: Environment): { adapter: Adapter; context: HookContext } {
  const { positionals, values } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
  const adapter = ADAPTERS.find(({ host }) => host === positionals.join(' '));
  if (!adapter) throw new Error(`hook takes one host: ${ADAPTERS.map(({ host }) => host).join(', ')}.`);

  const { home = homedir(), settings } = values;
  // A user's hook is given both, a plugin's only the home, and a managed one neither.
  const name = JSON.stringify([values.home, settings]);
  return { adapter, context: { home, settings, env, name, caller: Number(values.caller) } };
}
