const UTF8 = new TextDecoder();

/** Bytes as UTF-8 text. A leading byte order mark is dropped, and an invalid sequence becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return UTF8.decode(bytes);
}
