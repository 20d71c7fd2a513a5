import { FETCHED, UNKNOWN } from '../../../core/text/holes.ts';
import { pushTo } from '../git/push.ts';
import type { LineHandlers } from '../program.ts';
import { followApi } from './api.ts';
import { clone, filtered, followForge, GITHUB, GITLAB, gitIn, upload } from './forge.ts';
import { GH } from './gh.ts';

export const FORGES: LineHandlers = {
  ...GH,
  gh: (line) => followForge(line, GITHUB),
  'gh-api': ({ command }) => followApi(command, GITHUB),
  glab: (line) => followForge(line, GITLAB),
  'glab-api': ({ command }) => followApi(command, GITLAB),
  /** It moves each bookmark wherever the local one is, but never over commits that it has not seen. */
  'jj-push'({ command, whole }) {
    if (whole.has('--dry-run')) return;
    const names = whole.has('--all', '--tracked') ? [UNKNOWN] : whole.values('-b', '--bookmark');
    for (const name of names) pushTo(gitIn(command), whole.value('--remote') ?? 'origin', name, 'update');
  },
  clone,
  /** Anyone may have written what it prints. */
  content: ({ command, whole }) => filtered(command, whole, whole.has('--name-only') ? UNKNOWN : FETCHED),
  /** The first operand is the tag. */
  assets: ({ command, options }) => upload(command, options.operands.slice(1)),
  files: ({ command, options: { operands } }) => upload(command, operands.length > 0 ? operands : ['-']),
};
