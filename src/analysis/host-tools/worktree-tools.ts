import type { Repository } from '../../core/machine.ts';
import { isWithin } from '../../core/paths/path.ts';
import { TOKEN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { list, write } from '../files/actions.ts';
import { type HostTool, type HostTools, isSet, optionalPath, optionalText } from './tool.ts';

/** Where Claude Code makes worktrees, below the top of a repository. */
const FOLDER = '.claude/worktrees';

const enter: HostTool = (command) => {
  const { workspace, platform, files } = command.fileSystem;
  const folder = `${files.machine.repository(workspace)?.root ?? workspace}/${FOLDER}`;
  const path = optionalPath(command, 'path');
  if (path) {
    list(command, path);
    // The host then lets the agent write there, and loads the settings that it finds.
    const { real } = command.fileSystem.target(command.absolute(path));
    if (!isWithin(real, folder, platform)) command.unknown(`moving the session to ${real}`);
    return;
  }
  write(command, `${folder}/${optionalText(command, 'name') || TOKEN}`, { mode: 'create', kind: 'directory' });
  command.emit({ kind: 'git', action: 'local', what: 'worktree add' });
};

/** The input does not name the worktree. It is the one that the session is in, unless the agent has left that. */
const exit: HostTool = (command) => {
  if (optionalText(command, 'action') === 'keep') return;
  const discards = isSet(command, 'discard_changes');
  const tree = linkedWorktree(command);
  if (tree) {
    const branch = tree.branch();
    command.run(['git', 'worktree', 'remove', ...(discards ? ['--force'] : []), tree.root]);
    if (discards && branch) command.run(['git', 'branch', '-D', branch]);
  } else if (discards)
    command.emit({ kind: 'git', action: 'discard', what: "the session's worktree", loss: 'unknown' });
  if (discards || !tree) command.emit({ kind: 'git', action: 'rewrite', what: "remove the session's worktree" });
};

function linkedWorktree({ cwd, fileSystem: { files } }: Command): Repository | undefined {
  const tree = files.machine.repository(cwd);
  return tree && files.machine.entry(`${tree.root}/.git`)?.kind === 'file' ? tree : undefined;
}

export const WORKTREE_TOOLS: HostTools = { EnterWorktree: enter, ExitWorktree: exit };
