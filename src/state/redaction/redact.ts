import type { ToolUse } from '../../core/call.ts';
import type { Effect, Invocation, Span } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { memoised, recent } from '../../core/util/memo.ts';
import type { Secret } from './candidates.ts';
import { CUT, cutsFor, type Edited, edited } from './edits.ts';
import { findSecrets } from './find.ts';
import { type Cleaner, cleanJson, fitsDepth } from './json.ts';
import { KnownSecrets } from './known-secrets.ts';

const REDACTED = '[redacted]';

/** How far past a cut the search goes, so that a secret which straddles the cut is still seen for what it is. */
const OVERLAP = 2048;
const SHORT_TEXT = 200;
const MOST_COMMANDS = 200;
const LONGEST_COMMAND = 2000;

/** Folders, rules and the like come again in every record. */
const secretsInShort = recent(findSecrets);

export interface Redactor {
  /** Keeps about `limit` characters: the first ones, and those from `focus` on. */
  text(text: string, limit: number, focus?: number): Edited;
  /** A JSON value with about `limit` characters in all. A list of strings is read as a program's arguments. */
  value(value: unknown, limit: number): unknown;
  /** The same for a tool's input. */
  input(call: ToolUse, limit: number): ToolUse['input'];
  /** A tool's input with nothing cut; `undefined` if it is nested too deeply for that. */
  whole(call: ToolUse): unknown;
  /** Takes note of the secrets in the scripts that a call runs, which the summaries of its effects may repeat. */
  learn(effects: readonly Effect[]): void;
  /** Says that a text names what the call acts on. A value that appears unmarked in it is no secret, whatever the call calls it. */
  keep(text: string): void;
  /** Whether it has removed a value from a place where nothing marked it as a secret, or only its shape did. */
  hasGuessed(): boolean;
}

/** Whether a secret was taken out of a stored value. */
export function isRedacted(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(REDACTED);
}

/** Whether a stored value was too long to keep whole. */
export function isCutShort(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(CUT);
}

/** A process's command line, as one string. */
export function redactArguments(args: readonly string[], limit: number): string {
  return (createRedactor().value(args, limit) as string[]).join(' ');
}

/**
 * Makes text fit to store. A secret that it has seen once is also removed from all later text, where it may stand
 * without the name that revealed it, so pass a call before what was derived from it.
 */
export function createRedactor(): Redactor {
  const knownSecrets = new KnownSecrets();
  const secretsInLong = memoised(findSecrets);
  const secretsIn = (text: string): Secret[] => (text.length > SHORT_TEXT ? secretsInLong : secretsInShort)(text);
  let guessed = false;

  function redact(original: string, limit: number, focus: number, given: readonly Secret[], acts: boolean): Edited {
    const cuts = cutsFor(original.length, limit, focus);
    const searched = original.slice(0, Math.min(focus + limit, LIMITS.sourceBytes + limit) + OVERLAP);
    const secrets = [...given, ...secretsIn(searched)];
    const marked = secrets.flatMap(({ spans }) => spans);
    const learnt = secrets.filter(({ value }) => knownSecrets.learn(value));
    if (acts || learnt.length > 0) knownSecrets.spareOperands(searched, marked, acts ? undefined : learnt);
    const bare = knownSecrets.in(searched, marked);
    guessed ||= bare.length > 0 || hasGuess(secrets);
    if (cuts.length + marked.length + bare.length === 0) return { text: original, move: (span) => span };
    return edited(original, [...cuts, ...[...marked, ...bare].map((span: Span) => ({ ...span, text: REDACTED }))]);
  }

  /** A field may repeat a secret that only a later one reveals, so a value that has secrets is walked again. */
  function value(root: unknown, limit: number, tool = ''): unknown {
    const known = knownSecrets.size;
    const cleaner: Cleaner = {
      text: (text, room, given, acts) => redact(text, room, 0, given, acts).text,
      secret(found) {
        knownSecrets.learn(found);
        return REDACTED;
      },
    };
    const cleaned = cleanJson(root, limit, tool, cleaner);
    return knownSecrets.size === known ? cleaned : cleanJson(root, limit, tool, cleaner);
  }

  return {
    text: (text, limit, focus = 0) => redact(text, limit, focus, [], false),
    value: (root, limit) => value(root, limit),
    input: ({ tool, input }, limit) => value(input, limit, tool) as ToolUse['input'],
    whole: ({ tool, input }) => (fitsDepth(input) ? value(input, Number.MAX_SAFE_INTEGER, tool) : undefined),
    learn(effects) {
      for (const { program, args } of scriptedCommands(effects)) value([program, ...args], LONGEST_COMMAND);
    },
    keep(text) {
      if (knownSecrets.size > 0)
        knownSecrets.spareAll(
          text,
          secretsIn(text).flatMap(({ spans }) => spans),
        );
    },
    hasGuessed: () => guessed,
  };
}

/** The commands that were read from a file, and those that they start. */
function scriptedCommands(effects: readonly Effect[]): Invocation[] {
  const commands = new Set<Invocation>();
  for (const { kind, invocation } of effects) {
    const line: Invocation[] = [];
    for (let step: Invocation | undefined = invocation; step; step = step.parent) line.push(step);
    const scripted = kind === 'inert' ? [] : line.slice(0, line.findLastIndex(({ file }) => file) + 1);
    for (const command of scripted) commands.add(command);
    if (commands.size >= MOST_COMMANDS) break;
  }
  return [...commands];
}

function hasGuess(secrets: readonly Secret[]): boolean {
  const sure = new Set(secrets.flatMap(({ spans, isGuess }) => (isGuess ? [] : spans.map(({ end }) => end))));
  return secrets.some(({ spans, isGuess }) => isGuess && !spans.every(({ end }) => sure.has(end)));
}
