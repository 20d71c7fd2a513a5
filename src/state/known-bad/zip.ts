import { fstatSync, readSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from 'yauzl';

interface ZipMember {
  readonly name: string;
  /** Once unpacked. */
  readonly size: number;
  read(): Promise<Buffer>;
}

/** A feed holds hundreds of thousands of small files, and a trip to the thread pool costs more than reading one. */
class DirectReader extends RandomAccessReader {
  readonly #descriptor: number;

  constructor(descriptor: number) {
    super();
    this.#descriptor = descriptor;
  }

  override read(buffer: Buffer, offset: number, length: number, position: number, done: (error: null) => void): void {
    readSync(this.#descriptor, buffer, offset, length, position);
    queueMicrotask(() => done(null));
  }
}

/** The members of an open zip file, one at a time: neither the archive nor its directory is ever held in memory. */
export async function* zipMembers(descriptor: number): AsyncGenerator<ZipMember> {
  const zip = await fromRandomAccessReaderPromise(new DirectReader(descriptor), fstatSync(descriptor).size);
  for await (const entry of zip.eachEntry()) {
    yield { name: entry.fileName, size: entry.uncompressedSize, read: () => unpack(descriptor, zip, entry) };
  }
}

async function unpack(descriptor: number, zip: ZipFile, entry: Entry): Promise<Buffer> {
  if (!entry.canDecodeFileData()) throw new Error(`${entry.fileName} is encrypted, or packed by an unknown method`);
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = Buffer.allocUnsafe(entry.compressedSize);
  readSync(descriptor, packed, 0, packed.length, fileDataStart);
  if (entry.compressionMethod === 0) return packed;
  const room = Math.max(entry.uncompressedSize + 1, 64);
  return inflateRawSync(packed, { chunkSize: room, maxOutputLength: room });
}
