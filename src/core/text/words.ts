/** The words of a text, split at white space. Quotes mean nothing here. */
export function splitWords(text = ''): string[] {
  return text.match(/\S+/g) ?? [];
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(splitWords(text));
}

/** A word in single quotes, escaped for the shell. */
export function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** At most `length` characters of a text, and an ellipsis if there were more. */
export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
