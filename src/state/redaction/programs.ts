import { SECRET_PLACES } from '#catalogue';
import { once } from '../../core/util/memo.ts';

/** Where a program takes a secret in an argument whose name does not say so. `catalogue/README.md` explains the places, under `secrets`. */
export interface SecretArguments {
  readonly subcommands: readonly (readonly string[])[];
  readonly places: readonly string[];
}

const entries = once(() => {
  const index = new Map<string, SecretArguments[]>();
  for (const [key, places] of SECRET_PLACES) {
    const [names = [], ...subcommands] = key.split(' ').map((word) => word.split('|'));
    for (const name of names) index.set(name, [...(index.get(name) ?? []), { subcommands, places: places.split(' ') }]);
  }
  return index;
});

/** `name` is in lower case. */
export function entriesFor(name: string): readonly SecretArguments[] {
  return entries().get(name) ?? [];
}
