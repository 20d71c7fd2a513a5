/** Computes a value on first use. */
export function once<Value>(compute: () => Value): () => Value {
  let known: { readonly value: Value } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** Computes the value for each key on first use. */
export function memoised<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as Value;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

/** The same for an object that never changes, for as long as it is in use. */
export function perObject<Key extends object, Value extends object>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const found = known.get(key);
    if (found) return found;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

/** Values that are kept from call to call. All are forgotten when they grow too large together. */
export class Cache<Value> {
  private readonly known = new Map<string, Value>();
  private readonly limit: number;
  private size = 0;

  /** The limit is on the characters of the keys, and the sizes given for the values. */
  constructor(limit: number) {
    this.limit = limit;
  }

  get(key: string): Value | undefined {
    return this.known.get(key);
  }

  set(key: string, value: Value, size = 0): void {
    if (this.known.has(key) || key.length + size > this.limit) return;
    if (this.size + key.length + size > this.limit) {
      this.known.clear();
      this.size = 0;
    }
    this.size += key.length + size;
    this.known.set(key, value);
  }
}

const RECENT_CHARACTERS = 100_000;

/** Keeps the latest values of a function that depends on nothing but its key. */
export function recent<Value extends NonNullable<unknown>>(
  compute: (key: string) => Value,
  limit = RECENT_CHARACTERS,
): (key: string) => Value {
  const cache = new Cache<Value>(limit);
  return (key) => {
    const found = cache.get(key);
    if (found !== undefined) return found;
    // A key that was cut from a longer text would keep all of that in memory.
    const copy: string = JSON.parse(JSON.stringify(key));
    const value = compute(copy);
    cache.set(copy, value);
    return value;
  };
}

/** Adds an item to the list that an index keeps under a key. */
export function listIn<Key, Item>(index: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!index.get(key)?.push(item)) index.set(key, [item]);
}
