import defer * as encodings from '@exodus/bytes/encoding-lite.js';

/**
 * How the program that reads the bytes decodes them: always as UTF-8, or by their byte order mark, as PowerShell and
 * pip do. A shell ignores the mark, so honouring it there would hide what the shell runs.
 */
export type Encoding = 'utf-8' | 'by-mark';

/** Bytes as text. A leading byte order mark is dropped, and an invalid sequence becomes U+FFFD. */
export function decodeText(bytes: Uint8Array, encoding: Encoding = 'utf-8'): string {
  return encoding === 'by-mark' ? encodings.legacyHookDecode(bytes) : new TextDecoder().decode(bytes);
}
