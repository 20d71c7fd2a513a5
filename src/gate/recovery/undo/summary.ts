import { counted } from '../../../core/text/counts.ts';
import {
  contentsOf,
  itemsOf,
  type Save,
  type SavedItem,
  STASH,
  shortId,
  type Tip,
} from '../../../state/saves/format.ts';
import { asText } from './names.ts';

/** Describes saves for the person. */

const NOTES: Readonly<Record<SavedItem['kind'], string>> = {
  file: '',
  link: ' (link)',
  folder: '/',
  committed: '',
  staged: ' (staged)',
  'staged-deletion': ' (staged deletion)',
  commits: '',
};
const REF_KINDS: Readonly<Record<string, string>> = { heads: 'branch', tags: 'tag', remotes: 'remote branch' };

export function labelOf({ kind, path }: SavedItem): string {
  return `${asText(path)}${NOTES[kind]}`;
}

export function tipLabel(tip: Tip): string {
  const [, kind = '', ...name] = tip.ref.split('/');
  const what = kind in REF_KINDS ? `${REF_KINDS[kind]} ${name.join('/')}` : `${kind || 'commit'} ${shortId(tip)}`;
  return `${what} (${tip.title})`;
}

export function sizeOf({ items }: Save): number {
  return contentsOf(items).reduce((sum, { size }) => sum + size, 0);
}

/** Such as `3 files, 1 stash`. */
export function summarise({ items }: Save): string {
  const tips = itemsOf(items, 'commits').flatMap((item) => item.tips);
  const stashes = tips.filter(({ ref }) => ref === STASH).length;
  const counts: [number, string, string][] = [
    [
      new Set(itemsOf(items, 'file', 'link', 'staged', 'staged-deletion').map(({ path }) => path)).size,
      'file',
      'files',
    ],
    [stashes, 'stash', 'stashes'],
    [tips.length - stashes, 'line of commits', 'lines of commits'],
  ];
  return counts.flatMap(([count, one, many]) => (count > 0 ? counted(count, one, many) : [])).join(', ');
}
