import { FETCHED } from '../../../core/text/holes.ts';
import { remove } from '../../files/actions.ts';
import type { Line, LineHandlers } from '../program.ts';
import { applyRole } from '../values.ts';
import { isStored, transfer } from './storage.ts';

/** rclone works on local paths as readily as on remote ones. */
function eachPath(local: (line: Line, path: string) => unknown): (line: Line) => string {
  return (line) => {
    for (const path of line.options.operands.filter((operand) => !isStored(operand))) local(line, path);
    return FETCHED;
  };
}

function copyObjects(line: Line): string {
  const { words, options } = line;
  const tree = words[0] === 'sync' || options.has('-r', '--recursive');
  return transfer(line, { tree, moves: words[0] === 'mv', mirrors: options.has('--delete', '--delete-removed') });
}

export const STORAGE: LineHandlers = {
  copy: copyObjects,
  /** Anyone can own a bucket, so what it prints is a download. */
  cat: () => FETCHED,
  /** Nothing tells an alias from a folder, so a source may be either. */
  'mc-copy'({ command, options }) {
    for (const source of options.operands.slice(0, -1)) applyRole(command, 'upload', source);
    return FETCHED;
  },
  'rclone-copy'(line) {
    const [verb = ''] = line.words;
    return transfer(line, { tree: !verb.endsWith('to'), moves: verb.startsWith('move'), mirrors: verb === 'sync' });
  },
  'rclone-cat': eachPath(({ command }, path) => applyRole(command, 'read-tree', path)),
  'rclone-delete': eachPath(({ command }, path) => remove(command, path, { tree: true })),
};
