import { KNOWN_TOKEN } from '../../core/secrets/tokens.ts';
import type { Secret } from './candidates.ts';
import { mayHoldSecret } from './prefilter.ts';
import defer * as secretSearch from './search.ts';

const TOKEN = new RegExp(KNOWN_TOKEN, 'g');
/** Only lines of Base64 and their headers belong to a key, so a command after its first line is not taken for one. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:\s|\\+[nr]){0,80}(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info|Version): [\w,.-]+))*(?:(?:(?:\s|\\+[nr]){0,80}[A-Za-z\d+/=]{1,15}){0,2}(?:\s|\\+[nr]){0,80}-----END [A-Z ]{0,40}-----)?/g;

/** The secrets in a text, by their shape, their name or their role, in no order. They may overlap. */
export function findSecrets(text: string): Secret[] {
  const shaped: Secret[] = [];
  for (const shape of text.includes('-----') ? [TOKEN, PRIVATE_KEY] : [TOKEN]) {
    // `matchAll` would copy the pattern for each text, which costs more than the search.
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      shaped.push({ value: match[0], spans: [{ start: match.index, end: shape.lastIndex }] });
    }
  }
  return mayHoldSecret(text) ? [...shaped, ...secretSearch.searchText(text)] : shaped;
}
