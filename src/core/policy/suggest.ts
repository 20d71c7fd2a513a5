/** The known word that a typed one is most likely a typo for. */
export function closest(typed: string, known: readonly string[]): string | undefined {
  const word = typed.trim().toLowerCase();
  const tolerance = Math.min(3, Math.ceil(word.length / 3));
  return known
    .filter((name) => Math.abs(name.length - word.length) <= tolerance)
    .map((name) => ({ name, slips: distance(word, name.toLowerCase()) }))
    .filter(({ slips }) => slips <= tolerance)
    .sort((a, b) => a.slips - b.slips)[0]?.name;
}

/** The end of a message about a word that is not known: the likely one, or else `otherwise`. */
export function suggest(typed: string, known: readonly string[], otherwise = `use one of ${known.join(', ')}`): string {
  const name = closest(typed, known);
  return name ? `did you mean "${name}"?` : otherwise;
}

/** The edit distance: how many characters must be added, dropped or replaced. */
function distance(from: string, to: string): number {
  let row = Array.from({ length: to.length }, (_, index) => index + 1);
  for (let line = 0; line < from.length; line++) {
    let [diagonal, left] = [line, line + 1];
    row = row.map((above, column) => {
      left = Math.min(above + 1, left + 1, diagonal + (from[line] === to[column] ? 0 : 1));
      diagonal = above;
      return left;
    });
  }
  return row.at(-1) ?? from.length;
}
