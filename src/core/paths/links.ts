import { posix } from 'node:path';
import type { Machine } from '../machine.ts';

/** How many symbolic links a system follows before it gives up. */
const MOST_LINKS = 40;

/** An absolute path with its symbolic links followed, as far as it exists. */
export function realPath(path: string, machine: Pick<Machine, 'entry'>): string {
  const pending = path.split('/').reverse();
  let [real, links] = ['/', 0];
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? posix.dirname(real) : `${real === '/' ? '' : real}/${name}`;
    const entry = machine.entry(next);
    if (entry?.kind === 'link' && links++ < MOST_LINKS) {
      pending.push(...entry.target.split('/').reverse());
      if (entry.target.startsWith('/')) real = '/';
    } else real = next;
  }
  return real;
}
