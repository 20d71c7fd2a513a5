import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/util/errors.ts';
import { type FileChange, isEmptyObject, withValue } from './file-change.ts';
import { groupsOf, type HookGroup, type HookHandler, type HookSettings, regroup } from './hook-groups.ts';
import { readAsSaved, withoutMark } from './settings-file.ts';

export interface Rewiring {
  readonly file: string;
  readonly isShared: boolean;
  /** The gate's group for each event that it is to be wired to. */
  readonly groups: ReadonlyMap<string, HookGroup>;
  /** What the file must also set for the host to run the hook. */
  readonly needs?: readonly (readonly [path: readonly string[], value: unknown])[];
  /** Throws, naming the cause, if the host would drop the file. */
  read(file: string, text: string): HookSettings;
  isGate(handler: HookHandler): boolean;
}

/** The change that leaves the gate wired to just the given events, and the rest of the file as it was written. */
export function planRewiring(rewiring: Rewiring): FileChange {
  const { file, isShared, groups, needs = [] } = rewiring;
  try {
    const before = readAsSaved(file);
    // Most hosts drop a file with a byte order mark, so wiring one always takes that off.
    const plain = withoutMark(before);
    const untouched = groups.size > 0 ? plain : before;
    const wired = rewire(plain?.trim() ? plain : '{}\n', rewiring) ?? untouched;
    const after = wired && needs.reduce((text, [path, value]) => withValue(text, path, value), wired);
    const isSpent = isShared && after !== undefined && isEmptyObject(after);
    return { file, before, after: isSpent ? undefined : after, isShared };
  } catch (error) {
    throw new Error(`${messageOf(error)}. Nothing was changed: fix the file, then run this again.`);
  }
}

/** The new text, or `undefined` if the settings are already as wanted. */
function rewire(text: string, { file, groups: wanted, read, isGate }: Rewiring): string | undefined {
  const settings = read(file, text);
  const changes = [...new Set([...Object.keys(settings.hooks ?? {}), ...wanted.keys()])].flatMap((event) => {
    const own = wanted.get(event);
    const present = groupsOf(settings, event);
    if (!present && own) throw new Error(`${file} has an invalid value at "hooks.${event}"`);
    const groups = regroup(present ?? [], own, isGate);
    return isDeepStrictEqual(groups, present ?? []) ? [] : [[event, groups] as const];
  });
  if (changes.length === 0) return undefined;

  let edited = text;
  for (const [event, groups] of changes) {
    edited = withValue(edited, ['hooks', event], groups.length > 0 ? groups : undefined);
  }
  const result = read(file, edited).hooks ?? {};
  // An edit goes to the first of two equal keys, and a host reads the last.
  if (changes.some(([event, groups]) => !isDeepStrictEqual(result[event] ?? [], groups))) {
    throw new Error(`${file} has "hooks", or one of its events, twice`);
  }
  return Object.keys(result).length > 0 ? edited : withValue(edited, ['hooks'], undefined);
}
