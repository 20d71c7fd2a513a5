import { LIMITS } from '../../core/limits.ts';
import type { Command } from '../engine/command.ts';
import { hostOf, request } from '../servers/requests.ts';
import { followTypedShell } from '../shells/bash/interpreter.ts';
import defer * as powershell from '../shells/powershell/session.ts';
import { FILE_TOOLS } from './file-tools.ts';
import defer * as mcp from './mcp.ts';
import defer * as rareTools from './rare-tools.ts';
import { type HostTool, type HostTools, isSet, requiredText, textsAt } from './tool.ts';

function shellTool(follow: (command: Command, source: string) => void): HostTool {
  return (command) => {
    const source = requiredText(command, 'command');
    const isTooLong = Buffer.byteLength(source) > LIMITS.sourceBytes;
    if (isTooLong) return command.unknown('the command is longer than the limit of 1 MiB', 'limit');
    // A shell drops or stops at a NUL, depending on how the text reaches it.
    if (source.includes('\0')) command.unknown('the command holds a NUL character', 'syntax');
    follow(command, source.replaceAll('\0', ''));
    noteSandboxChanges(command);
  };
}

/** Reports a shell call that leaves the host's sandbox, or opens it to more network hosts. */
function noteSandboxChanges(command: Command): void {
  if (isSet(command, 'dangerouslyDisableSandbox'))
    command.emit({ kind: 'safeguard', action: 'sandbox', what: "the host's sandbox" });
  for (const domain of textsAt(command, ['allowed_domains']))
    command.emit({ kind: 'network', direction: 'connect', host: hostOf(domain), carries: 'nothing' });
}

const bash = shellTool(followTypedShell);

/** It watches a command or a WebSocket. */
const monitor: HostTool = (command) => {
  const { ws, command: source } = command.analysis.call.input;
  if (ws)
    command.emit({ kind: 'network', direction: 'connect', host: hostOf(String(Object(ws).url)), carries: 'nothing' });
  if (source || !ws) bash(command);
};

const COMMON_TOOLS: HostTools = {
  ...FILE_TOOLS,
  Bash: bash,
  Monitor: monitor,
  // Named only when it is called, so that other calls do not load its tables.
  PowerShell: shellTool((...given) => powershell.followTypedPowerShell(...given)),
  WebFetch: (command) => void request(command, { url: requiredText(command, 'url').trim() }),
  WebSearch: (command) =>
    command.emit({ kind: 'service', action: 'read', service: 'web search', what: requiredText(command, 'query') }),
};

/** `undefined` for a tool that the gate does not know. */
export function toolNamed(name: string): HostTool | undefined {
  if (Object.hasOwn(COMMON_TOOLS, name)) return COMMON_TOOLS[name];
  if (name.startsWith('mcp__')) return mcp.followMcpTool;
  return Object.hasOwn(rareTools.RARE_TOOLS, name) ? rareTools.RARE_TOOLS[name] : undefined;
}

/** Reports what the call's tool does. */
export function followTool(command: Command): void {
  (toolNamed(command.program) ?? mcp.followUnknownTool)(command);
}
