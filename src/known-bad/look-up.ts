import { once } from '../machine/memo.ts';
import { type KnownBadList, TEST_RECORD } from '../model/artifact.ts';
import { readList } from './reader.ts';

/** The lists in these files as one, with the built-in test record. Nothing is read until it is asked. */
export function knownBadList(files: readonly string[]): KnownBadList {
  const distinct = [...new Set(files)];
  const headers = once(() => distinct.flatMap((file) => readList(file, ({ header }) => header) ?? []));
  return {
    covers: (kind) => headers().some(({ counts }) => counts[kind]),
    find(artifacts) {
      if (artifacts.some(({ kind, name }) => kind === TEST_RECORD.kind && name === TEST_RECORD.name)) {
        return [TEST_RECORD];
      }
      return distinct.flatMap((file) => readList(file, (list) => artifacts.flatMap((each) => list.find(each))) ?? []);
    },
  };
}
