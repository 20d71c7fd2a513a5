export const NEWLINE = 0x0a;

/** The lines of a stream as they arrive. A line over `limit` bytes comes cut to `limit + 1`, so memory stays bounded. */
export async function* readLines(stream: AsyncIterable<Buffer>, limit: number): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  const keep = (piece: Buffer): void => {
    if (size > limit) return;
    pieces.push(piece);
    size += piece.length;
  };
  const take = (): Buffer => {
    const line = Buffer.concat(pieces, Math.min(size, limit + 1));
    pieces = [];
    size = 0;
    return line;
  };

  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    keep(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
