import type { Command } from '../engine/command.ts';
import { read } from '../files/actions.ts';
import { asks, changesService, type HostTool, type HostTools, inert, isSet, optionalPath, sameFor } from './tool.ts';

/** Claude Code's tools for the session itself: its tasks, agents, schedule and dialogue with the person. */

/** A subagent's calls come before the gate one by one, unless it runs in the cloud. */
const agent: HostTool = (command) => {
  const { isolation } = command.analysis.call.input;
  if (isolation === 'worktree') command.emit({ kind: 'git', action: 'local', what: 'worktree add' });
  else if (isolation)
    changesService(command, 'claude.ai', 'starting an agent in the cloud, out of the sight of the gate');
};

/** A scheduled prompt later looks as if the person had typed it. */
function schedules(command: Command): void {
  command.emit({ kind: 'system', action: 'change', what: "the agent's scheduled prompts" });
}

const cronCreate: HostTool = (command) => {
  if (isSet(command, 'durable'))
    command.emit({ kind: 'system', action: 'persist', what: 'a scheduled prompt that later sessions run too' });
  else schedules(command);
};

/** The script starts any number of agents, here or in the cloud. */
const workflow: HostTool = (command) => {
  const script = optionalPath(command, 'scriptPath');
  if (script) read(command, script);
  command.unknown('the agents that the workflow starts', 'code');
};

const stopsOwnJob: HostTool = (command) =>
  command.emit({ kind: 'signal', target: 'own', what: "one of the session's background jobs" });

export const SESSION_TOOLS: HostTools = {
  ...sameFor(
    `TodoWrite TodoRead TaskCreate TaskUpdate TaskGet TaskList TaskOutput BashOutput TeamCreate TeamDelete ListAgents
    CronList ReadNotifications ReportFindings StructuredOutput EnterPlanMode ToolSearch DeferredToolPlaceholder
    RefreshMcpTools WaitForMcpServers`,
    inert,
  ),
  ...sameFor('Agent Task', agent),
  ...sameFor('KillShell TaskStop', stopsOwnJob),
  AskUserQuestion: asks('a question'),
  ExitPlanMode: asks('whether to carry out the plan'),
  ProposeGoal: asks('whether to set a goal'),
  ProposeSkills: asks('whether to save skills'),
  OfferChromeSetup: asks('whether to set up the browser'),
  ShowOnboardingRolePicker: asks('for their role'),
  CronCreate: cronCreate,
  CronDelete: schedules,
  ScheduleWakeup: (command) => (command.analysis.call.input.stop === true ? undefined : schedules(command)),
  Workflow: workflow,
  // A name does not tell a teammate from a session on another machine.
  SendMessage: (command) => changesService(command, 'agent messaging', 'a message to another agent or session'),
  PushNotification: (command) => changesService(command, 'claude.ai', "a notification to the person's devices"),
};
