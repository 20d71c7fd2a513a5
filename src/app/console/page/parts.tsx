import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { UNSEEN, visible } from '../../../core/text/visible.ts';
import type { Decision } from '../../../core/verdict.ts';
import type { ActionState } from './client.ts';

const AROUND_UNSEEN = new RegExp(`(${UNSEEN}+)`, 'u');

/** Text from outside. What would be unseen is shown as an escape, set apart from a backslash that was typed. */
export function Text({ of = '' }: { readonly of?: string }): VNode {
  const pieces = of.split(AROUND_UNSEEN).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return (
      <Fragment key={index}>
        <span class="escape">{visible(piece)}</span>
        {piece.includes('\n') && <br />}
      </Fragment>
    );
  });
  return <bdi dir="ltr">{pieces}</bdi>;
}

export function Badge({ decision }: { readonly decision: Decision }): VNode {
  return <span class={`badge ${decision}`}>{decision}</span>;
}

export function Empty({ title, children }: { readonly title: string; readonly children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h3>{title}</h3>
      <p>{children}</p>
    </div>
  );
}

/** Why a view is out of date. It floats, and so moves nothing. */
export function Trouble({ error }: { readonly error?: string }): VNode {
  return (
    <div role="alert" class="trouble">
      {error && <p class="notice deny">{visible(error)}</p>}
    </div>
  );
}

/** How things stand, beside the buttons that change them. Its room is fixed, and a screen reader announces it. */
export function Outcome({ of, tone = '', children }: { of: ActionState; tone?: string; children?: string }): VNode {
  const text = of.isBusy ? 'One moment…' : [of.error && `That failed: ${of.error}`, children].filter(Boolean).join(' ');
  return (
    <p role="status" class={`outcome ${of.error ? 'deny' : tone}`}>
      <span>{visible(text)}</span>
    </p>
  );
}

/** Labelled facts. Those without a value are left out. */
export function Facts({ of }: { readonly of: Readonly<Record<string, string | undefined>> }): VNode {
  const known = Object.entries(of).filter(([, value]) => value);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Text of={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Commands or names under a title. Without any, it shows nothing. */
export function Listed({ title, of }: { readonly title: string; readonly of: readonly string[] }): VNode {
  return (
    <>
      {of.length > 0 && <h3>{title}</h3>}
      {of.map((text, index) => (
        <pre key={index}>
          <Text of={text} />
        </pre>
      ))}
    </>
  );
}
