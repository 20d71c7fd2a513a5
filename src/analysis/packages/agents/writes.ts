import { posix } from 'node:path';
import type { Effect, EffectOf } from '../../../core/effect.ts';
import type { PackageFiles } from '../files.ts';
import { askedBy, type PackageRequest, request } from '../request.ts';
import { declaredSkill, fromPath } from './bundles.ts';
import type { ExtensionContext } from './context.ts';
import { BUNDLE_PATH } from './places.ts';
import { readServers, serverRequests } from './servers.ts';

/** What a write adds to a host. `siblings` are the other effects of its command, and `before` the files without it. */
export function writeRequests(
  { target }: EffectOf<'write'>,
  siblings: readonly Effect[],
  before: PackageFiles,
  context: ExtensionContext,
): PackageRequest[] {
  const { files, site } = context;
  const path = target.real;
  const [, folder, name] = BUNDLE_PATH.exec(target.path) ?? BUNDLE_PATH.exec(path) ?? [];
  if (!folder) {
    // Servers that were already listed are skipped. A bad one is refused when it is called, and should not block other
    // edits.
    const known = new Set(readServers(path, before, site.workspace).map((server) => JSON.stringify(server)));
    const added = readServers(path, files, site.workspace).filter((server) => !known.has(JSON.stringify(server)));
    return askedBy(
      path,
      added.flatMap((server) => serverRequests(server, context)),
    );
  }
  const copied = siblings.flatMap((effect) =>
    effect.kind === 'read' || effect.kind === 'delete' ? [effect.target.real] : [],
  );
  const own = [
    ...(name ? [request(folder.toLowerCase() === 'skills' ? 'skill' : 'plugin', name)] : []),
    ...(posix.basename(path) === 'SKILL.md' ? declaredSkill(files.text(path)) : []),
    request('sha256', files.sha256(path) ?? ''),
  ];
  return [...askedBy(path, own), ...copied.flatMap((source) => fromPath(source, context))];
}
