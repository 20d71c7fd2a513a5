import { derivedFrom } from '../../core/text/holes.ts';
import {
  Cell,
  type Collection,
  type Item,
  keyOf,
  MAX_ALTERNATIVES,
  signatureOf,
  texts,
  union,
  type Value,
} from './values.ts';

/** From this pass on, a value that is still growing is widened to a hole, so that evaluation reaches a fixed point. */
const WIDENING_PASS = 4;

/**
 * The abstract heap: every cell that holds values. Cells only grow, and the code is evaluated again whenever one grows
 * after it was read. So a read sees every value that can reach it, whatever the order at run time.
 */
export class Heap {
  pass = 0;
  isSettled = false;
  private ids = 0;
  private readonly made = new Map<object, Map<string, unknown>>();
  private readonly blur: (item: Item) => string;

  /** `blur` gives up on following an item, and returns the hole that stands for it. */
  constructor(blur: (item: Item) => string) {
    this.blur = blur;
  }

  beginPass(): void {
    this.pass++;
    this.isSettled = true;
  }

  read(cell: Cell): Value {
    cell.readIn = this.pass;
    return [...cell.items.values()];
  }

  add(cell: Cell, value: Value): void {
    for (const item of value) {
      if (cell.items.has(keyOf(item))) continue;
      const canGrow = item.kind === 'api' ? item.subject !== undefined : item.kind !== 'function';
      const isFull = cell.items.size >= MAX_ALTERNATIVES || (this.pass >= WIDENING_PASS && cell.items.size > 0);
      const [kept = item] = canGrow && isFull ? texts(derivedFrom(this.blur(item))) : [item];
      if (cell.items.has(keyOf(kept))) continue;
      cell.items.set(keyOf(kept), kept);
      if (cell.readIn === this.pass) this.isSettled = false;
    }
  }

  /**
   * Returns the object for a place in the code and a key, creating it on first use. Every pass gets the same object.
   */
  at<Made>(site: object, key: string, make: (id: number) => Made): Made {
    const known = this.made.get(site) ?? new Map<string, unknown>();
    this.made.set(site, known);
    if (!known.has(key)) known.set(key, make(++this.ids));
    return known.get(key) as Made;
  }

  collection(site: object, kind: Collection['kind'], fields: ReadonlyMap<string, Value>, rest: Value = []): Collection {
    const key = `${kind} ${JSON.stringify([...fields.keys()])} ${signatureOf(fields.values())}`;
    const made = this.at(site, key, (id): Collection => ({ kind, id, fields: new Map(), rest: new Cell() }));
    for (const [name, value] of fields) this.add(this.field(made, name), value);
    this.add(made.rest, rest);
    return made;
  }

  /** A list with exactly these items. */
  tuple(site: object, items: readonly Value[]): Value {
    return [this.collection(site, 'list', new Map(items.map((item, index) => [`${index}`, item])))];
  }

  /** A list with exactly these strings. */
  strings(site: object, all: readonly string[]): Value {
    const items = all.map((text) => texts(text));
    return this.tuple(site, items);
  }

  /** A list of any length, of which each item is one of these. */
  list(site: object, elements: Value): Value {
    return [this.collection(site, 'list', new Map(), elements)];
  }

  /**
   * The cell of a field that is about to be set. A new cell counts as read if `rest` was, since reading a missing field
   * reads `rest`.
   */
  field(collection: Collection, name: string): Cell {
    const known = collection.fields.get(name);
    if (known) return known;
    const cell = new Cell();
    cell.readIn = collection.rest.readIn;
    collection.fields.set(name, cell);
    return cell;
  }

  /** Everything that a collection holds. */
  contents({ fields, rest }: Collection): Value {
    return union(...[...fields.values(), rest].map((cell) => this.read(cell)));
  }

  /** The items of a list whose length and order are known. */
  itemsOf(item: Item): Value[] | undefined {
    if (item.kind !== 'list' || this.read(item.rest).length > 0) return undefined;
    return [...item.fields.values()].map((cell) => this.read(cell));
  }
}
