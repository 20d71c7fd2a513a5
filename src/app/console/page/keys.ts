import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

const STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Moves the focus among the buttons of a long list, so that the list needs only one stop for Tab. */
export function moveFocus(event: KeyboardEvent & { readonly currentTarget: Element }): void {
  const step = STEPS[event.key];
  if (!step || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  buttons[buttons.findIndex((button) => button.matches(':focus')) + step]?.focus();
}

/** Gives the focus to a control when a key is pressed anywhere but in it. */
export function useFocusKey<Control extends HTMLElement>(key: string): RefObject<Control | null> {
  const control = useRef<Control>(null);
  useEffect(() => {
    function focus(event: KeyboardEvent): void {
      if (event.key !== key || event.ctrlKey || event.metaKey || event.target === control.current) return;
      event.preventDefault();
      control.current?.focus();
    }
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, [key]);
  return control;
}
