import { userInfo } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { SettingsOf } from '../../../core/policy/classifier.ts';
import { attempt, makePrivateFolder } from '../../../platform/files.ts';
import { toNative } from '../../../platform/locations.ts';
import {
  anthropicTokens,
  type Backend,
  type BackendContext,
  backendFolder,
  countOf,
  endOf,
  modelFor,
  promptOf,
} from './backend.ts';
import { type Finished, runProgram } from './run.ts';

/** Backends that are programs. The prompt goes to standard input, where other users cannot see it. */

/** With no tools, and no schema, which would add one, the run makes no call for a managed hook to judge. */
const CLAUDE_FLAGS = ['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--no-session-persistence'];
/** Its usual ten retries would outlast the time for a verdict, and so hide the cause. */
const CLAUDE_RETRIES = { CLAUDE_CODE_MAX_RETRIES: '2' };
const CODEX_FLAGS = [
  ...['exec', '--json', '--skip-git-repo-check', '--ephemeral', '--sandbox', 'read-only'],
  ...['hooks', 'shell_tool', 'multi_agent', 'view_image'].flatMap((feature) => ['--disable', feature]),
  ...['--config', 'web_search="disabled"'],
];

export function commandBackend({ command, folder }: SettingsOf<'command'>, context: BackendContext): Backend {
  return async (request) => {
    const input = JSON.stringify({ stage: request.stage, system: request.system, prompt: promptOf(request) });
    const cwd = toNative(folder);
    const { output, failure } = await runProgram(command, { ...context, env: environmentOf(context), cwd, input });
    if (failure) throw new Error(failure);
    const { inputTokens, outputTokens } = attempt(() => JSON.parse(output)) ?? {};
    return { text: output, end: 'complete', inputTokens: countOf(inputTokens), outputTokens: countOf(outputTokens) };
  };
}

export function claudeBackend(settings: SettingsOf<'claude'>, context: BackendContext): Backend {
  return async (request) => {
    const model = modelFor(request.stage, settings) ?? 'haiku';
    const flags = [...CLAUDE_FLAGS, '--output-format', 'json', '--model', model, '--system-prompt', request.system];
    const { output, failure } = await runAgent(
      [settings.program ?? 'claude', ...flags],
      withoutMentions(promptOf(request)),
      { ...context, env: { ...context.env, ...CLAUDE_RETRIES } },
    );
    const { result, is_error, api_error_status, stop_reason, usage } = attempt(() => JSON.parse(output)) ?? {};
    const end = endOf(stop_reason);
    if ((failure || is_error) && end !== 'refused') throw agentError('claude', failure, api_error_status);
    return { text: String(result ?? ''), end, ...anthropicTokens(usage) };
  };
}

/** Claude Code attaches the file that `@path` names. Every `@` is in a JSON string, where the escape means the same. */
function withoutMentions(prompt: string): string {
  return prompt.replace(/(?<![a-z\d])@/gi, '\\u0040');
}

export function codexBackend(settings: SettingsOf<'codex'>, context: BackendContext): Backend {
  return async (request) => {
    const model = modelFor(request.stage, settings);
    const instructions = `developer_instructions=${JSON.stringify(request.system)}`;
    const flags = [...CODEX_FLAGS, '--config', instructions, ...(model ? ['--model', model] : []), '-'];
    const { output, failure } = await runAgent([settings.program ?? 'codex', ...flags], promptOf(request), context);
    const events = output.split('\n').map((line) => attempt(() => JSON.parse(line)));
    const ending = events.find((event) => event?.type === 'turn.completed');
    if (failure || !ending) {
      const message = String(events.find((event) => event?.type === 'turn.failed')?.error?.message);
      throw agentError('codex', failure, Number(/status:? (\d{3})\b/.exec(message)?.[1]));
    }
    const text = events.findLast((event) => event?.item?.type === 'agent_message')?.item.text;
    return {
      text: String(text ?? ''),
      // Codex passes on nothing of a refusal.
      end: text === undefined ? 'refused' : 'complete',
      inputTokens: countOf(ending.usage?.input_tokens),
      outputTokens: countOf(ending.usage?.output_tokens),
    };
  };
}

/** A CLI's own message can quote its key, so only the status of its API is passed on. */
function agentError(name: string, failure: string | undefined, status: unknown): Error {
  if (!Number.isInteger(status))
    return new Error(`${failure ?? `${name} did not finish`}; its reply was cut off, or it is not logged in`);
  return new Error(`${name} got status ${status}${status === 401 ? '; see whether it is logged in' : ''}`);
}

function runAgent(command: readonly string[], input: string, context: BackendContext): Promise<Finished> {
  const cwd = backendFolder(context.home);
  makePrivateFolder(cwd);
  return runProgram(command, { ...context, env: environmentOf(context), cwd, input });
}

/** The gate's own environment, with what an installed hook lacks and a program needs to find itself and its login. */
function environmentOf({ home, env }: BackendContext): BackendContext['env'] {
  const HOME = toNative(home);
  const folders = [...(env.PATH ?? '').split(delimiter), join(HOME, '.local', 'bin')];
  // Claude Code looks for its login elsewhere once this is set, even to the usual folder.
  const CLAUDE_CONFIG_DIR = env.CLAUDE_CONFIG_DIR === join(HOME, '.claude') ? undefined : env.CLAUDE_CONFIG_DIR;
  const USER = env.USER ?? attempt(() => userInfo().username);
  return { ...env, HOME, USER, CLAUDE_CONFIG_DIR, PATH: folders.filter(isAbsolute).join(delimiter) };
}
