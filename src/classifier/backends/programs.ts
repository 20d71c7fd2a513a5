import { userInfo } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { attempt, makePrivateFolder } from '../../machine/files.ts';
import { toNative } from '../../machine/locations.ts';
import type { SettingsOf } from '../../policy/classifier.ts';
import { type Backend, backendFolder, countOf, modelFor, promptOf, type Surroundings } from './backend.ts';
import { type Finished, runProgram } from './run.ts';

/** Backends that are programs. The prompt goes to standard input, where other users cannot see it. */

/** With no tools, and no schema, which would add one, the run makes no call for a managed hook to judge. */
const CLAUDE_FLAGS = ['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--no-session-persistence'];
const CODEX_FLAGS = [
  ...['exec', '--json', '--skip-git-repo-check', '--ephemeral', '--sandbox', 'read-only'],
  ...['hooks', 'shell_tool', 'multi_agent', 'view_image'].flatMap((feature) => ['--disable', feature]),
  ...['--config', 'web_search="disabled"'],
];

export function commandBackend({ command, folder }: SettingsOf<'command'>, surroundings: Surroundings): Backend {
  return async (request) => {
    const input = JSON.stringify({ stage: request.stage, system: request.system, prompt: promptOf(request) });
    const cwd = toNative(folder);
    const { output, failure } = await runProgram(command, {
      ...surroundings,
      env: environmentOf(surroundings),
      cwd,
      input,
    });
    if (failure) throw new Error(failure);
    const { inputTokens, outputTokens } = attempt(() => JSON.parse(output)) ?? {};
    return { text: output, end: 'complete', inputTokens: countOf(inputTokens), outputTokens: countOf(outputTokens) };
  };
}

export function claudeBackend(settings: SettingsOf<'claude'>, surroundings: Surroundings): Backend {
  return async (request) => {
    const model = modelFor(request.stage, settings) ?? 'haiku';
    const flags = [...CLAUDE_FLAGS, '--output-format', 'json', '--model', model, '--system-prompt', request.system];
    const { output, failure } = await runAgent(
      [settings.program ?? 'claude', ...flags],
      withoutMentions(promptOf(request)),
      surroundings,
    );
    const { result, is_error, stop_reason, usage } = attempt(() => JSON.parse(output)) ?? {};
    if (failure || is_error) throw new Error(`${failure ?? 'claude reported an error'}; see whether it is logged in`);
    return {
      text: String(result ?? ''),
      end: stop_reason === 'max_tokens' ? 'cut-off' : 'complete',
      inputTokens: countOf(usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens),
      outputTokens: countOf(usage?.output_tokens),
    };
  };
}

/** Claude Code attaches the file that `@path` names. Every `@` is in a JSON string, where the escape means the same. */
function withoutMentions(prompt: string): string {
  return prompt.replace(/(?<![a-z\d])@/gi, '\\u0040');
}

export function codexBackend(settings: SettingsOf<'codex'>, surroundings: Surroundings): Backend {
  return async (request) => {
    const model = modelFor(request.stage, settings);
    const instructions = `developer_instructions=${JSON.stringify(request.system)}`;
    const flags = [...CODEX_FLAGS, '--config', instructions, ...(model ? ['--model', model] : []), '-'];
    const { output, failure } = await runAgent(
      [settings.program ?? 'codex', ...flags],
      promptOf(request),
      surroundings,
    );
    const events = output.split('\n').map((line) => attempt(() => JSON.parse(line)));
    const ending = events.find((event) => event?.type === 'turn.completed');
    if (failure || !ending) throw new Error(`${failure ?? 'codex did not finish'}; see whether it is logged in`);
    return {
      text: String(events.findLast((event) => event?.item?.type === 'agent_message')?.item.text ?? ''),
      end: 'complete',
      inputTokens: countOf(ending.usage?.input_tokens),
      outputTokens: countOf(ending.usage?.output_tokens),
    };
  };
}

function runAgent(command: readonly string[], input: string, surroundings: Surroundings): Promise<Finished> {
  const cwd = backendFolder(surroundings.home);
  makePrivateFolder(cwd);
  return runProgram(command, { ...surroundings, env: environmentOf(surroundings), cwd, input });
}

/** The gate's own, with what an installed hook lacks and a program needs to find itself and its login. */
function environmentOf({ home, env }: Surroundings): Surroundings['env'] {
  const HOME = toNative(home);
  const folders = [...(env.PATH ?? '').split(delimiter), join(HOME, '.local', 'bin')];
  // Claude Code looks for its login elsewhere once this is set, even to the usual folder.
  const CLAUDE_CONFIG_DIR = env.CLAUDE_CONFIG_DIR === join(HOME, '.claude') ? undefined : env.CLAUDE_CONFIG_DIR;
  const USER = env.USER ?? attempt(() => userInfo().username);
  return { ...env, HOME, USER, CLAUDE_CONFIG_DIR, PATH: folders.filter(isAbsolute).join(delimiter) };
}
