import { type Call, subjectOf } from '../../core/call.ts';
import { type Effect, sharesFiles } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import { isRecord } from '../../core/read-call.ts';
import { masksIn } from '../../core/secrets/mask.ts';
import { isLiteral } from '../../core/text/holes.ts';

/**
 * Finds calls that would write a mask (see `core/secrets/mask.ts`) back, and so overwrite the secret that it stands
 * for.
 */

/** The fields of a tool's input that hold text to look for, or that only describe the call. */
const UNWRITTEN_KEY = /^(?:old|search|find|pattern|regex|description$)/i;
const SEARCH_PROGRAM = /^(?:[efz]?grep|rg|ag|ack|ugrep|findstr|select-string|sls|test|\[\[?)$/i;
const GIT_WITHOUT_CONTENT = /^(?:grep|log|commit)$/;
/** In a script for `sed`, `awk` or `perl`: a pattern between slashes that starts a command. */
const SCRIPT_PATTERN = /(?<=['";{] ?[s!]?\/)(?:[^/\\\n]|\\.){1,200}/g;

/** An effect for each change that would put a mask into a file or a service. */
export function maskedWrites(call: Call, effects: readonly Effect[], machine: Machine): Effect[] {
  const given = textsIn(call.input).flatMap(masksIn);
  if (given.length === 0) return [];
  const isShell = typeof call.input.command === 'string' && !call.tool.startsWith('mcp__');
  const carried = new Set(isShell ? masksIn(withoutSearches(subjectOf(call), effects)) : given);
  const takesAnything = isShell || call.tool.startsWith('mcp__');

  return effects.flatMap((effect): Effect[] => {
    const destination = destinationOf(effect, takesAnything);
    if (destination === undefined) return [];
    const content = (effect.kind === 'write' && effect.content) || '';
    const masks = content !== '' && isLiteral(content) ? masksIn(content) : [...masksIn(content), ...carried];
    // If the file already contains this mask, writing it again overwrites no secret.
    const isLocalFile = effect.kind === 'write' && sharesFiles(effect.place);
    const held = new Set(isLocalFile && masks.length > 0 ? masksIn(machine.readText(effect.target.real) ?? '') : []);
    if (masks.every((mask) => held.has(mask))) return [];
    const { place, span, invocation, definiteOnly } = effect;
    return [{ kind: 'secret', action: 'overwrite', what: destination, place, span, invocation, definiteOnly }];
  });
}

/** Where an effect would store the text that it is given. An unknown program or server may store any text. */
function destinationOf(effect: Effect, takesAnything: boolean): string | undefined {
  switch (effect.kind) {
    case 'write':
      return effect.mode === 'create' && !effect.content ? undefined : effect.target.path;
    case 'service':
      return effect.action === 'read' ? undefined : effect.service;
    case 'network':
      return effect.direction === 'send' ? effect.host : undefined;
    case 'system':
      return effect.action === 'elevate' ? undefined : effect.invocation.program;
    case 'safeguard':
      return effect.invocation.program;
    case 'unknown':
      return takesAnything && !effect.definiteOnly && !onlyMentions(effect) ? effect.invocation.program : undefined;
    default:
      return undefined;
  }
}

/** Whether a command only uses its arguments as a search pattern or a commit message. */
function onlyMentions({ invocation: { program, args } }: Effect): boolean {
  return SEARCH_PROGRAM.test(program) || (program === 'git' && args.some((word) => GIT_WITHOUT_CONTENT.test(word)));
}

/** A command line without the words that only mention a mask. */
function withoutSearches(source: string, effects: readonly Effect[]): string {
  const isKept = new Uint8Array(source.length).fill(1);
  const spans = new Map(effects.filter(onlyMentions).map(({ span }) => [span.start, span.end]));
  for (const [start, end] of spans) isKept.fill(0, start, end);
  return source.replace(/./gs, (character, index) => (isKept[index] ? character : ' ')).replace(SCRIPT_PATTERN, '');
}

/** The strings in a tool's input that may get written. Input from a library caller can be cyclic. */
function textsIn(input: unknown): string[] {
  const values = new Set([input]);
  for (const value of values) {
    if (Array.isArray(value)) for (const item of value) values.add(item);
    else if (isRecord(value)) for (const key in value) if (!UNWRITTEN_KEY.test(key)) values.add(value[key]);
  }
  return [...values].filter((value) => typeof value === 'string');
}
