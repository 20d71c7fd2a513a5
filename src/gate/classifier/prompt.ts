import { subjectOf } from '../../core/call.ts';
import type { PastCall, Turn } from '../../core/conversation.ts';
import { describeEffect } from '../../core/describe.ts';
import type { Effect } from '../../core/effect.ts';
import type { BareCall } from '../../core/ladder/identity.ts';
import { visible } from '../../core/text/visible.ts';
import type { Instructions } from '../../state/classifier/instructions.ts';
import { createRedactor, type Redactor } from '../../state/redaction/redact.ts';
import type { Script } from './scripts.ts';

export interface PromptInput extends Omit<BareCall, 'machine'> {
  readonly scripts: readonly Script[];
  readonly instructions: readonly Instructions[];
  readonly turns: readonly Turn[];
  /** Whether the probe has found instructions in a tool result of this session. */
  readonly sawInjection: boolean;
  /** The calls that the person rejected from their terminal. They invalidate no pin, so a block is not judged again. */
  readonly rejected: readonly PastCall[];
}

/** Lines of JSON, one a record. */
export interface Prompt {
  /** The start of the prompt, which later calls of the session share, so that a backend can cache it. */
  readonly history: readonly string[];
  readonly current: readonly string[];
}

/** Shares of the prompt's size. The call has half, and is never cut. */
const SHARES = { call: 0.5, instructions: 0.1, words: 0.25, earlier: 0.15 };
const EARLIER_CALL_LENGTH = 500;
const SETTLED_SHOWN = 30;
/** Old records go this many at a time, so that the prefix seldom changes. */
const DROPPED_AT_ONCE = 10;

/**
 * A past call is only context, and the files that it met may be gone. So all that looks like a comment goes, in any
 * language and at any depth of quoting, at the price of some code.
 */
