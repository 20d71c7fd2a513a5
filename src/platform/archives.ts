import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import type { ArchiveFormat } from '../core/machine.ts';
import { MIB } from '../core/text/units.ts';
import { inspectTarget } from './files.ts';

const LISTERS: Readonly<Record<ArchiveFormat, { programs: readonly string[]; flag: string }>> = {
  tar: { programs: ['/usr/bin/tar', '/bin/tar'], flag: '-tf' },
  zip: { programs: ['/usr/bin/unzip', '/bin/unzip'], flag: '-Z1' },
};
const LISTING_MS = 1000;
const LISTING_BYTES = 4 * MIB;
/** How these programs show a character that they cannot print. */
const GARBLED = /[\\?^\uFFFD]/;
/** unzip takes the archive's own name for a pattern. */
const WILDCARD = /[*?[]/;

/** The names in an archive at an absolute native path, as the system's own program lists them; `undefined` if it cannot, or not quickly. */
export function listArchive(path: string, format: ArchiveFormat): string[] | undefined {
  const { programs, flag } = LISTERS[format];
  const program = programs.find((each) => inspectTarget(each)?.isFile());
  if (program === undefined || WILDCARD.test(path) || !inspectTarget(path)?.isFile()) return undefined;
  const { status, stdout } = spawnSync(program, [flag, path], {
    env: { PATH: dirname(program), LC_ALL: 'C.UTF-8' },
    stdio: ['ignore', 'pipe', 'ignore'],
    encoding: 'utf8',
    timeout: LISTING_MS,
    killSignal: 'SIGKILL',
    maxBuffer: LISTING_BYTES,
  });
  return status === 0 && !GARBLED.test(stdout) ? stdout.split('\n').slice(0, -1) : undefined;
}
