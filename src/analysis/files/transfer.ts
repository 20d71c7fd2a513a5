import { posix } from 'node:path';
import { losesWork, type Provenance, type Target } from '../../core/effect.ts';
import { covers, isPattern, segmentsOf } from '../../core/paths/glob.ts';
import { foldPath } from '../../core/paths/path.ts';
import { isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import { KIB } from '../../core/text/units.ts';
import type { Command } from '../engine/command.ts';
import { asEntry, changing, contentsOf, overwrite, read, remove, write } from './actions.ts';
import { isBuildOutput } from './build-output.ts';
import { type Collisions, collisionsOfTransfer, sourcesWithSameDestination } from './collisions.ts';
import { lossOf, originsOf, worstLoss } from './loss.ts';
import { rolesOf } from './roles.ts';

/** Copies, moves and links: what is known of a file goes with it to its new path. */

const SMALL_FILE = 64 * KIB;

/** The paths that `source` may get when it is copied or moved to `destination`, which may or may not be a folder. */
export function destinationPaths(command: Command, source: string, destination: string, isFolder = false): string[] {
  const { files } = command.fileSystem;
  const inside = `${destination.replace(/\/$/, '')}/${posix.basename(source)}`;
  const absolute = command.absolute(destination);
  if (isFolder || /(?:^|\/)\.{0,2}$/.test(destination)) return [inside];
  if (files.isDirectory(absolute)) return mayBeGone(command, absolute) ? [destination, inside] : [inside];
  const looksLikeFile = files.entry(posix.resolve(absolute)) !== undefined || /[^/]\.\w+$/.test(destination);
  if (looksLikeFile || destination.startsWith('/dev/')) return [destination];
  // What cannot be seen may be a folder. That reading is followed only where it reaches a path with a role.
  const countRoles = (path: string): number => command.fileSystem.target(command.absolute(path)).roles.length;
  return countRoles(inside) > countRoles(destination) || isPattern(source) ? [destination, inside] : [destination];
}

/** Whether the call has deleted or moved a folder by now, so that something else can take its place. */
function mayBeGone({ analysis, fileSystem }: Command, folder: string): boolean {
  const { real } = fileSystem.target(folder, { link: true });
  const names = segmentsOf(foldPath(real, analysis.call.platform));
  analysis.budget.items(analysis.deleted.size);
  return [...analysis.deleted].some((path) => covers(segmentsOf(path), names));
}

interface Copying {
  readonly tree?: boolean;
  /** A link is copied as a link. Default: in a tree. */
  readonly keepsLinks?: boolean;
  /** What is in the way is kept. */
  readonly yields?: boolean;
}

/** Copies `source` to exactly `destination`. */
export function copy(
  command: Command,
  source: string,
  destination: string,
  { tree = false, keepsLinks = tree, yields = false }: Copying = {},
): void {
  if (destination.startsWith('/dev/') || source.startsWith('/dev/')) {
    write(command, destination, { content: read(command, source) });
    return;
  }
  const collisions = collisionsOfTransfer(command, source, destination, { merges: tree });
  writeDestination(command, take(command, source, tree), destination, {
    tree,
    ...collisions,
    ...(yields && { replaces: [] }),
  });
  if (keepsLinks) carryLinks(command, source, destination);
}

/** Reports the loss of an earlier backup, when a file that is there is kept under the name `backup`. */
export function backUp(command: Command, path: string, backup: string): void {
  const { files } = command.fileSystem;
  const exists = (each: string): boolean => files.matches(command.absolute(each), { hidden: true })?.length !== 0;
  if (exists(path) && exists(backup)) overwrite(command, backup);
}

/** Reads a file or folder without showing it, as an archiver does. Returns what limits the use of anything made from it. */
export function readWithoutShowing(command: Command, source: string): Provenance | undefined {
  return provenanceOf(command, take(command, source, true));
}

function take(command: Command, source: string, tree: boolean): Target[] {
  const targets = command.fileSystem.targets(command.absolute(source), { tree, content: true });
  for (const target of targets) {
    const { roles } = target;
    const isPrivate = (roles.includes('private') || roles.includes('token')) && !roles.includes('credential');
    command.emit({ kind: 'read', target, access: isPrivate || target.zone === 'unresolved' ? 'content' : 'use' });
  }
  return targets;
}

/** Moves `source` to exactly `destination`. Inside the workspace and temp folders that loses nothing until the new path is deleted. */
export function move(command: Command, source: string, destination: string, { yields = false } = {}): void {
  const { fileSystem } = command;
  const targets = changing(command, source, { tree: true, link: true }, 'delete');
  const passOnLoss = trackMovedWork(command, targets);
  const collisions = collisionsOfTransfer(command, source, destination, { merges: false });
  if (!yields) for (const path of sourcesWithSameDestination(command, source, destination)) overwrite(command, path);
  const arrival = fileSystem.target(command.absolute(destination));
  const isScratch = arrival.zone === 'temp' || isBuildOutput(fileSystem.relative(arrival.real));
  const movesWork = isScratch && targets.some((target) => losesWork(lossOf(target, fileSystem)));
  if (destination.startsWith('/dev/')) remove(command, source, { tree: true });
  for (const target of targets) {
    const loss =
      target.roles.includes('history') || (target.zone === 'workspace' && fileSystem.isFixed(target.real))
        ? 'unsaved'
        : 'nothing';
    command.emit({ kind: 'delete', target, loss: arrival.zone === 'unresolved' ? 'unknown' : loss });
  }
  for (const target of targets) command.emit({ kind: 'read', target, access: 'use' });
  const tree = fileSystem.files.entry(targets[0]?.real ?? '')?.kind !== 'file';
  // A loop is followed more than once, and a file does not replace itself.
  const earlier = fileSystem.files.pendingWrite(arrival.real);
  const others = earlier?.origins?.filter((origin) => origin !== targets[0]?.real);
  if (earlier) fileSystem.files.put(arrival.real, { ...earlier, origins: others });
  writeDestination(command, targets, destination, {
    tree,
    ...collisions,
    ...(yields && { replaces: [] }),
    ...(movesWork && { movesWork }),
  });
  passOnLoss(destination);
  carryLinks(command, source, destination);
}

/** Records the unsaved work in files that are about to be moved. Call the result with the destination once that is written. */
export function trackMovedWork(command: Command, sources: readonly Target[]): (destination: string) => void {
  const { fileSystem } = command;
  const lost = sources.map((target) => lossOf(target, fileSystem));
  const origins = sources.flatMap((target) => [target.real, ...originsOf(target, fileSystem)]);
  return (destination) => {
    const { real } = fileSystem.target(command.absolute(destination));
    const pendingWrite = fileSystem.files.pendingWrite(real);
    if (!pendingWrite) return;
    const all = [...new Set([...(pendingWrite.origins ?? []), ...origins])];
    fileSystem.files.put(real, { ...pendingWrite, loss: worstLoss([...lost, pendingWrite.loss]), origins: all });
  };
}

function carryLinks(command: Command, source: string, destination: string): void {
  const { fileSystem } = command;
  const from = fileSystem.target(command.absolute(source), { link: true });
  const to = fileSystem.target(command.absolute(destination));
  // Later steps would be read against the folder that is there now.
  if (
    fileSystem.files.entry(from.real)?.kind === 'link' &&
    fileSystem.files.machine.entry(to.real)?.kind === 'directory'
  )
    command.unknown(`whether ${to.path} is replaced by a link`);
  fileSystem.files.carryLinks(from.real, to.real);
}

/** Makes `path` a link to `target`. A hard link is followed like a symbolic one. */
export function link(command: Command, target: string, path: string, { hard = false } = {}): void {
  const { fileSystem } = command;
  const targets = changing(command, path, { link: true, tree: true }, 'replace');
  for (const made of targets) command.emit({ kind: 'write', target: asEntry(command, made), mode: 'replace' });
  const [made] = targets;
  if (!made) return;
  const linked = hard ? command.absolute(target) : command.in(posix.dirname(made.real)).absolute(target);
  const original = fileSystem.target(linked);
  // Later calls see through a symbolic link, but a hard one is a second name that nothing gives away.
  if (hard) write(command, linked, { mode: 'attributes' });
  if (hard && original.roles.includes('credential')) write(command, path, { content: SECRET });
  // If the step fails or is skipped, later ones meet the file and not the link.
  if (fileSystem.files.machine.entry(made.real)) command.unknown(`whether ${made.path} is replaced by a link`);
  fileSystem.files.put(made.real, { kind: 'link', contents: [linked] });
}

interface Destination extends Collisions {
  readonly tree: boolean;
  readonly movesWork?: true;
}

function writeDestination(
  command: Command,
  sources: readonly Target[],
  destination: string,
  { tree, ...collisions }: Destination,
): void {
  const { files } = command.fileSystem;
  const provenance = provenanceOf(command, sources);
  const [{ real } = { real: UNKNOWN }] = sources;
  const entry = files.entry(real);
  const isSmall = entry?.kind === 'file' && entry.size <= SMALL_FILE && provenance === undefined && isResolved(real);
  const contents = isSmall ? contentsOf(command, real).filter((content) => content !== '') : [];
  const kind = tree && entry?.kind !== 'file' ? 'tree' : 'file';
  const built = files.pendingWrite(real)?.built;
  for (const content of contents.length > 0 ? contents : [UNKNOWN])
    write(command, destination, { kind, content, provenance, built, ...collisions });
  if (kind === 'tree') for (const path of settingsBelow(command, real)) write(command, `${destination}/${path}`);
}

/** The files with a role among a folder's hidden ones, relative to it. They take effect wherever the folder is put. */
function settingsBelow({ fileSystem }: Command, folder: string): string[] {
  const { files } = fileSystem;
  const hidden = (files.machine.children(folder) ?? []).filter(({ name }) => name.startsWith('.') && name !== '.git');
  const onDisk = hidden.flatMap(
    ({ name }) => files.machine.children(`${folder}/${name}`)?.map((child) => `${folder}/${name}/${child.name}`) ?? [],
  );
  const paths = [...onDisk, ...files.writesBelow(folder).map(([path]) => path)].map((path) =>
    path.slice(folder.length + 1),
  );
  const isGuarded = (path: string): boolean =>
    rolesOf(`/project/${path}`, fileSystem.home).some((role) => role === 'host' || role === 'gate');
  return paths.filter(isGuarded);
}

function provenanceOf(command: Command, sources: readonly Target[]): Provenance | undefined {
  const { files } = command.fileSystem;
  if (sources.some(({ roles }) => roles.includes('credential'))) return 'credential';
  const below = sources.flatMap(({ real }) =>
    files.writesBelow(real).map(([, pendingWrite]) => pendingWrite.provenance),
  );
  return [...sources.map(({ real }) => files.provenance(real)), ...below].find(
    (provenance) => provenance !== undefined,
  );
}
