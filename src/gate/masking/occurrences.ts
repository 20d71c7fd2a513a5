import type { KnownSecret } from './known.ts';
import type { FoundSecret } from './secret.ts';

/** Finds a known value in a text: as it is, or escaped for a URL or JSON, or in base64. */

const BASE64_CHARACTER = /[\w+/-]/;
/** Three bytes make four characters, so a value is spelt in three ways, by how many bytes come before it. */
const BASE64_SHIFTS = [0, 1, 2];
/** The characters at each end that may also hold bits of a neighbouring byte. */
const BASE64_EDGE = 2;

export function findKnown(text: string, { label, value }: KnownSecret): FoundSecret[] {
  const plain = [...escaped(value)].flatMap((spelling) => occurrences(text, spelling, label));
  const encoded = [...inBase64(value)].flatMap((spelling) => occurrences(text, spelling, label));
  return [...plain, ...encoded.map((found) => withEdges(text, found))];
}

function escaped(value: string): Set<string> {
  const url = encodeURIComponent(Buffer.from(value).toString());
  // Most languages escape these too.
  const strictUrl = url.replace(/[!'()*]/g, (mark) => `%${hex(mark).toUpperCase()}`);
  const json = JSON.stringify(value).slice(1, -1);
  const jsonOfGo = json.replace(/[&<>]/g, (mark) => `\\u00${hex(mark)}`);
  return new Set([
    value,
    url,
    strictUrl,
    strictUrl.replaceAll('%20', '+'),
    json,
    jsonOfGo,
    json.replaceAll('/', '\\/'),
  ]);
}

function hex(mark: string): string {
  return mark.charCodeAt(0).toString(16);
}

/** Only the characters that depend on the value alone. */
function inBase64(value: string): Set<string> {
  return new Set(
    BASE64_SHIFTS.flatMap((shift) => {
      const bytes = Buffer.from(' '.repeat(shift) + value);
      const [from, to] = [Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3)];
      return [bytes.toString('base64').slice(from, to), bytes.toString('base64url').slice(from, to)];
    }),
  );
}

function occurrences(text: string, spelling: string, label: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length))
    found.push({ start, end: start + spelling.length, label });
  return found;
}

function withEdges(text: string, found: FoundSecret): FoundSecret {
  let { start, end } = found;
  while (found.start - start < BASE64_EDGE && BASE64_CHARACTER.test(text.charAt(start - 1))) start--;
  while (end - found.end < BASE64_EDGE && BASE64_CHARACTER.test(text.charAt(end))) end++;
  return { ...found, start, end };
}
