import { FETCHED } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { remove, write } from '../../files/actions.ts';
import { destinationPaths } from '../../files/transfer.ts';
import type { Line } from '../program.ts';
import { applyRole } from '../values.ts';

/** Copies between this machine and object stores, which every client spells alike: sources, then a destination. */

interface Transfer {
  /** Folders are taken whole. */
  readonly tree: boolean;
  /** The sources are deleted. */
  readonly moves?: boolean;
  /** What the sources lack is deleted from the destination. */
  readonly mirrors?: boolean;
}

/** `s3://bucket/key`, or `remote:path` with more than a drive letter before the colon. */
export function isStored(path: string): boolean {
  return /^(?!file:)(?:[\w.-]{2}|:\w)[^/]*:/.test(path);
}

export function transfer({ command, words, options }: Line, how: Transfer): string {
  const paths = options.operands.map((path) => path.replace(/^file:\/\//, ''));
  const destination = paths.pop();
  const what = [command.program, ...words, ...options.operands].join(' ');
  const service = (action: 'change' | 'destroy'): void =>
    command.emit({ kind: 'service', action, service: command.program, what });
  if (destination === undefined || paths.length === 0) command.unknown(what);
  if (destination === undefined) return FETCHED;
  if (isStored(destination)) service(how.mirrors ? 'destroy' : 'change');
  else if (how.mirrors) remove(command, destination, { tree: true });
  for (const source of paths) {
    if (!isStored(source)) applyRole(command, 'upload', source);
    if (!isStored(destination)) download(command, source, destination, how.tree);
    if (how.moves && !isStored(source)) remove(command, source, { tree: how.tree });
    else if (how.moves) service(isStored(destination) ? 'change' : 'destroy');
  }
  return FETCHED;
}

/** Anyone can own a bucket, so what comes from one is a download like any other. */
function download(command: Command, source: string, destination: string, tree: boolean): void {
  command.emit({ kind: 'network', direction: 'fetch', host: command.program, carries: 'nothing' });
  if (destination === '-') return;
  for (const path of tree ? [destination] : destinationPaths(command, source, destination))
    write(command, path, { content: FETCHED, kind: tree ? 'tree' : 'file' });
}
