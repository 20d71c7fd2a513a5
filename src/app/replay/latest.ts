/** The value for a key: the remembered one, or else that of `compute`. */
type Latest<Value> = (key: string, compute: () => Value) => Value;

/** Remembers the last `size` keys at least, and never more than twice as many. */
export function keepLatest<Value>(size: number): Latest<Value> {
  let [young, old] = [new Map<string, Value>(), new Map<string, Value>()];
  return (key, compute) => {
    const value = young.get(key) ?? old.get(key) ?? compute();
    if (young.set(key, value).size >= size) [young, old] = [new Map(), young];
    return value;
  };
}
