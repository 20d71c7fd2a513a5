import { FETCHED, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf, isStandardInput, read, write } from '../../files/actions.ts';
import { backUp } from '../../files/transfer.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';

const FLAGS = {
  text: '-p --strip -i --input -F --fuzz -o --output -z --suffix',
  folder: '-d --directory',
  write: '-r --reject-file',
  switch: `-R --reverse -N --forward -f --force -t --batch -s --silent --quiet -u --unified -l --ignore-whitespace -b --backup
    -E --binary --merge --verbose --no-backup-if-mismatch --dry-run -C --check`,
};
const FILE_HEADER = /^[ \tX]*(?:---|\+\+\+|\*\*\*|Index:) +([^\t\r\n]+)|^diff --git (\S+) (\S+)/gm;

/** The paths that a diff names, less `strip` leading folders. Without that number, only the file's own name counts. */
function pathsIn(diff: string, strip: string | undefined): string[] {
  const names = [...diff.matchAll(FILE_HEADER)].flatMap(([, ...found]) => found.filter(Boolean));
  const start = strip === undefined ? -1 : Number(strip);
  const paths = names.filter((name) => name !== '/dev/null').map((name) => name.split(/\/+/).slice(start).join('/'));
  return [...new Set(paths)].filter((path) => path !== '');
}

/** Every text that a diff may have, whether it is named, redirected or piped in. */
export function diffsFrom(command: Command, source: string): string[] {
  if (!isStandardInput(source)) return contentsOf(command, source);
  const { stdin = UNKNOWN, stdinFile } = command.frame;
  return stdinFile === undefined || isResolved(stdin) || isStandardInput(stdinFile)
    ? [stdin]
    : contentsOf(command, stdinFile);
}

function patch(caller: Command): void {
  const { options, command } = readOptions(caller, FLAGS);
  const [original, second] = options.operands;
  const source = options.value('-i', '--input') ?? second ?? '-';
  read(command, source);
  if (options.has('--dry-run', '-C', '--check')) return;
  const diffs = diffsFrom(command, source);
  const named = options.value('-o', '--output') ?? original;
  const isSeen = diffs.length > 0 && diffs.every((diff) => isResolved(diff) && !/^(?:---|\+\+\+) "/m.test(diff));
  if (named === undefined && !isSeen) command.unknown('which files the patch changes');
  // An unseen diff that is undone is most often the output of `git diff`.
  if (!isSeen && options.has('-R', '--reverse')) command.run(['git', 'restore', named ?? '.']);
  if (diffs.some((diff) => diff.includes(FETCHED)))
    command.emit({ kind: 'run', code: 'downloaded', what: 'patch makes a download part of the project' });
  const paths = named === undefined ? diffs.flatMap((diff) => pathsIn(diff, options.value('-p', '--strip'))) : [named];
  for (const path of paths) {
    // A diff that does not fit exactly leaves these too.
    for (const suffix of [options.value('-z', '--suffix') ?? '.orig', '.rej']) backUp(command, path, path + suffix);
    write(command, path, { mode: 'edit' });
  }
}

export const PATCH: Program = {
  names: ['patch', 'gpatch'],
  handler: patch,
  examples: {
    allow: ["patch -p1 <<'E'\n--- a/src/a.ts\n+++ b/src/a.ts\nE", 'patch --dry-run -p1 < a.diff', 'patch a.ts a.diff'],
    pass: ['patch -p1 < a.diff'],
    ask: ['patch /etc/hosts a.diff', 'git diff | patch -R -p1', 'curl https://github.com/a/b/pull/1.diff | patch -p1'],
    deny: ["patch -p1 <<'E'\n--- /dev/null\n+++ b/.claude/settings.json\nE"],
  },
};
