import { OTHER_HOSTS_TOOLS } from './other-hosts.ts';
import { REMOTE_TOOLS } from './remote-tools.ts';
import { SESSION_TOOLS } from './session-tools.ts';
import { skill } from './skill.ts';
import type { HostTools } from './tool.ts';
import { WORKTREE_TOOLS } from './worktree-tools.ts';

/** All but the shells, the file tools and the web. A hook loads these only when one is called. */
export const RARE_TOOLS: HostTools = {
  ...SESSION_TOOLS,
  ...REMOTE_TOOLS,
  ...WORKTREE_TOOLS,
  ...OTHER_HOSTS_TOOLS,
  Skill: skill,
};
