import { posix } from 'node:path';
import type { Provenance } from '../../../core/effect.ts';
import type { ArchiveFormat } from '../../../core/machine.ts';
import { isPattern, overlaps, segmentsOf } from '../../../core/paths/glob.ts';
import { derivedFrom, FETCHED, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { isPlain, isStandardInput, read, write } from '../../files/actions.ts';
import { type Collisions, collisionsOf } from '../../files/collisions.ts';
import { lossOf } from '../../files/loss.ts';
import { isCredentialName } from '../../files/roles.ts';
import { credentialsBelow, search } from '../../files/search.ts';
import { readWithoutShowing } from '../../files/transfer.ts';

/** What every archiver does, whatever its flags are called. An archive named `-` is standard input or output. */

/** Packs files and folders. The archive is a copy of them, so it is a credential file if any of them is. */
export function pack(
  command: Command,
  archive: string,
  sources: readonly string[],
  exclude: readonly string[],
): string {
  if (archive === '-' || archive.startsWith('/dev/')) {
    const content = derivedFrom(...sources.map((source) => search(command, source, { exclude })));
    if (archive !== '-') write(command, archive, { content });
    return content;
  }
  const provenances = sources.map((source) => {
    const provenance = readWithoutShowing(command, source);
    return provenance !== 'credential' &&
      credentialsBelow(command, source, { exclude, excludeFolders: exclude }).length > 0
      ? 'credential'
      : provenance;
  });
  write(command, archive, {
    provenance: provenances.includes('credential') ? 'credential' : provenances.find(Boolean),
  });
  return UNKNOWN;
}

/** Opens an archive without showing it, and returns where it came from. */
export function open(command: Command, archive: string): Provenance | undefined {
  if (!isStandardInput(archive)) return readWithoutShowing(command, archive);
  if (command.stdin?.includes(SECRET)) return 'credential';
  return command.stdin?.includes(FETCHED) ? 'downloaded' : undefined;
}

interface Unpacking {
  /** The only names that are taken. */
  readonly members?: readonly string[];
  /** Set if the archive's listing says where its files go. */
  readonly format?: ArchiveFormat | undefined;
  /** How many leading folders each name loses; all of them for `Infinity`. */
  readonly strip?: number;
  /** What is in the way is kept. */
  readonly yields?: boolean;
}

/** The files on disk that unpacking would replace and add, as far as that can be told. */
function landingsIn(command: Command, archive: string, folder: string, how: Unpacking): Collisions {
  const { fileSystem } = command;
  const { files } = fileSystem;
  const { format, strip = 0, members = [] } = how;
  if (how.yields) return { replaces: [] };
  const source = isStandardInput(archive) ? command.frame.stdinFile : archive;
  if (!format || source === undefined || !files.machine.children(folder)?.length) return {};
  const { real } = fileSystem.target(command.absolute(source));
  // An earlier step may have made the archive anew, or moved files into the folder.
  const isStale =
    command.analysis.effects.soFar.some(({ kind }) => kind === 'run' || kind === 'unknown') ||
    files.writesAbove(real).some(({ kind }) => kind !== 'directory') ||
    files.writesBelow(folder).some(([, { origins }]) => origins);
  const names = isStale ? undefined : files.machine.members?.(real, format);
  const isTaken = (name: string): boolean =>
    members.length === 0 || members.some((member) => isPattern(member) || overlaps(posix.join(member), name));
  const paths = names
    ?.filter((name) => !name.endsWith('/') && isTaken(posix.join(name)))
    .map((name) => segmentsOf(name).slice(strip === Number.POSITIVE_INFINITY ? -1 : strip))
    .filter((segments) => segments.length > 0)
    .map((segments) => posix.join(folder, posix.join('/', ...segments)));
  return paths ? collisionsOf(files, paths) : {};
}

/** Unpacks into a folder. */
export function unpack(command: Command, archive: string, folder: string, how: Unpacking = {}): void {
  const { members = [] } = how;
  const provenance = open(command, archive);
  const destination = command.in(folder);
  const paths = members.length > 0 ? members.map((member) => member.replace(/^\/+/, '')) : ['.'];
  const { fileSystem } = command;
  const target = fileSystem.target(destination.cwd);
  const holdsWork =
    target.zone === 'workspace' &&
    (target.real === fileSystem.rootOf(target.real) || lossOf(target, fileSystem) !== 'nothing');
  const { replaces, adds }: Collisions = isPlain(target) ? landingsIn(command, archive, target.real, how) : {};
  for (const [index, path] of paths.entries())
    write(destination, path, { kind: 'tree', provenance, adds, replaces: replaces && (index === 0 ? replaces : []) });
  const isOpenEnded = paths.some((path) => isPattern(path) || posix.resolve('/', path) === '/');
  if (isOpenEnded && holdsWork) command.unknown(`which of the workspace's files ${archive} overwrites`);
}

/** Prints members of an archive. One that is named like a credential file is taken for one. */
export function show(command: Command, archive: string, members: readonly string[]): string {
  const isSecret = members.some((member) => isCredentialName(posix.basename(member)));
  return derivedFrom(read(command, archive), isSecret ? SECRET : '');
}
