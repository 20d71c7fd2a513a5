import { type KnownBadList, TEST_RECORD } from '../../core/artifact.ts';
import { once } from '../../core/util/memo.ts';
import { attempt, inspectStrictly } from '../../platform/files.ts';
import defer * as reader from './reader.ts';

/** The list in `file`, with the built-in test record. Nothing is read until it is asked. */
export function knownBadList(file: string): KnownBadList {
  // The reader is not loaded for a list that is surely absent. It names any other failure.
  const isAbsent = once(() => attempt(() => inspectStrictly(file) === undefined));
  const counts = once(() => (isAbsent() ? undefined : reader.readList(file, ({ header }) => header.counts)));
  return {
    covers: (kind) => Boolean(counts()?.[kind]),
    find(artifacts) {
      if (artifacts.some(({ kind, name }) => kind === TEST_RECORD.kind && name === TEST_RECORD.name)) {
        return [TEST_RECORD];
      }
      if (artifacts.length === 0 || isAbsent()) return [];
      return reader.readList(file, (list) => list.find(artifacts)) ?? [];
    },
  };
}
