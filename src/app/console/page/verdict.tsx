import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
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
}

/** A verdict with the part of the call that decided it marked, or the part that causes the chosen effect. */
export function Explanation({ subject, verdict }: Props): VNode {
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
      <Subject text={subject} marked={marked || undefined} />
      <Facts of={{ Why: reason, Retry: retry && RETRIES[retry].person, Next: next }} />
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
  return (
    <pre>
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
