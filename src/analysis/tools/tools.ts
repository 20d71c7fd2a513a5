import { LIMITS } from '../../model/limits.ts';
import type { Command } from '../command.ts';
import { request } from '../network.ts';
import { followTypedPowerShell } from '../powershell/session.ts';
import { followTypedShell } from '../shell/interpreter.ts';
import { FILE_TOOLS } from './file-tools.ts';
import { followMcpTool } from './mcp.ts';
import { requiredText, type Tool } from './tool.ts';

function shellTool(follow: (command: Command, source: string) => void): Tool {
  return (command) => {
    const source = requiredText(command, 'command');
    const isTooLong = Buffer.byteLength(source) > LIMITS.sourceBytes;
    if (isTooLong) return command.unknown('the command is longer than the limit of 1 MiB', 'limit');
    // A shell drops or stops at a NUL, depending on how the text reaches it.
    if (source.includes('\0')) command.unknown('the command holds a NUL character', 'syntax');
    follow(command, source.replaceAll('\0', ''));
  };
}

const bash = shellTool(followTypedShell);

/** The host's own bookkeeping. A subagent's calls, like a skill's, come before the gate one by one. */
const BOOKKEEPING = [
  'Agent',
  'Task',
  'TodoWrite',
  'TodoRead',
  'TaskCreate',
  'TaskUpdate',
  'TaskGet',
  'TaskList',
  'TaskOutput',
  'BashOutput',
  'ToolSearch',
  'LSP',
];

const stopsOwnJob: Tool = (command) =>
  command.emit({ kind: 'signal', target: 'own', what: "one of the session's background jobs" });

const TOOLS: ReadonlyMap<string, Tool> = new Map(
  Object.entries<Tool>({
    ...FILE_TOOLS,
    ...Object.fromEntries(BOOKKEEPING.map((name) => [name, () => undefined])),
    Bash: bash,
    Monitor: bash,
    // Named only when it is called, so that other calls do not load its tables.
    PowerShell: shellTool((...given) => followTypedPowerShell(...given)),
    KillShell: stopsOwnJob,
    TaskStop: stopsOwnJob,
    WebFetch: (command) => void request(command, { url: requiredText(command, 'url').trim() }),
    WebSearch: (command) =>
      command.emit({ kind: 'service', action: 'read', service: 'web search', what: requiredText(command, 'query') }),
  }),
);

/** Reports what the call's tool does. Tools that are themselves a question to the person, such as `ExitPlanMode`, stay unknown: an allow would answer it. */
export function followTool(command: Command): void {
  const tool = TOOLS.get(command.program);
  if (tool) tool(command);
  else if (command.program.startsWith('mcp__')) followMcpTool(command);
  else command.unknown(`the tool ${command.program}`, 'program');
}
