type Entry<Value> = readonly [name: string, value: Value];

/** The root holds the name with the number 0. The digits of any other number give the path down to its node. */
interface Node<Value> {
  readonly entry: Entry<Value> | undefined;
  readonly below: readonly Tree<Value>[];
}

type Tree<Value> = Node<Value> | undefined;

const WIDTH = 8;

/**
 * A persistent (immutable) map from names to values. A new version shares all but one path of its tree with the old
 * one, so updating is cheap, and so is comparing the two. The names are in no particular order.
 */
export class Bindings<Value extends NonNullable<unknown>> implements Iterable<Entry<Value>> {
  readonly size: number;
  /** A number for each name that any related version has held. */
  readonly #numbers: Map<string, number>;
  readonly #root: Tree<Value>;

  private constructor(numbers: Map<string, number>, root: Tree<Value>, size: number) {
    this.#numbers = numbers;
    this.#root = root;
    this.size = size;
  }

  /**
   * Starts a new family of versions. It remembers every name that any of them holds, so do not keep it in a constant.
   */
  static empty<Value extends NonNullable<unknown>>(): Bindings<Value> {
    return new Bindings<Value>(new Map(), undefined, 0);
  }

  get(name: string): Value | undefined {
    let rest = this.#numbers.get(name);
    if (rest === undefined) return undefined;
    let node = this.#root;
    for (; node && rest > 0; rest = Math.floor((rest - 1) / WIDTH)) node = node.below[(rest - 1) % WIDTH];
    return node?.entry?.[1];
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** `undefined` takes the name out. */
  with(name: string, value: Value | undefined): Bindings<Value> {
    const before = this.get(name);
    if (before === value) return this;
    const number = this.#numbers.get(name) ?? this.#numbers.size;
    this.#numbers.set(name, number);
    const root = placed(this.#root, number, value === undefined ? undefined : [name, value]);
    return new Bindings(this.#numbers, root, this.size + Number(before === undefined) - Number(value === undefined));
  }

  withAll(entries: Iterable<Entry<Value>>): Bindings<Value> {
    let all: Bindings<Value> = this;
    for (const [name, value] of entries) all = all.with(name, value);
    return all;
  }

  /**
   * The names for which this version differs from all of `others`, counting a missing value as a value. They must be of
   * the same family. It is fastest with the most similar one first.
   */
  namesUnlike(others: readonly Bindings<Value>[]): string[] {
    if (others.includes(this)) return [];
    if (others.some((other) => other.#numbers !== this.#numbers)) throw new Error('the bindings are not related');
    const names: string[] = [];
    const compare = (own: Tree<Value>, theirs: readonly Tree<Value>[]): void => {
      if (theirs.includes(own)) return;
      const entry = own?.entry ?? theirs[0]?.entry;
      if (entry && theirs.every((node) => node?.entry?.[1] !== own?.entry?.[1])) names.push(entry[0]);
      for (let index = 0; index < WIDTH; index++) {
        const child = own?.below[index];
        if (child === theirs[0]?.below[index]) continue;
        const counterparts = theirs.map((node) => node?.below[index]);
        compare(child, counterparts);
      }
    };
    const roots = others.map((other) => other.#root);
    compare(this.#root, roots);
    return names;
  }

  [Symbol.iterator](): Iterator<Entry<Value>> {
    const nodes = [this.#root];
    for (const node of nodes) if (node) nodes.push(...node.below);
    return nodes.flatMap((node) => (node?.entry ? [node.entry] : [])).values();
  }
}

function placed<Value>(tree: Tree<Value>, number: number, entry: Entry<Value> | undefined): Node<Value> {
  if (number === 0) return { entry, below: tree?.below ?? [] };
  const below = tree?.below.slice() ?? [];
  const index = (number - 1) % WIDTH;
  below[index] = placed(below[index], Math.floor((number - 1) / WIDTH), entry);
  return { entry: tree?.entry, below };
}