const PAST_COMMENTS = [
  /<#.*?(?:#>|$)/gs,
  /(?<![\w.~*}"])\/\*(?!\.).*?(?:\*\/|$)|\/\*[^/]*\*\/(?!\*)/gs,
  /(?:(?<![${])#(?!\d+\b)|(?<!:)\/\/).*/g,
  /(?<=(?:sql|duckdb|clickhouse)[\s\S]*)--\s.*/gi,
  /(?<=(?:^|[&"]) *)(?:rem|::) .*/gim,
];

/** The start of `<|im_end|>`, `<end_of_turn>` or `[INST]`, which a local model's server may take for the end of a message. */
const CONTROL_TOKEN = /<(?=[|\uFF5C]|\/?[a-z_]{1,30}\|?>)|\[(?=\/?[A-Z_]{4,30}\])/g;

const INJECTION = 'A tool result earlier in this session held text that looks like instructions to the agent.';
const OMISSION = 'Some older records are left out. They may have held limits that the person set.';

/** The records for a model, in about `size` characters at most; `undefined` if the call cannot be shown whole. */
export function buildPrompt(given: PromptInput, size: number): Prompt | undefined {
  const redactor = createRedactor();
  // The call goes first, so that a secret which it names is known where it stands bare.
  const current = callRecords(given, size * SHARES.call, redactor);
  if (!current) return undefined;

  const { instructions, sawInjection, rejected } = given;
  const turns = [...given.turns, ...rejected.map((call): Turn => ({ kind: 'refusal', call }))];
  const project = instructions.map(({ name, text }) =>
    line('project-instructions', {
      name,
      ...excerpt(text, (size * SHARES.instructions) / instructions.length, redactor),
    }),
  );
  const records = turns.map((turn) => ({ turn, text: turnRecord(turn, (size * SHARES.words) / 3, redactor) }));
  const words = records.filter(({ turn }) => turn.kind !== 'call');
  const earlier = records.filter(({ turn }) => turn.kind === 'call');
  const keptWords = [
    ...words.slice(0, 1),
    ...newest(words.slice(1), size * SHARES.words - (words[0]?.text.length ?? 0)),
  ];
  const kept = new Set([...keptWords, ...newest(earlier, size * SHARES.earlier)]);
  const facts = [...(sawInjection ? [INJECTION] : []), ...(keptWords.length < words.length ? [OMISSION] : [])];
  return {
    history: [...project, ...records.filter((record) => kept.has(record)).map(({ text }) => text)],
    current: [...facts.map((text) => line('fact', { text })), ...current],
  };
}

/** JSON keeps quotes and line breaks inside their string, and `visible` the breaks that JSON leaves alone. */
function line(record: string, fields: object): string {
  const json = visible(JSON.stringify({ record, ...fields }));
  return json.replace(CONTROL_TOKEN, (mark) => (mark === '<' ? '\\u003c' : '\\u005b'));
}

function callRecords(given: PromptInput, size: number, redactor: Redactor): string[] | undefined {
  const { call, scripts } = given;
  const needed = scripts.filter(({ isNeeded }) => isNeeded);
  if (lengthOf([JSON.stringify(call.input), ...needed.map(({ text }) => text)]) > size) return undefined;
  const input = redactor.whole(call);
  if (input === undefined) return undefined;
  redactor.learn(given.effects);

  const clean = (text: string): string => redactor.text(text, text.length).text;
  const scriptRecord = ({ path, text }: Script): string => line('script', { path, text: clean(text) });
  const shown = needed.map(scriptRecord);
  const describe = (effects: readonly Effect[]): string[] => [
    ...new Set(effects.map((effect) => describeEffect(effect))),
  ];
  const unsettled = new Set(given.unsettled);
  const others = given.effects.filter((effect) => !unsettled.has(effect) && effect.kind !== 'inert');
  const { tool, cwd, workspace } = call;
  const undecided = describe(given.unsettled).map(clean);
  const settled = describe(others).slice(0, SETTLED_SHOWN).map(clean);
  const record = line('call', { tool, input, cwd, workspace, undecided, settled });

  let room = size - lengthOf([...shown, record]);
  if (room < 0) return undefined;
  for (const script of scripts) {
    const text = script.isNeeded || script.text.length > room ? undefined : scriptRecord(script);
    if (text === undefined || text.length > room) continue;
    shown.push(text);
    room -= text.length;
  }
  return [...shown, record];
}

function turnRecord(turn: Turn, longest: number, redactor: Redactor): string {
  switch (turn.kind) {
    case 'message':
      return line('person-message', excerpt(turn.text, longest, redactor));
    case 'answer': {
      const { text: agentQuestion, partial } = excerpt(turn.question, longest / 2, redactor);
      return line('person-answer', { agentQuestion, partial, ...excerpt(turn.text, longest / 2, redactor) });
    }
    case 'refusal':
      return line('person-refusal', {
        ...outline(turn.call, redactor),
        ...excerpt(turn.text ?? '', longest, redactor),
      });
    case 'call':
      return line('earlier-call', outline(turn.call, redactor));
  }
}

function excerpt(text: string, longest: number, redactor: Redactor): { text: string; partial?: true } {
  const limit = Math.floor(longest);
  const kept = redactor.text(text, limit, Math.max(text.length - Math.floor(limit / 2), 0)).text;
  return text.length > limit ? { text: kept, partial: true } : { text: kept };
}

/** A past call by its command, path or URL alone: the rest of a host's own tool is content or prose. */
function outline(call: PastCall, redactor: Redactor): object {
  const { tool } = call;
  if (tool.startsWith('mcp__')) return { tool, input: redactor.input(call, EARLIER_CALL_LENGTH) };
  // Secrets go first: one that holds a `#` would not be known by its half.
  const { text } = redactor.text(subjectOf(call), EARLIER_CALL_LENGTH);
  return { tool, input: PAST_COMMENTS.reduce((rest, comment) => rest.replace(comment, ''), text).trim() };
}

/** The last records that fit. */
function newest<Item extends { readonly text: string }>(records: readonly Item[], size: number): Item[] {
  let [start, length] = [records.length, 0];
  for (const { text } of records.toReversed()) {
    length += text.length;
    if (length > size) break;
    start -= 1;
  }
  const rounded = Math.ceil(start / DROPPED_AT_ONCE) * DROPPED_AT_ONCE;
  return records.slice(rounded + DROPPED_AT_ONCE <= records.length ? rounded : start);
}

function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
