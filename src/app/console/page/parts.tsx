import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { UNSEEN, visible } from '../../../core/text/visible.ts';
import type { Decision } from '../../../core/verdict.ts';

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

/** The result of an action or a query, which a screen reader announces. */
export function Notice({ done, error }: { readonly done?: string; readonly error?: string }): VNode {
  return (
    <div role="status" class="notices">
      {done && <p class="notice allow">{visible(done)}</p>}
      {error && <p class="notice deny">{visible(error)}</p>}
    </div>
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

interface ConfirmProps {
  readonly label: string;
  readonly tone: 'primary' | 'danger';
  readonly question: string;
  readonly children: ComponentChildren;
  onConfirm(): void;
}

/**
 * A button that asks first, so that a list which moves under the pointer cannot turn a click into another.
 * The focus starts on the question: a long text is then read from its start, and a second Enter agrees to nothing.
 */
export function Confirm({ label, tone, question, children, onConfirm }: ConfirmProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  function agree(): void {
    dialog.current?.close();
    onConfirm();
  }
  return (
    <>
      <button type="button" class={`button ${tone}`} onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-label={question}>
        <h2 tabIndex={-1} autofocus>
          {question}
        </h2>
        {children}
        <div class="actions">
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="button" class={`button ${tone}`} onClick={agree}>
            {label}
          </button>
        </div>
      </dialog>
    </>
  );
}
