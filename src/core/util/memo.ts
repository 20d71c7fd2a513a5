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

/** Like `memoised`, for keys that are immutable objects. A value is kept for as long as its key is in use. */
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

/** A cache that lasts across calls. It is cleared entirely when it grows past its limit. */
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

/** Memoises a pure function of a string in a `Cache` of limited size. */
export function recent<Value extends NonNullable<unknown>>(
  compute: (key: string) => Value,
  limit = RECENT_CHARACTERS,
): (key: string) => Value {
  const cache = new Cache<Value>(limit);
  return (key) => {
    const found = cache.get(key);
    if (found !== undefined) return found;
    // Copy the key: V8 keeps a whole string in memory for as long as a slice of it is in use.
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
