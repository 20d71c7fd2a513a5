import { counted } from '../../core/text/counts.ts';
import { DAY_MS } from '../../core/text/units.ts';
import { readList } from './reader.ts';

/** Times are in ISO 8601. */
interface ListStatus {
  readonly file: string;
  /** Absent while there is no list. */
  readonly written?: string;
  readonly entries: number;
  readonly kinds: Readonly<Record<string, number>>;
  readonly feeds: readonly { readonly url: string; readonly checked: string }[];
}

/** Reads the header only. Throws a `DamagedListError` if that is damaged. */
export function listStatus(file: string): ListStatus {
  const header = readList(file, (list) => list.header);
  const { withdrawn: _withdrawn, ...kinds } = header?.counts ?? {};
  return {
    file,
    written: header && new Date(header.written).toISOString(),
    entries: Object.values(kinds).reduce((sum, count) => sum + count, 0),
    kinds,
    feeds: Object.entries(header?.feeds ?? {}).map(([url, { checked }]) => ({
      url,
      checked: new Date(checked).toISOString(),
    })),
  };
}

export function describeAge(time: string): string {
  const days = Math.floor((Date.now() - Date.parse(time)) / DAY_MS);
  return days < 1 ? 'within the last day' : `${counted(days, 'day')} ago`;
}
