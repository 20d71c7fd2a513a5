import type { Span } from '../../core/effect.ts';
import { RETRIES } from '../../core/render.ts';
import type { Decision, RenderedVerdict } from '../../core/verdict.ts';
import { DECISION_STYLES, field, firstPart, paint, visible } from './terminal.ts';

/** Characters shown of a span, and on each side of it. */
const SPAN_WIDTH = 70;
const CONTEXT_WIDTH = 30;
const MOST_EFFECTS = 40;

/** A decision in its colour, padded to line up in a column. */
export function showDecision(decision: Decision): string {
  return paint(DECISION_STYLES[decision], decision.padEnd('allow'.length));
}

/** A call's subject, with its tool unless that is plain. */
export function titleOf(tool: string, subject: string): string {
  return subject === tool || tool === 'Bash' ? subject : `${tool}(${subject})`;
}

function lastPart(text: string, width: number): string {
  return visible(text.length > width ? `…${text.slice(-width)}` : text);
}

/** The lines that explain a verdict to a person. `subject` is the text that its spans point into. */
export function showVerdict(subject: string, verdict: RenderedVerdict): string[] {
  const { decision, layer, rule, score, reason, retry, next, span } = verdict;
  const scored = score === undefined ? '' : `, score ${score}`;
  const marked =
    span && decision !== 'allow' ? markSpan(subject, span, decision) : [firstPart(subject, SPAN_WIDTH + CONTEXT_WIDTH)];
  return [
    `${paint('bold', showDecision(decision))}  layer ${visible(layer)}, rule ${visible(rule)}${scored}`,
    '',
    ...marked.map((line) => `  ${line}`),
    '',
    field('Why', reason),
    ...(retry ? [field('Retry', RETRIES[retry].person)] : []),
    ...(next ? [field('Next', next)] : []),
    ...showEffects(verdict),
  ];
}

function showEffects({ effects }: RenderedVerdict): string[] {
  if (effects.length === 0) return [];
  const lines = effects
    .slice(0, MOST_EFFECTS)
    .map(
      ({ decision, summary, rule }) =>
        `  ${showDecision(decision)}  ${visible(summary)}  ${paint('dim', visible(rule))}`,
    );
  const more = effects.length - MOST_EFFECTS;
  return ['', paint('dim', 'Effects'), ...lines, ...(more > 0 ? [`  and ${more} more, which --json lists`] : [])];
}

/** The line on which a span starts, with the span underlined. */
function markSpan(subject: string, { start, end }: Span, decision: Decision): string[] {
  const earlier = subject.slice(0, start).split('\n');
  const [rest = ''] = subject.slice(start).split('\n', 1);
  const number = subject.includes('\n') ? `line ${earlier.length}: ` : '';
  const before = number + lastPart(earlier.at(-1) ?? '', CONTEXT_WIDTH);
  const inside = firstPart(rest.slice(0, end - start), SPAN_WIDTH);
  const after = firstPart(rest.slice(end - start), CONTEXT_WIDTH);
  const style = DECISION_STYLES[decision];
  return [
    before + paint(style, inside) + after,
    ' '.repeat([...before].length) + paint(style, '^'.repeat([...inside].length || 1)),
  ];
}
