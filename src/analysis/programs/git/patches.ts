import { posix } from 'node:path';
import { FETCHED, isResolved } from '../../../core/text/holes.ts';
import { read, write } from '../../files/actions.ts';
import { diffsFrom } from '../files/patch.ts';
import type { Options } from '../options.ts';
import { discardAll } from './discards.ts';
import { type Git, hasAny, type Subcommands, strict } from './git.ts';
import { resumable } from './work.ts';

const FILE_LINE = /^(?:(?:---|\+\+\+) (?<marked>[^\t\r\n]+)|(?:rename|copy) (?:from|to) (?<plain>[^\r\n]+))/gm;
const HEADER = /^diff --git (\S+|"[^"]+") (\S+|"[^"]+")\r?$/gm;

function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
}

/** The files that a patch names, without their first `strip` folders. */
function filesIn(patch: string, strip: number): string[] {
  const stripped = (name: string): string => unquoted(name).split(/\/+/).slice(strip).join('/');
  const fromLines = [...patch.matchAll(FILE_LINE)].map(({ groups }) =>
    groups?.plain === undefined ? stripped(groups?.marked?.replace(/^\/dev\/null$/, '') ?? '') : unquoted(groups.plain),
  );
  const fromHeaders = [...patch.matchAll(HEADER)].flatMap((match) => match.slice(1).map(stripped));
  return [...new Set([...fromLines, ...fromHeaders])].filter((name) => name !== '');
}

function applyPatches(git: Git, options: Options): void {
  const { command } = git;
  const sources = options.operands.length > 0 ? options.operands : ['-'];
  for (const source of sources) read(command, source);
  const isReportOnly = hasAny(options, '--check --stat --numstat --summary') && !options.has('--apply');
  if (isReportOnly && options.unlisted.length === 0) return;
  const texts = sources.flatMap((path) => diffsFrom(command, path));
  // A reversed patch whose text is unknown is most often `git diff | git apply -R`, which discards all changes.
  if (options.has('-R', '--reverse') && !options.has('--cached') && !texts.every(isResolved)) discardAll(git);
  git.past.grown.add('changes').add('commits');
  git.local();
  if (texts.some((text) => text.includes(FETCHED)))
    command.emit({ kind: 'run', code: 'downloaded', what: `${git.what} makes a download part of the project` });
  if (texts.length === 0 || !texts.every(isResolved)) git.unknown('of a patch that cannot be seen');
  for (const name of texts.flatMap((text) => filesIn(text, Number(options.value('-p') ?? 1)))) {
    const path = posix.join(options.value('--directory') ?? '.', name);
    // Git reads the names of its own patches from the top of the work tree, and those of others from the folder.
    for (const base of new Set([git.root, git.folder])) write(command.in(base), path, { mode: 'edit' });
  }
}

const SHARED = '-3 --3way -q --quiet --reject --ignore-whitespace --ignore-space-change';
const VALUES = '-p -C --directory --exclude --include --whitespace';

export const PATCHES: Subcommands = {
  apply: strict(
    {
      switch: `${SHARED} --check --stat --numstat --summary --apply --cached --index -N -R --reverse -v --verbose -z --recount
        --unidiff-zero --allow-empty --binary --inaccurate-eof`,
      text: VALUES,
    },
    applyPatches,
  ),
  am: resumable({ switch: `${SHARED} -s --signoff -k --keep --keep-cr`, text: VALUES }, applyPatches),
};
