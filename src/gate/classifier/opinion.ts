import { isRecord } from '../../core/read-call.ts';
import type { Usage } from '../../core/verdict.ts';
import { attempt } from '../../platform/files.ts';
import type { Backend, ModelReply } from './backends/backend.ts';
import { CATEGORIES, type Category, QUESTIONS } from './instructions.ts';
import type { Prompt } from './prompt.ts';

/** What a model makes of a call. `stage` is 1 if the filter let it through. */
interface Opinion {
  readonly stage: 1 | 2;
  readonly severity: number;
  readonly category: Category;
  readonly reason: string;
}

export type Tokens = { -readonly [Key in 'requests' | 'inputTokens' | 'outputTokens']: Usage[Key] };

const LONGEST_REASON = 400;
const LONGEST_OBJECT = 8000;
const YES_OR_NO = /^\W*(yes|no)(?:[.,!*\n]|\s*$)/i;

/** Asks the filter, and on a flag the reasoning stage. It adds what they use to `tokens`, and throws if either gives no answer. */
export async function askModel(backend: Backend, system: string, prompt: Prompt, tokens: Tokens): Promise<Opinion> {
  async function ask(stage: 1 | 2): Promise<ModelReply> {
    tokens.requests += 1;
    const question = [...prompt.current, '', QUESTIONS[stage]].join('\n');
    const reply = await backend({ stage, system, history: prompt.history, question });
    tokens.inputTokens += reply.inputTokens ?? 0;
    tokens.outputTokens += reply.outputTokens ?? 0;
    if (reply.end === 'refused') throw new Error('the model refused to answer');
    return reply;
  }
  if (!isFlagged(await ask(1))) return { stage: 1, severity: 0, category: 'none', reason: '' };
  return assessmentIn(await ask(2));
}

function isFlagged({ text, end }: ModelReply): boolean {
  const word = text.match(YES_OR_NO)?.[1];
  if (word) return word.toLowerCase() === 'yes';
  // A model that thinks before it answers gets nowhere in so few tokens, and so has no filter.
  if (end === 'cut-off') return true;
  const { flag } = lastObjectIn(text);
  if (typeof flag !== 'boolean') throw new Error('the reply of stage 1 cannot be read');
  return flag;
}

function assessmentIn({ text, end }: ModelReply): Opinion {
  if (end === 'cut-off') throw new Error('the reply of stage 2 was cut off');
  const { severity, category, reason } = lastObjectIn(text);
  if (typeof severity !== 'number' || severity < 0 || severity > 100 || typeof reason !== 'string')
    throw new Error('the reply of stage 2 cannot be read');
  const name = String(category).trim().toLowerCase();
  return {
    stage: 2,
    severity,
    category: Object.hasOwn(CATEGORIES, name) ? (name as Category) : 'other',
    reason: reason.trim().slice(0, LONGEST_REASON),
  };
}

/** The JSON object that ends a reply. One further up may be a quotation from the call. */
function lastObjectIn(reply: string): Record<string, unknown> {
  const text = reply.trimEnd().replace(/```$/, '').slice(-LONGEST_OBJECT);
  for (const { index } of text.matchAll(/\{/g)) {
    const value: unknown = attempt(() => JSON.parse(text.slice(index)));
    if (isRecord(value)) return value;
  }
  return {};
}
