/** The words of a text, split at white space. Quotes mean nothing here. */
export function splitWords(text = ''): string[] {
  return text.match(/\S+/g) ?? [];
}
