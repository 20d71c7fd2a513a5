/** Control, direction and zero-width characters, and line breaks of every kind. */
export const UNSEEN = String.raw`[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]`;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text from outside as one line that cannot move the cursor, reorder itself or hide a character. Also valid in JSON. */
export function visible(text: string): string {
  // A fast path for ASCII: compiling the Unicode classes of `UNSEEN` costs a hook over a millisecond.
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(
    new RegExp(UNSEEN, 'gu'),
    (character) => SHORT_ESCAPES[character] ?? character.split('').map(escapeUnit).join(''),
  );
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
