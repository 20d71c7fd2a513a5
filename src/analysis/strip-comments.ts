import type { Call } from '../core/call.ts';
import type { Effect, Invocation, Span } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import { withoutHoles } from '../core/text/holes.ts';
import { analyse } from './analyse.ts';
import type { Settings } from './engine/analysis.ts';
import { Trace, type TracedCode } from './engine/trace.ts';

/**
 * Takes the comments out of a call and of the files that it runs. The analysis says which code there is, so no wrapper,
 * host or variable needs a case of its own. Hiding code would be worse than showing a comment: where code stands inside
 * other code, a cut is kept only if a new analysis finds that much less comment, and the same things done.
 */

interface Bare {
  readonly call: Call;
  /** Reads the call's scripts without their comments. */
  readonly machine: Machine;
}

/** The call's inputs and scripts, each by its original text. */
type Texts = ReadonlyMap<string, string>;

interface Commented extends TracedCode {
  readonly comments: readonly Span[];
}

interface Survey {
  readonly sources: readonly Commented[];
  /** What is done, apart from handing code on. */
  readonly behaviour: string;
  readonly lettersInComments: number;
}

const MOST_TRIES = 300;
const MOST_MS = 3000;
/** For a language with no parser here: a line that starts like a comment, and plain words after a `#` at the end of one. */
const LIKELY_COMMENT =
  /(?<=^[ \t@]{0,80})(?:#(?!\{)|(?:\/\/|--|::|rem(?= \w)) ).*|(?<=[ \t])(?:#|--) [\p{L}\p{N} .,:!?'()-]{0,200}$/gimu;
/** These look like comments, but choose an interpreter, an encoding, a package or a job's settings. */
const DIRECTIVE = /^#!\s*\/|^#.{0,20}coding[:=]|^# (?:\/\/\/|dependencies\b)|^#(?:SBATCH|PBS)\b|^\/\W*@jsx/;
/** Quoting and variables can break a comment up, so it is also looked for by ever smaller parts. */
const PARTS = [/.+/gs, /[\p{L}\p{N}][\p{L}\p{N} .,:!?-]*/gu, /[\p{L}\p{N}]+/gu];

export function withoutComments(call: Call, machine: Machine, settings: Settings): Bare {
  const deadline = machine.now() + MOST_MS;
  const read = (texts: Texts): Survey => surveyOf(rewritten(call, machine, texts), settings);
  let survey = read(new Map());
  if (commented(survey).size === 0 || machine.now() > deadline) return { call, machine };
  let texts: Texts = withoutOwnComments(textsOf(call, machine, survey.sources), survey.sources);
  survey = read(texts);

  let tries = 0;
  const mayTry = (): boolean => tries < MOST_TRIES && machine.now() < deadline;
  function replace(from: string, to: string): void {
    const letters = lettersIn(from) - lettersIn(to);
    for (const [original, at] of mayTry() ? placesOf(from, texts) : []) {
      const text = texts.get(original) ?? '';
      const proposed = new Map(texts).set(original, text.slice(0, at) + to + text.slice(at + from.length));
      const after = read(proposed);
      tries += 1;
      if (after.behaviour === survey.behaviour && after.lettersInComments <= survey.lettersInComments - letters)
        [texts, survey] = [proposed, after];
      if (!mayTry()) return;
    }
  }

  for (const text of commented(survey).keys()) {
    const comments = mayTry() && commented(survey).get(text);
    if (comments) replace(text.trim(), cut(text, comments).trim());
  }
  for (const pattern of PARTS) {
    const comments = [...commented(survey)].flatMap(([text, spans]) => spans.map((span) => textAt(text, span)));
    for (const part of new Set(comments.flatMap((comment) => comment.match(pattern) ?? [])))
      if (lettersIn(part) > 0) replace(part, gapFor(part));
  }
  return rewritten(call, machine, texts);
}

/** Where a part stands as whole words, the last place first, so that a cut moves none of the others. */
function placesOf(part: string, texts: Texts): (readonly [original: string, at: number])[] {
  return [...texts].flatMap(([original, text]) => {
    const places: number[] = [];
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) places.push(at);
    const whole = places.filter((at) => !isInWord(text, at) && !isInWord(text, at + part.length));
    return whole.reverse().map((at) => [original, at] as const);
  });
}

function textsOf({ input }: Call, machine: Machine, sources: readonly TracedCode[]): string[] {
  const files = new Set(sources.flatMap(({ file }) => file ?? []));
  const texts = [...Object.values(input), ...[...files].map((file) => machine.readText(file))];
  return texts.filter((text) => typeof text === 'string');
}

