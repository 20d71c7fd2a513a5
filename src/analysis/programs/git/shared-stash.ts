import { UNKNOWN } from '../../../core/text/holes.ts';
import { contentsOf } from '../../files/actions.ts';
import type { Files } from '../../files/files.ts';
import { allWork } from './discards.ts';
import type { Git } from './git.ts';

/** The worktrees of a repository share one stash, so a call can carry work from one to another, or drop it there. */

/** The last command that has stashed changes, by file system and then by the root of its work tree. */
class Stashers extends Map<Files, Map<string, Git>> {}

export function noteStashing(git: Git): void {
  const { files } = git.command.fileSystem;
  const stashers = git.command.analysis.state(Stashers);
  stashers.set(files, new Map(stashers.get(files)).set(git.root, git));
}

/** The commands that have stashed changes in another worktree, or in one that cannot be told apart from that. */
function stashersBeside({ command, root }: Git): Git[] {
  const stashers = command.analysis.state(Stashers).get(command.fileSystem.files);
  return [...(stashers?.values() ?? [])].filter((other) => other.root !== root);
}

/** Reports the loss of what the call has stashed elsewhere. */
export function dropStashedElsewhere(git: Git): void {
  for (const other of stashersBeside(git)) {
    const drops = { root: other.repository?.root, parts: [allWork(other)] };
    git.command.emit({ kind: 'git', action: 'discard', what: 'stashed work', loss: 'unsaved', drops });
  }
}

/** Treats what the call has stashed in another worktree as files that are moved into this one. */
export function applyStashedElsewhere(git: Git): void {
  const { files } = git.command.fileSystem;
  for (const other of stashersBeside(git)) {
    const takesUntracked = other.command.args.some((word) => /^-[a-z]*[ua]|^--(?:include|all)/.test(word));
    for (const { path, worktree } of other.repository?.changes() ?? []) {
      if (worktree === 'ignored' || worktree === 'deleted' || (worktree === 'untracked' && !takesUntracked)) continue;
      const isFile = files.machine.entry(path)?.kind === 'file';
      files.put(git.root + path.slice(other.root.length), {
        kind: isFile ? 'file' : 'tree',
        contents: isFile ? contentsOf(other.command, path) : [UNKNOWN],
        loss: 'unsaved',
        origins: [path],
      });
    }
  }
}
