import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';

/** The list of hooks that a host keeps for each event, in the shape that all but OpenCode share. */

const HandlerSchema = v.looseObject({ command: v.optional(v.string()), args: v.optional(v.array(v.string())) });
const GroupSchema = v.looseObject({ matcher: v.optional(v.string()), hooks: v.array(HandlerSchema) });

export type HookGroup = v.InferOutput<typeof GroupSchema>;
export type HookHandler = v.InferOutput<typeof HandlerSchema>;

export interface HookSettings {
  readonly hooks?: Readonly<Record<string, unknown>>;
}

/** The hook groups of an event; `undefined` if they are malformed, which costs a file none of its other settings. */
export function groupsOf({ hooks }: HookSettings, event: string): HookGroup[] | undefined {
  const groups = hooks?.[event] ?? [];
  return v.is(v.array(GroupSchema), groups) ? groups : undefined;
}

/** The handlers that an event runs whatever the tool. */
export function handlersOf(settings: HookSettings, event: string): HookHandler[] {
  return (groupsOf(settings, event) ?? [])
    .filter(({ matcher }) => !matcher || matcher === '*')
    .flatMap(({ hooks }) => hooks);
}

/** The groups of one event with no handler of the gate but `own`, which keeps its place if it is there. */
export function regroup(
  groups: readonly HookGroup[],
  own: HookGroup | undefined,
  isGate: (handler: HookHandler) => boolean,
): HookGroup[] {
  const place = groups.findIndex((group) => isDeepStrictEqual(group, own));
  const kept = groups.flatMap((group, index) => {
    if (index === place || !group.hooks.some(isGate)) return [group];
    const hooks = group.hooks.filter((handler) => !isGate(handler));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });
  return own && place < 0 ? [...kept, own] : kept;
}