/** Cuts the comments from each text that was parsed as a whole and in only one way. Such cuts need no check. */
function withoutOwnComments(texts: readonly string[], sources: readonly Commented[]): Texts {
  return new Map(
    texts.map((text) => {
      const followed = withoutHoles(text);
      const own = sources.filter((source) => source.findComments && source.text === followed);
      const [only, other] = new Set([...new Set(own.map(({ comments }) => comments))].map((spans) => cut(text, spans)));
      return [text, other === undefined ? (only ?? text) : text];
    }),
  );
}

function rewritten(call: Call, machine: Machine, texts: Texts): Bare {
  const current = <Value>(value: Value): Value | string =>
    typeof value === 'string' ? (texts.get(value) ?? value) : value;
  const input = Object.fromEntries(Object.entries(call.input).map(([key, value]) => [key, current(value)]));
  return {
    call: { ...call, input },
    machine: { ...machine, readText: (...file) => current(machine.readText(...file)) },
  };
}

function surveyOf({ call, machine }: Bare, settings: Settings): Survey {
  const trace = new Trace();
  const effects = analyse(call, machine, settings, trace);
  const sources = withComments(trace.sources);
  const letters = sources.flatMap(({ text, comments }) => comments.map((span) => lettersIn(textAt(text, span))));
  return { sources, behaviour: behaviourOf(effects, trace), lettersInComments: letters.reduce((a, b) => a + b, 0) };
}

function withComments(sources: readonly TracedCode[]): Commented[] {
  const parsed = new Set(sources.flatMap(({ text, findComments }) => (findComments ? [text] : [])));
  const known = new Map<string, Pick<Commented, 'findComments' | 'comments'>>();
  return sources.flatMap((source) => {
    const { text, findComments } = source;
    if (!findComments && parsed.has(text)) return [];
    const last = known.get(text);
    const comments =
      last && last.findComments === findComments
        ? last.comments
        : (findComments ?? likelyComments)(text).filter((span) => !DIRECTIVE.test(textAt(text, span)));
    known.set(text, { findComments, comments });
    return [{ ...source, comments }];
  });
}

function likelyComments(text: string): Span[] {
  return [...text.matchAll(LIKELY_COMMENT)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

function commented({ sources }: Survey): Map<string, readonly Span[]> {
  return new Map(sources.flatMap(({ text, comments }) => (comments.length > 0 ? [[text, comments]] : [])));
}

/** The effects, with all that their programs are given. Where code is only passed on or run, its text is left out. */
function behaviourOf(effects: readonly Effect[], { sources, programs }: Trace): string {
  const carriers = new Set<Invocation>();
  for (const { invocation } of sources)
    for (let step: Invocation | undefined = invocation; step; step = step.parent) carriers.add(step);
  const scripts = new Set(sources.map(({ file }) => file));
  const code = new Set(sources.map(({ text }) => text.trim()));

  const parts = effects.map(({ span: _, invocation, ...act }) => {
    if (act.kind === 'write') return scripts.has(act.target.path) ? { ...act, content: undefined } : act;
    if (act.kind === 'inert' || act.kind === 'read' || act.kind === 'delete') return act;
    if (carriers.has(invocation)) return { ...act, what: undefined };
    const { stdin, env = [] } = programs.get(invocation)?.frame ?? {};
    return [act, invocation.program, invocation.args, stdin, [...env].filter(([, value]) => !code.has(value.trim()))];
  });
  return JSON.stringify(parts);
}

/** Each comment goes with the blanks before it. */
function cut(text: string, comments: readonly Span[]): string {
  const kept = comments.map((span, index) => {
    const before = text.slice(comments[index - 1]?.end ?? 0, span.start);
    return before.replace(/(?<![ \t])[ \t]+$/, '') + gapFor(textAt(text, span));
  });
  return kept.join('') + text.slice(comments.at(-1)?.end ?? 0);
}

/** What replaces a comment. A block comment leaves whitespace, so that the tokens around it do not join. */
function gapFor(comment: string): string {
  if (!/^(?:\/\*|<#)/.test(comment)) return '';
  return comment.startsWith('/') && comment.includes('\n') ? '\n' : ' ';
}

function textAt(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

function lettersIn(text: string): number {
  return text.replace(/[^\p{L}\p{N}]/gu, '').length;
}

function isInWord(text: string, at: number): boolean {
  return at > 0 && /^[\p{L}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));
}
