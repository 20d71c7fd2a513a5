/** The words of a text, split at white space. Quotes mean nothing here. */
export function splitWords(text = ''): string[] {
  return text.match(/\S+/g) ?? [];
}

/** A word as the shell would read it back. */
export function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
