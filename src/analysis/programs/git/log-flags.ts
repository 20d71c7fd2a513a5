/** The flags that `git log`, `git diff` and their relatives share, by what they do to the output. */

/** Flags that print a summary in place of a patch. */
export const SUMMARIES = '--stat --numstat --shortstat --name-only --name-status --summary --raw';
export const SILENT = '--quiet -s --no-patch';
/** These turn patches on, or may. */
export const PATCHES = `-p -u --patch -U --unified -c --cc --dd --word-diff --color-words --patch-with-stat --patch-with-raw -W
  --function-context --check --binary --remerge-diff`;
export const VALUED_PATCHES = '-L --diff-merges --word-diff-regex';
/** With these, a patch can show files that its pathspecs do not name. */
export const WIDENING = '--follow --full-diff --submodule --find-copies-harder --include-untracked --only-untracked';

/** These choose commits or their order, and add nothing to what is printed of each. */
const CHOOSING = `-# --all --branches --tags --remotes --not --reflog --merges --no-merges --min-parents --max-parents
  --first-parent --full-history --dense --sparse --simplify-merges --simplify-by-decoration --ancestry-path --left-only
  --right-only --cherry-pick --no-walk --do-walk --reverse --topo-order --date-order --author-date-order --all-match
  --invert-grep -i --regexp-ignore-case -E --extended-regexp -F --fixed-strings -P --perl-regexp --basic-regexp
  --pickaxe-all --pickaxe-regex --ignore-missing`;
const VALUED_CHOOSING = `-S -G -n --grep --grep-reflog --author --committer --since --until --after --before --max-count --skip
  --diff-filter --exclude --glob --find-object`;
export const CHOICES = `${CHOOSING} ${VALUED_CHOOSING}`;

const OF_COMMITS = `--oneline --format --pretty --graph --decorate --no-decorate --source --abbrev --no-abbrev --abbrev-commit
  --no-abbrev-commit --relative-date --parents --children --left-right --cherry --cherry-mark --boundary --count --notes
  --no-notes --show-signature --no-show-signature --mailmap --use-mailmap --no-mailmap -g --walk-reflogs --merge --objects
  --disk-usage --timestamp --no-commit-header --no-commit-id --expand-tabs --no-expand-tabs --log-size --root --always -e --email --numbered`;
const OF_PATCHES = `--no-index --cached --staged --merge-base --exit-code --color --no-color --color-moved --no-color-moved -z -a
  --text --ext-diff --no-ext-diff --textconv --no-textconv -r -t -m -R -w -b --ignore-all-space --ignore-space-change
  --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines --ignore-submodules --minimal --patience --histogram
  --indent-heuristic --no-indent-heuristic -M -M* -C -C* -B -B* -D --find-renames --find-copies --break-rewrites
  --irreversible-delete --no-renames --relative --no-relative --no-prefix --default-prefix --full-index --compact-summary
  --dirstat --cumulative --no-diff-merges --base --ours --theirs --no-dual-color --no-stat`;

export const LOG_FLAGS = {
  switch: [SUMMARIES, SILENT, PATCHES, WIDENING, CHOOSING, OF_COMMITS, OF_PATCHES].join(' '),
  text: `${VALUED_PATCHES} ${VALUED_CHOOSING} -I --ignore-matching-lines --date --encoding --decorate-refs --group
    --decorate-refs-exclude --diff-algorithm --anchored --color-moved-ws --ws-error-highlight --src-prefix --dst-prefix
    --inter-hunk-context --stat-width --stat-name-width --stat-graph-width --stat-count --creation-factor`,
  use: '-O',
  write: '--output',
};
