import { trackedChanges } from './discards.ts';
import { type Git, lenient, type Subcommands } from './git.ts';

/** Programs that rewrite a repository's whole history. */

const FILTERS = `--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter`;
/** With one of these first, git-filter-repo only reports. */
const REPORT_ONLY_FLAG = /^--(?:analyze|version|help)$/;

export function rewritesHistory(git: Git): void {
  git.discard('the present history', 'unknown', { kind: 'history', commits: 'all' });
}

/** git-filter-repo ends with a hard reset, and expires the reflog that holds the stashes. */
function filterRepo(git: Git, args: readonly string[]): void {
  if (REPORT_ONLY_FLAG.test(args[0] ?? '')) git.unknown(args.join(' '));
  else
    git.discard(
      'the present history',
      'unknown',
      { kind: 'history', commits: 'all' },
      { kind: 'stashes' },
      trackedChanges(git),
    );
}

export const HISTORY: Subcommands = {
  'filter-branch': lenient({ shell: FILTERS, delete: '-d' }, rewritesHistory),
  'filter-repo': filterRepo,
  obliterate: rewritesHistory,
};
