import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface ButtonProps {
  readonly label: string;
  readonly tone?: 'primary' | 'danger';
  /** Unlike a `disabled` button, one that is off keeps the focus. */
  readonly isOff?: boolean;
  onClick(): void;
}

export function Button({ label, tone, isOff = false, onClick }: ButtonProps): VNode {
  return (
    <button type="button" class={`button ${tone ?? ''}`} aria-disabled={isOff} onClick={() => isOff || onClick()}>
      {label}
    </button>
  );
}

interface QuestionProps extends Omit<ButtonProps, 'onClick'> {
  readonly question: string;
  /** What the question takes for granted. If that changes while it is open, it can only be cancelled. */
  readonly premise?: string;
  /** Set while there is nothing to agree to. */
  readonly isUnready?: boolean;
  readonly children: ComponentChildren;
  onConfirm(): void;
}

/** A button that asks first. */
export function Confirm({ onOpen, ...props }: QuestionProps & { onOpen?(): void }): VNode {
  const [isOpen, setOpen] = useState(false);
  function open(): void {
    onOpen?.();
    setOpen(true);
  }
  return (
    <>
      <Button label={props.label} tone={props.tone} isOff={props.isOff} onClick={open} />
      {isOpen && <Question {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** The focus starts on the question: a long text is then read from its start, and a second Enter agrees to nothing. */
function Question(props: QuestionProps & { onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const { label, tone, question, premise } = useRef(props).current;
  const isOutdated = props.isOff || props.premise !== premise;
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function close(): void {
    dialog.current?.close();
    props.onClose();
  }
  function agree(): void {
    close();
    props.onConfirm();
  }
  return (
    <dialog ref={dialog} aria-label={question} onClose={props.onClose}>
      <h2 tabIndex={-1} autofocus>
        {question}
      </h2>
      {props.children}
      <div class="actions">
        <p role="alert" class="outcome deny">
          {isOutdated && <span>This was answered or changed elsewhere in the meantime.</span>}
        </p>
        <Button label="Cancel" onClick={close} />
        <Button label={label} tone={tone ?? 'primary'} isOff={isOutdated || props.isUnready} onClick={agree} />
      </div>
    </dialog>
  );
}
