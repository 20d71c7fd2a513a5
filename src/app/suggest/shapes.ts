import type { Call } from '../../core/call.ts';
import { type Effect, type Invocation, sharesFiles } from '../../core/effect.ts';
import { onlyLooks } from '../../core/policy/match/effect-rule.ts';
import { responsibleCommands } from '../../core/policy/match/matcher.ts';
import { quoted } from '../../core/text/words.ts';
import type { Grant } from '../../state/approvals/grants.ts';

/** What a grant would cover. */
export type Terms = Pick<Grant, 'subject' | 'readOnly'>;

/** The ways in which a grant could cover one call. */
export interface Shape {
  /** The command as it would really run, if one command causes all that is unsettled. */
  readonly words?: readonly string[];
  readonly readOnly: boolean;
  /** Covers that command, or that tool, and no other. */
  readonly exact?: Terms;
  /** Set if calls that differ can share a grant: those of one host, or those that begin with the same words. */
  readonly family?: { readonly host: string } | { readonly stem: readonly string[] };
}

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
/** Printable ASCII, without what a rule takes for a wildcard or a quote. */
const SPELLABLE = /^[ -&(-)+-~]+$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/i;
/** Of an unknown program, these most likely run or destroy whatever follows. */
const OPEN_ENDED = /^(?:exec|run|eval|x|sh|shell|ssh|rm|remove|del|delete|destroy|drop|purge)$/i;

/** `unsettled` are the call's effects that reached the last step of the ladder. */
export function shapeOf(call: Call, unsettled: readonly Effect[]): Shape {
  const readOnly = unsettled.every(onlyLooks);
  if (call.tool.startsWith('mcp__')) {
    // A name without its tool would stand for the whole server.
    return {
      readOnly,
      exact: /^mcp__(?=[\w.-]+$).+__./.test(call.tool) ? { subject: call.tool, readOnly } : undefined,
    };
  }
  const host = readOnly ? sole(unsettled.map(hostOf)) : undefined;
  if (call.tool === 'WebFetch' && host) return { readOnly, exact: { subject: `WebFetch(domain:${host})`, readOnly } };
  const words = call.tool === 'Bash' ? sole(unsettled.map((effect) => wordsBehind(effect, call))) : undefined;
  const exact = words && commandTerms(words, readOnly);
  if (host) return { words, readOnly, exact, family: { host } };

  const isUnknownProgram = unsettled.every((effect) => effect.kind === 'unknown' && effect.cause === 'program');
  const [, subcommand = ''] = words ?? [];
  const mayVary = words && SUBCOMMAND.test(subcommand) && (readOnly || isUnknownProgram);
  const family = mayVary && !words.some((word) => OPEN_ENDED.test(word)) ? { stem: words.slice(0, 2) } : undefined;
  return { words, readOnly, exact, family };
}

/** The narrowest terms for several calls of one family. */
export function sharedTerms(shapes: readonly Shape[]): Terms | undefined {
  const [first] = shapes;
  const exact = sole(shapes.map((shape) => shape.exact));
  if (exact || !first?.family) return exact;
  if ('host' in first.family) return { subject: first.family, readOnly: true };
  const { words = [], readOnly } = first;
  const differs = words.findIndex((word, at) => !SPELLABLE.test(word) || shapes.some((it) => it.words?.[at] !== word));
  return commandTerms(differs < 0 ? words : words.slice(0, differs), readOnly, ' *');
}

/** A word as a shell, or a rule, reads it back. */
export function spelt(word: string): string {
  return PLAIN_WORD.test(word) ? word : quoted(word);
}

function commandTerms(words: readonly string[], readOnly: boolean, rest = ''): Terms | undefined {
  if (words.length === 0 || !words.every((word) => SPELLABLE.test(word))) return undefined;
  return { subject: `Bash(${words.map(spelt).join(' ')}${rest})`, readOnly };
}

/** The innermost command on this machine that causes an effect. */
function wordsBehind(effect: Effect, call: Call): string[] | undefined {
  const isCommand = ({ parent, place }: Invocation): boolean => parent !== undefined && sharesFiles(place);
  const command = responsibleCommands(effect, { call }).find(isCommand);
  return command && [command.program, ...command.args];
}

function hostOf(effect: Effect): string | undefined {
  const host = effect.place.kind === 'ssh' ? effect.place.name : 'host' in effect && effect.host;
  return host && /^\w[\w.-]*$/.test(host) ? host : undefined;
}

/** The one value that all items have. */
function sole<Item>(items: readonly Item[]): Item | undefined {
  return new Set(items.map((item) => JSON.stringify(item))).size === 1 ? items[0] : undefined;
}
