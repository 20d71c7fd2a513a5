/** Safe ways into parsed files, whose shape is whatever somebody wrote. */

export function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

/** The members of an object, or the items of an array. */
export function valuesOf(value: unknown): unknown[] {
  return entriesOf(value).map(([, member]) => member);
}

export function at(value: unknown, ...path: readonly string[]): unknown {
  return path.reduce((outer, key) => (outer as Record<string, unknown> | null | undefined)?.[key], value);
}

export function textAt(value: unknown, ...path: readonly string[]): string | undefined {
  return asText(at(value, ...path));
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function textsOf(value: unknown): string[] {
  return valuesOf(value).filter((item) => typeof item === 'string');
}
