import { type Call, subjectOf } from '../../core/call.ts';
import type { Effect, Invocation, Span } from '../../core/effect.ts';
import type { CallResult } from '../../core/observation.ts';
import type { OwnContainer } from '../../core/running.ts';
import { isLiteral } from '../../core/text/holes.ts';
import type { Expectation } from './container-format.ts';

/**
 * Decides whether a call's result proves that it created a container. That the call was allowed proves nothing:
 * `docker run --name db` fails if the person already has a `db`, and `docker compose up` takes over an existing
 * project.
 */

type ExpectedContainer = Expectation['claims'][number];

const ID_LINE = /^[\da-f]{64}$/gm;
const REFUSAL = /is already in use|Error response from daemon: Conflict/;
/** Commands that cannot fake a container id or a line of Compose's output, unless their arguments spell it out. */
const PLAIN_COMMANDS = [
  /^(?:cd|sleep|true|:|unset|pg_isready|mkdir|rm|kill|pkill|seq|break|test|\[)(?: |$)/,
  /^(?:set -[euo]+(?: pipefail)?|export \w+=.*|(?:head|tail)(?: -n)?(?: -?\d+)?|echo(?: (?!-)[^*?[]*)?)$/,
  /^(?:docker|podman)(?:[ -]compose)? (?:rm|stop|kill|down|pull|exec|ps(?!.* (?:--no-trunc|--format)))\b/,
];
const IMITATION = /[\da-f]{12}|created|\\/i;
/**
 * Shell syntax that can print chosen text: an input redirection for a filter, and the error message of `${name:?text}`.
 */
const PRINTING_SYNTAX = /<|\$\{\w+:?\?/;
/** Builtins with which a shell can exit with status 0 although a command failed. */
const HIDES_FAILURE = /^(?:exit|exec|return|trap|eval|source|\.|alias)$/;

export function expectationOf(call: Call, effects: readonly Effect[]): Expectation | undefined {
  const text = subjectOf(call);
  const changes = effects.flatMap((effect) =>
    effect.kind === 'service' && effect.containers ? { ...effect, ...effect.containers } : [],
  );
  const creations = changes.filter(({ creates }) => creates !== undefined);
  const commands = [...new Map(effects.map(({ invocation, span }) => [invocation, span]))].filter(
    ([{ parent }]) => parent,
  );
  const isStraight = !commands.some(([{ program }]) => HIDES_FAILURE.test(program));
  const claims = changes.flatMap(({ creates, span }, index): ExpectedContainer[] => {
    if (!creates) return [];
    const isDecisive =
      isStraight &&
      // If a command has several possible readings, only one of their containers is really created.
      creations.filter((other) => other.span.start === span.start).length === 1 &&
      creates.kind !== 'project' &&
      creates.isTyped &&
      endsChain(
        text,
        span,
        commands.map(([, each]) => each),
      );
    const isRemoved = changes
      .slice(index + 1)
      .some(({ removes = [] }) => removes === 'all' || creates.keys.some((key) => removes.includes(key)));
    return [{ ...creates, isDecisive, isRemoved }];
  });
  const trustsOutput =
    !PRINTING_SYNTAX.test(text) &&
    !effects.some(({ kind }) => kind === 'unknown') &&
    creations.every(({ creates }) => creates?.kind !== 'attached') &&
    commands.every(([invocation]) => creations.some((each) => each.invocation === invocation) || isPlain(invocation));
  return claims.length > 0 && call.tool === 'Bash' ? { claims, trustsOutput } : undefined;
}

function isPlain({ program, args }: Invocation): boolean {
  const line = [program, ...args].join(' ');
  return isLiteral(line) && PLAIN_COMMANDS.some((pattern) => pattern.test(line)) && !IMITATION.test(line);
}

/** Whether a command stands in the call's last list, and that list is joined by nothing but `&&`. */
function endsChain(text: string, span: Span, spans: readonly Span[]): boolean {
  const outline = (from: number, to: number): string => {
    const characters = text.slice(from, to).split('');
    for (const { start, end } of spans) if (start >= from && end <= to) characters.fill('c', start - from, end - from);
    return characters
      .join('')
      .replace(/c+/g, 'c')
      .replace(/\\\n|(?<=^|\s)#.*/g, '')
      .replace(/(&&|\|)\s+/g, '$1')
      .replace(/[ \t]/g, '');
  };
  const [before, after] = [outline(0, span.start), outline(span.end, text.length)];
  return /^[c;\n&|]*$/.test(before) && /(?:^|[;\n])(?:c&&)*$/.test(before) && /^(?:&&c)*[;\n]*$/.test(after);
}

export function provenBy({ claims, trustsOutput }: Expectation, { result, succeeded }: CallResult): OwnContainer[] {
  const output = textsIn(result).join('\n').replaceAll('\r', '');
  if (REFUSAL.test(output)) return [];
  const detached = claims.filter(({ kind }) => kind === 'detached');
  const ids = [...new Set(trustsOutput ? output.match(ID_LINE) : [])];
  return claims.flatMap((claim): OwnContainer[] => {
    const { keys, isTransient, isDecisive, isRemoved } = claim;
    if (isRemoved) return [];
    if (claim.kind === 'project') return trustsOutput && claims.length === 1 ? newProject(claim, output) : [];
    const id = ids.length === detached.length ? ids[detached.indexOf(claim)] : undefined;
    if (id !== undefined) return [{ keys: [...keys, `${claim.engine} ${id}`], isTransient }];
    return succeeded && isDecisive && keys.length > 0 ? [{ keys, isTransient }] : [];
  });
}

function textsIn(result: unknown): string[] {
  return typeof result === 'string' ? [result] : Object.values(result ?? {}).flatMap(textsIn);
}

/** A project was not there before if Compose says that it created a network, and a container for every service. */
function newProject(
  { keys, services, volumes }: ExpectedContainer & { kind: 'project' },
  output: string,
): OwnContainer[] {
  const named = (kind: string, state: string): string[] =>
    [...output.matchAll(new RegExp(`^[ ✔]*${kind} "?([\\w.-]+)"? +${state}\\b`, 'gm'))].map(([, name = '']) => name);
  const created = named('Container', 'Created');
  const isNew =
    named('Network', 'Created').length > 0 &&
    new Set(created.map((name) => name.replace(/[-_]\d+$/, ''))).size >= services &&
    named('Container', '\\w+').every((name) => created.includes(name)) &&
    !/orphan|recreat/i.test(output);
  return isNew ? [{ keys, ownsVolumes: new Set(named('Volume', 'Created')).size >= volumes }] : [];
}
