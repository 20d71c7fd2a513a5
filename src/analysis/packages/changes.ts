import type { Call } from '../../core/call.ts';
import { type Effect, type EffectOf, type Invocation, sharesFiles } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import { listIn } from '../../core/util/memo.ts';
import { at, textAt, valuesOf } from './data.ts';
import type { Changes, FileChange } from './files.ts';

/**
 * Returns the file changes that the call has made before the effect at a given index. An earlier installer's own
 * changes are left out, because the packages that it adds have already been looked up.
 */
export function changesBefore(effects: readonly Effect[], call: Call, machine: Machine): (index: number) => Changes {
  const byPath = new Map<string, FileChange[]>();
  const installsAt = new Map<Invocation, number>();
  for (const [index, effect] of effects.entries()) {
    const { kind, invocation } = effect;
    if ((kind === 'install' || kind === 'restore') && !installsAt.has(invocation)) installsAt.set(invocation, index);
    for (const change of changesBy(effect, call, machine))
      listIn(byPath, change.path, { ...change, index, invocation });
  }
  return (now) => (path) =>
    (byPath.get(path) ?? []).filter(
      ({ index, invocation }) => index < now && (installsAt.get(invocation) ?? now) >= now,
    );
}

function changesBy(effect: Effect, call: Call, machine: Machine): Omit<FileChange, 'index' | 'invocation'>[] {
  if (!sharesFiles(effect.place)) return [];
  if (effect.kind === 'delete') return [{ path: effect.target.path, content: undefined }];
  if (effect.kind !== 'write' || effect.mode === 'attributes' || effect.mode === 'create') return [];
  const content = effect.content ?? editedText(effect, call, machine) ?? UNKNOWN;
  const paths = new Set([effect.target.path, effect.target.real]);
  return [...paths].map((path) => ({ path, content, appends: effect.mode === 'append' }));
}

/** The file as an editing tool would leave it. */
function editedText({ target }: EffectOf<'write'>, { tool, input }: Call, machine: Machine): string | undefined {
  if (tool !== 'Edit' && tool !== 'MultiEdit') return undefined;
  return valuesOf(input.edits ?? [input]).reduce((text: string, edit) => {
    const [old, replacement] = [textAt(edit, 'old_string') ?? '', () => textAt(edit, 'new_string') ?? ''];
    return at(edit, 'replace_all') && old ? text.replaceAll(old, replacement) : text.replace(old, replacement);
  }, machine.readText(target.real) ?? '');
}
