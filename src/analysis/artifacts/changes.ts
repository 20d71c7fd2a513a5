import type { Call } from '../../model/call.ts';
import { type Effect, type EffectOf, sharesFiles } from '../../model/effect.ts';
import type { Machine } from '../../model/machine.ts';
import { UNKNOWN } from '../../model/text.ts';
import { at, textAt, valuesOf } from './data.ts';
import type { Change } from './files.ts';

/** What these effects do to files. An installer's own changes are left out: what it adds has been looked up. */
export function changesBefore(effects: readonly Effect[], call: Call, machine: Machine): Change[] {
  const installers = new Set(
    effects.flatMap(({ kind, invocation }) => (kind === 'install' || kind === 'restore' ? [invocation] : [])),
  );
  return effects.flatMap((effect): Change[] => {
    if (!sharesFiles(effect.place) || installers.has(effect.invocation)) return [];
    if (effect.kind === 'delete') return [{ path: effect.target.path, content: undefined }];
    if (effect.kind !== 'write' || effect.mode === 'attributes' || effect.mode === 'create') return [];
    const content = effect.content ?? editedText(effect, call, machine) ?? UNKNOWN;
    const paths = new Set([effect.target.path, effect.target.real]);
    return [...paths].map((path) => ({ path, content, appends: effect.mode === 'append' }));
  });
}

/** The file as an editing tool would leave it. */
function editedText({ target }: EffectOf<'write'>, { tool, input }: Call, machine: Machine): string | undefined {
  if (tool !== 'Edit' && tool !== 'MultiEdit') return undefined;
  return valuesOf(input.edits ?? [input]).reduce((text: string, edit) => {
    const [old, replacement] = [textAt(edit, 'old_string') ?? '', () => textAt(edit, 'new_string') ?? ''];
    return at(edit, 'replace_all') && old ? text.replaceAll(old, replacement) : text.replace(old, replacement);
  }, machine.readText(target.real) ?? '');
}
