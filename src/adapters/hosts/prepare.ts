import { homedir } from 'node:os';
import type { Environment } from '../../core/environment.ts';
import { createGate } from '../../gate/gate.ts';
import { attempt } from '../../platform/files.ts';
import type { Adapter, HookContext } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { answerHook } from './hook.ts';

const OPTION = /^--(home|settings|caller|folder|wait)(?:=(.*))?$/s;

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
  const { operands, values } = splitOptions(args);
  const adapter = ADAPTERS.get(operands.join(' '))?.();
  if (!adapter) throw new Error(`hook takes one host: ${[...ADAPTERS.keys()].join(', ')}.`);

  const { home = homedir(), settings, folder = attempt(process.cwd) } = values;
  // A user's hook is given both, a plugin's only the home, and a managed one neither.
  const name = JSON.stringify([values.home, settings]);
  const waitSeconds = Number(values.wait) || undefined;
  return { adapter, context: { home, settings, env, name, folder, waitSeconds, caller: Number(values.caller) } };
}

/** Node's `parseArgs` would take a hook longer to load than most calls take to judge. */
function splitOptions(args: readonly string[]): { operands: string[]; values: Partial<Record<string, string>> } {
  const operands: string[] = [];
  const values: Partial<Record<string, string>> = {};
  const pending = args.toReversed();
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    if (word === '--') operands.push(...pending.splice(0).reverse());
    else if (word.startsWith('-')) {
      const [, name, value = pending.pop()] = OPTION.exec(word) ?? [];
      if (name === undefined) throw new Error(`hook has no option ${word}.`);
      if (value === undefined || value.startsWith('--')) throw new Error(`${word} needs a value.`);
      values[name] = value;
    } else operands.push(word);
  }
  return { operands, values };
}
