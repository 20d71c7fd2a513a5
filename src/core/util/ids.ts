/** The one item whose id starts as the person typed it, in any letter case. It throws if there are several. */
export function findById<Item>(items: readonly Item[], typed: string, idOf: (item: Item) => string): Item | undefined {
  const start = typed.trim().toLowerCase();
  const [found, other] = start ? items.filter((item) => idOf(item).startsWith(start)) : [];
  if (other) throw new Error(`More than one id starts with "${typed}". Give more of it.`);
  return found;
}
