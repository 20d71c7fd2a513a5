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
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

const RECENT_CHARACTERS = 200_000;

/**
 * The same for a function that is kept from call to call, and so may depend on nothing but its key. All is forgotten
 * when the keys grow too long together.
 */
export function recent<Value extends object | string | boolean>(
  compute: (key: string) => Value,
): (key: string) => Value {
  const known = new Map<string, Value>();
  let characters = 0;
  return (key) => {
    const found = known.get(key);
    if (found !== undefined) return found;
    characters += key.length;
    if (characters > RECENT_CHARACTERS) {
      known.clear();
      characters = key.length;
    }
    // A key that was cut from a longer text would keep all of that in memory.
    const own = structuredClone(key);
    const value = compute(own);
    known.set(own, value);
    return value;
  };
}
