// Writes a zip of made-up OSV records. Usage: node bench/osv-zip.mjs PATH RECORDS
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, writeSync } from 'node:fs';
import { crc32, deflateRawSync } from 'node:zlib';

const RECORDS = Number(process.argv[3]);

/** Even records are bad in every version, and odd ones in one. The random text makes the zip as large as a real one. */
function record(index) {
  const versions =
    index % 2 ? { versions: ['1.2.3'] } : { ranges: [{ type: 'SEMVER', events: [{ introduced: '0' }] }] };
  return JSON.stringify({
    id: `MAL-2025-${index}`,
    modified: '2025-01-01T00:00:00Z',
    details: randomBytes(175).toString('base64'),
    affected: [{ package: { ecosystem: 'npm', name: `malicious-package-${index}` }, ...versions }],
  });
}

/** Little-endian numbers, each given as [bytes, value]. */
function pack(...fields) {
  const bytes = Buffer.alloc(fields.reduce((sum, [size]) => sum + size, 0));
  fields.reduce((at, [size, value]) => bytes.writeUIntLE(value, at, Math.min(size, 6)) + Math.max(0, size - 6), 0);
  return bytes;
}

/** A zip64 archive, written here because the zip writer of the tests takes quadratic time over so many members. */
function writeZip(path) {
  const file = openSync(path, 'w');
  const directory = [];
  let offset = 0;
  for (let index = 0; index < RECORDS; index++) {
    const [name, text] = [Buffer.from(`MAL-2025-${index}.json`), record(index)];
    const data = deflateRawSync(text, { level: 1, memLevel: 1, windowBits: 9 });
    const common = pack(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(text)],
      [4, data.length],
      [4, text.length],
      [4, name.length],
    );
    directory.push(Buffer.concat([pack([4, 0x02014b50], [2, 45]), common, pack([10, 0], [4, offset]), name]));
    offset += writeSync(file, Buffer.concat([pack([4, 0x04034b50]), common, name, data]));
  }
  const size = writeSync(file, Buffer.concat(directory));
  writeSync(
    file,
    pack([4, 0x06064b50], [8, 44], [2, 45], [2, 45], [8, 0], [8, RECORDS], [8, RECORDS], [8, size], [8, offset]),
  );
  writeSync(file, pack([4, 0x07064b50], [4, 0], [8, offset + size], [4, 1]));
  writeSync(file, pack([4, 0x06054b50], [4, 0], [4, 0xffffffff], [4, 0xffffffff], [4, 0xffffffff], [2, 0]));
  closeSync(file);
}

writeZip(process.argv[2]);
