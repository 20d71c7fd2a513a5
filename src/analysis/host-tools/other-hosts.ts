import { isRecord } from '../../core/read-call.ts';
import { read, write } from '../files/actions.ts';
import { lsp } from './file-tools.ts';
import { mcpResource, readsService } from './remote-tools.ts';
import { asks, type HostTool, type HostTools, hostPath, inert, pathsAt, sameFor } from './tool.ts';

/** The tools of other hosts that have no counterpart in Claude Code, under the names that adapters give them: `HOST.NAME`. */

/** A message to a subagent of this session, which may take local files along. */
const sendInput: HostTool = (command) => {
  for (const item of [command.analysis.call.input.items].flat()) {
    const path = isRecord(item) && typeof item.path === 'string' ? item.path : '';
    if (path && !path.includes('://')) read(command, hostPath(command, path));
  }
};

/** The input does not say which of the environments is this machine, so either may be. */
const copyFile: HostTool = (command) => {
  for (const path of pathsAt(command, ['source_path'])) read(command, path);
  for (const path of pathsAt(command, ['target_path'])) write(command, path);
  command.unknown('the environments between which it copies');
};

/** Codex puts some namespaces before a tool's name, with nothing between. */
const CODEX: HostTools = {
  ...sameFor(
    `list_agent_models tool_search get_goal create_goal update_goal new_context get_context_remaining wait
    send_message_to_user_async clockcurr_time clocksleep`,
    inert,
  ),
  ...prefixed('multi_agent_v1', { ...sameFor('close_agent resume_agent wait_agent', inert), send_input: sendInput }),
  ...prefixed(
    'collaboration',
    sameFor(
      `followup_task interrupt_agent list_agents send_message wait_agent create_channel get_channels list_threads post
      read_post read_thread search_posts subscribe unsubscribe`,
      inert,
    ),
  ),
  ...sameFor('list_mcp_resources list_mcp_resource_templates read_mcp_resource', mcpResource),
  request_user_input: asks('a question'),
  request_permissions: asks('for more permissions'),
  multi_env_copy_file: copyFile,
};

const GEMINI: HostTools = {
  ...sameFor('enter_plan_mode get_internal_docs', inert),
  ...prefixed('tracker_', sameFor('create_task update_task get_task list_tasks add_dependency visualize', inert)),
  ...sameFor('list_mcp_resources read_mcp_resource', mcpResource),
  ask_user: asks('a question'),
  exit_plan_mode: asks('whether to carry out the plan'),
};

const COPILOT: HostTools = {
  // `sql` works on the session's own list of tasks, and refuses statements that open another file.
  ...sameFor('sql read_agent list_agents write_agent task_complete fetch_copilot_cli_documentation', inert),
  exit_plan_mode: asks('whether to carry out the plan'),
  session_store_sql: (command) => readsService(command, 'github.com', 'the history of other sessions'),
};

const OPENCODE: HostTools = {
  lsp,
  question: asks('a question'),
  plan_exit: asks('whether to carry out the plan'),
};

function prefixed(prefix: string, tools: HostTools): HostTools {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [prefix + name, tool]));
}

export const OTHER_HOSTS_TOOLS: HostTools = {
  ...prefixed('codex.', CODEX),
  ...prefixed('gemini.', GEMINI),
  ...prefixed('copilot.', COPILOT),
  ...prefixed('opencode.', OPENCODE),
};
