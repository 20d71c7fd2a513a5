import type { SettingsOf } from '../../../core/policy/classifier.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { KIB } from '../../../core/text/units.ts';
import { readRegularFile } from '../../../platform/files.ts';
import { toNative } from '../../../platform/locations.ts';
import {
  anthropicTokens,
  type Backend,
  type BackendContext,
  type Counts,
  countOf,
  endOf,
  type ModelRequest,
  modelFor,
  promptOf,
} from './backend.ts';
import { postJson } from './http.ts';

/** Backends over HTTP. Neither sets a temperature, which reasoning models reject: pins give the consistency. */

type ApiSettings = SettingsOf<'anthropic' | 'openai'>;

interface Message {
  readonly content?: readonly { readonly type?: string; readonly text?: string }[];
  readonly stop_reason?: string;
  readonly usage?: Counts;
}

interface Completion {
  readonly choices?: readonly {
    readonly message?: { readonly content?: string | null; readonly refusal?: string | null };
    readonly finish_reason?: string;
  }[];
  readonly usage?: Counts;
  readonly system_fingerprint?: string;
}

const MOST_TOKENS = { 1: 1, 2: 4096 };
const KEY_BYTES = 16 * KIB;
const OLLAMA = 'fp_ollama';
/** At least one token for any model, however often it is repeated. */
const FILLER = ' x';
const CACHED = { cache_control: { type: 'ephemeral' } };

export function anthropicBackend(settings: ApiSettings, { env, signal }: BackendContext): Backend {
  const key = keyOf(settings, env);
  const headers = { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) };
  const url = `${baseOf(settings, 'https://api.anthropic.com').replace(/\/v1$/, '')}/v1/messages`;
  return async ({ stage, system, history, question }) => {
    // The cache is looked up at the ends of blocks, so each record is one.
    const past = history.map((text, index) => ({
      type: 'text',
      text: `${text}\n`,
      ...(index === history.length - 1 && CACHED),
    }));
    const body = {
      model: modelFor(stage, settings),
      max_tokens: MOST_TOKENS[stage],
      system: [{ type: 'text', text: system, ...CACHED }],
      messages: [{ role: 'user', content: [...past, { type: 'text', text: question }] }],
    };
    const { content, stop_reason, usage } = (await postJson(url, headers, body, signal)) as Message;
    return {
      text: Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : '',
      end: endOf(stop_reason),
      ...anthropicTokens(usage),
    };
  };
}

export function openAiBackend(settings: ApiSettings, { env, signal }: BackendContext): Backend {
  const key = keyOf(settings, env);
  const headers = { ...(key && { authorization: `Bearer ${key}` }) };
  const url = `${baseOf(settings, 'https://api.openai.com/v1')}/chat/completions`;
  // OpenAI has renamed this field. Compatible servers know the old name.
  const limit = /\.openai\.(?:azure\.)?com$/.test(new URL(url).hostname) ? 'max_completion_tokens' : 'max_tokens';

  async function complete(request: ModelRequest, mostTokens: number, padding = ''): Promise<Completion> {
    const messages = [
      { role: 'system', content: request.system },
      { role: 'user', content: promptOf(request) + padding },
    ];
    const body = { model: modelFor(request.stage, settings), [limit]: mostTokens, messages };
    return (await postJson(url, headers, body, signal)) as Completion;
  }

  /**
   * Ollama drops part of a prompt that leaves no room for the reply, and counts only the tokens that it kept. So both
   * fitted if the count grows in full when the prompt is made longer by the length of the reply.
   */
  async function hasFitted(request: ModelRequest, inputTokens: number, outputTokens: number): Promise<boolean> {
    const added = Math.max(outputTokens, 1);
    const { usage } = await complete(request, 1, FILLER.repeat(added));
    return inputTokens > 0 && countOf(usage?.prompt_tokens) >= inputTokens + added;
  }

  return async (request) => {
    const { choices, usage, system_fingerprint } = await complete(request, MOST_TOKENS[request.stage]);
    const inputTokens = countOf(usage?.prompt_tokens);
    const outputTokens = countOf(usage?.completion_tokens);
    if (system_fingerprint === OLLAMA && !(await hasFitted(request, inputTokens, outputTokens)))
      throw new Error(
        'Ollama has no room for the whole prompt; raise OLLAMA_CONTEXT_LENGTH, or lower "maxPromptCharacters"',
      );
    const { message, finish_reason } = choices?.[0] ?? {};
    const end = message?.refusal ? 'refused' : endOf(finish_reason);
    return { text: String(message?.content ?? ''), end, inputTokens, outputTokens };
  };
}

function baseOf({ url }: ApiSettings, usual: string): string {
  return (url ?? usual).replace(/(?<!\/)\/+$/, '').replace(/\/(?:chat\/completions|messages)$/, '');
}

/** The variable if it is set, and else the file. With neither in the policy, the server needs no key. */
function keyOf({ keyFile, keyVariable }: ApiSettings, env: BackendContext['env']): string | undefined {
  if (!keyFile && !keyVariable) return undefined;
  const variable = keyVariable && env[keyVariable];
  if (!variable && !keyFile)
    throw new Error(`${keyVariable} is not set; an installed hook has no variables, and needs "keyFile"`);
  const content = variable ? Buffer.from(variable) : readRegularFile(toNative(keyFile ?? ''), KEY_BYTES);
  if (!content) throw new Error(`the key file ${keyFile} cannot be read`);
  const key = decodeText(content).trim();
  if (!/^[!-~]+$/.test(key)) throw new Error(`${variable ? keyVariable : keyFile} must hold the key and nothing else`);
  return key;
}
