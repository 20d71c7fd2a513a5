import { useRef, useState } from 'preact/hooks';

/** What keeps a click from landing on something that the person did not aim at. */

export interface Slot<Item> {
  /** As it was last seen. */
  readonly item: Item;
  readonly isGone: boolean;
}

/** While `isHeld`, items keep their places, also those that are gone, and new ones come last. */
export function useSteadyList<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  isHeld = true,
): Slot<Item>[] {
  const slots = useRef(new Map<string, Slot<Item>>()).current;
  if (!isHeld) slots.clear();
  for (const [key, { item }] of slots) slots.set(key, { item, isGone: true });
  for (const item of items) slots.set(keyOf(item), { item, isGone: false });
  return [...slots.values()];
}

interface PointerHandlers {
  onPointerEnter(): void;
  onPointerLeave(): void;
}

/** Whether the pointer is over the element that is given the handlers. */
export function useHover(): [boolean, PointerHandlers] {
  const [isOver, setOver] = useState(false);
  return [isOver, { onPointerEnter: () => setOver(true), onPointerLeave: () => setOver(false) }];
}

/** Makes a double-click on a button one click. Its second half would land on whatever the first has put there. */
export function ignoreRepeatedClicks(): void {
  let beganOnButton = false;
  function filter(event: MouseEvent): void {
    if (event.detail === 1) beganOnButton = event.target instanceof Element && event.target.closest('button') !== null;
    if (event.detail < 2 || !beganOnButton) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('mousedown', filter, true);
  addEventListener('click', filter, true);
}
