import { NETWORK_ROOT } from '../../core/paths/path.ts';

/** Windows paths that do not say which file they name. */

/** An 8.3 name such as `SETTIN~1.JSO`. A user's own folder is often written so, and any name there is a home. */
const SHORT_NAME = /(?<=^|\/)(?<!^\/[a-z]\/Users\/)([^/~.]{1,6})~\d{1,6}(?:\.([^/.]{1,3}))?(?=\/|$)/gi;
const DEVICE = /^\/(?:\?|GLOBALROOT|Volume\{[^/]*)\//i;
const MAX_SHORT_NAMES = 4;

/** Whether a path has a short name in it, or goes through another machine or a device. */
export function isAmbiguous(path: string): boolean {
  return path.startsWith(`${NETWORK_ROOT}/`) || DEVICE.test(path) || path.search(SHORT_NAME) >= 0;
}

/** Patterns for what the short names in a path may stand for. Shortening drops a leading dot. */
export function longNames(path: string): string[] {
  const count = Math.min(path.match(SHORT_NAME)?.length ?? 0, MAX_SHORT_NAMES);
  return Array.from({ length: 2 ** count }, (_, dots) => {
    let index = 0;
    return path.replace(SHORT_NAME, (_name, stem: string, ending?: string) => {
      const dot = (dots >> index++) & 1 ? '.' : '';
      return `${dot}${stem}*${ending === undefined ? '' : `.${ending}*`}`;
    });
  });
}
