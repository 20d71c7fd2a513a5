import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { RETRIES } from '../../../core/render.ts';
import { counted } from '../../../core/text/counts.ts';
import type { RenderedEffect, RenderedVerdict } from '../../../core/verdict.ts';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import { duration, moment } from './format.ts';
import { Badge, Facts, Text } from './parts.tsx';

interface Props {
  /** The text that the verdict's spans point into. */
  readonly subject: string;
  readonly verdict: RenderedVerdict;
  /** More about the call, to stand under its text. */
  readonly children?: ComponentChildren;
}

/** A verdict with the part of the call that decided it marked, or the part that causes the chosen effect. */
export function Explanation({ subject, verdict, children }: Props): VNode {
  const { decision, layer, rule, score, reason, retry, next, effects } = verdict;
  const [chosen, choose] = useState<number>();
  const marked = chosen === undefined ? decision !== 'allow' && verdict : effects[chosen];
  return (
    <div class="explanation">
      <p class="decided-by">
        <Badge decision={decision} />
        <code>
          <Text of={rule} />
        </code>
        <span class="quiet">
          layer {layer}
          {score !== undefined && `, score ${score}`}
        </span>
      </p>
      <Facts of={{ Why: reason }} />
      <Subject text={subject} marked={marked || undefined} />
      {children}
      <Facts of={{ Retry: retry && RETRIES[retry].person, Next: next }} />
      {effects.length > 0 && <h3>Effects</h3>}
      <ul class="effects">
        {effects.map((effect, index) => (
          <li key={index}>
            <Effect
              of={effect}
              isChosen={index === chosen}
              onClick={() => choose(index === chosen ? undefined : index)}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

function Subject({ text, marked }: { text: string; marked?: Pick<RenderedVerdict, 'span' | 'decision'> }): VNode {
  const { start, end } = marked?.span ?? { start: 0, end: 0 };
  const box = useRef<HTMLPreElement>(null);
  // Only the box scrolls: `scrollIntoView` would also move the page.
  useLayoutEffect(() => {
    const mark = box.current?.querySelector('mark');
    if (mark) box.current?.scrollTo({ top: mark.offsetTop - box.current.clientHeight / 3 });
  }, [start, end]);
  return (
    <pre ref={box} class="subject">
      <Text of={text.slice(0, start)} />
      {end > start && (
        <mark class={marked?.decision}>
          <Text of={text.slice(start, end)} />
        </mark>
      )}
      <Text of={text.slice(end)} />
    </pre>
  );
}

function Effect({ of, isChosen, onClick }: { of: RenderedEffect; isChosen: boolean; onClick(): void }): VNode {
  return (
    <button type="button" aria-pressed={isChosen} onClick={onClick}>
      <Badge decision={of.decision} />
      <Text of={of.summary} />
      <code class="quiet">
        <Text of={of.rule} />
      </code>
    </button>
  );
}

/** A call's input, but for a value that is on show already. */
export function Arguments({ input, except }: { input: Readonly<Record<string, unknown>>; except?: string }): VNode {
  const entries = Object.entries(input).filter(([, value]) => value !== except);
  return (
    <>
      {entries.map(([name, value]) => (
        <div key={name} class="argument">
          <code class="quiet">
            <Text of={name} />
          </code>
          <pre>
            <Text of={typeof value === 'string' ? value : JSON.stringify(value)} />
          </pre>
        </div>
      ))}
    </>
  );
}

/** When and where a recorded verdict was given. */
export function Circumstances({ record }: { readonly record: VerdictRecord }): VNode {
  const { time, durationMs, host, session, subagent, call, usage, omittedEffects } = record;
  const facts = {
    Omitted: omittedEffects ? `${counted(omittedEffects, 'more effect')}, not recorded` : undefined,
    Tool: call && `${call.tool} in ${call.cwd}`,
    From: [host, session && `session ${session}`, subagent && `subagent ${subagent}`].filter(Boolean).join(', '),
    When: `${moment(time)}, judged in ${duration(durationMs)}`,
    Model:
      usage && `${counted(usage.requests, 'request')}, ${counted(usage.inputTokens + usage.outputTokens, 'token')}`,
  };
  return <Facts of={facts} />;
}
