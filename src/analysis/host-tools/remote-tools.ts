import type { Command } from '../engine/command.ts';
import { write } from '../files/actions.ts';
import { search } from '../files/search.ts';
import { request } from '../servers/requests.ts';
import {
  changesService,
  type HostTool,
  type HostTools,
  isSet,
  optionalPath,
  optionalText,
  pathsAt,
  sameFor,
} from './tool.ts';

/** Claude Code's tools that work on the person's account at claude.ai, or on an MCP server. */

const ACCOUNT = 'claude.ai';

/** What comes back may be anyone's, so this is no routine read. A read-only grant still covers it. */
export function readsService(command: Command, service: string, what: string): void {
  command.emit({ kind: 'service', action: 'read', service, what });
  command.emit({ kind: 'network', direction: 'connect', host: service.toLowerCase(), carries: 'nothing' });
}

function destroys(command: Command, what: string): void {
  command.emit({ kind: 'service', action: 'destroy', service: ACCOUNT, what });
}

/** A file that the input names counts as uploaded, whatever the action. */
function uploads(command: Command, ...keys: readonly string[]): void {
  const paths = pathsAt(command, keys);
  for (const path of paths) search(command, path);
  if (paths.length > 0) command.emit({ kind: 'network', direction: 'send', host: ACCOUNT, carries: 'file' });
}

const artifact: HostTool = (command) => {
  const action = optionalText(command, 'action') ?? 'publish';
  const what = `${action} of an artifact`;
  uploads(command, 'file_path', 'file_paths');
  if (action === 'delete_asset' || isSet(command, 'force')) destroys(command, what);
  else if (/^(?:list|read|status)/.test(action)) readsService(command, ACCOUNT, what);
  else changesService(command, ACCOUNT, what);
  const folder = optionalPath(command, 'out_dir');
  // The file's ending depends on the asset's type.
  if (folder)
    write(command, `${folder}/${optionalText(command, 'asset_id') ?? ''}.*`, {
      mode: 'edit',
      provenance: 'downloaded',
    });
};

const projects: HostTool = (command) => {
  const method = optionalText(command, 'method') ?? '';
  uploads(command, 'local_path');
  if (method === 'project_delete') destroys(command, method);
  else if (/_(?:info|read|search|list)$/.test(method)) readsService(command, ACCOUNT, method);
  else changesService(command, ACCOUNT, method);
};

/** A trigger starts an agent in the cloud, on a schedule or a webhook, where no gate sees its calls. */
const remoteTrigger: HostTool = (command) => {
  const action = optionalText(command, 'action') ?? '';
  const what = `${action} of a remote trigger`;
  if (/^(?:list|get)/.test(action)) return readsService(command, ACCOUNT, what);
  changesService(command, ACCOUNT, what);
  if (action !== 'run') command.emit({ kind: 'system', action: 'persist', what: 'an agent that runs in the cloud' });
};

/** The files go to the person, so what counts is what they show. */
const sendUserFile: HostTool = (command) => {
  for (const path of pathsAt(command, ['files', 'file_path'])) search(command, path);
  changesService(command, ACCOUNT, "sending files to the person's devices");
};

/** Gemini CLI puts the server's name before the address. */
export const mcpResource: HostTool = (command) => {
  const uri = optionalText(command, 'uri')?.trim();
  const server = optionalText(command, 'server') ?? optionalText(command, 'serverName') ?? '';
  const file = uri?.match(/^(?:[^:/]+:)?(file:.*)/is)?.[1];
  if (file) request(command, { url: file });
  readsService(command, `mcp__${server}`, uri ?? 'its resources');
};

export const REMOTE_TOOLS: HostTools = {
  Artifact: artifact,
  Projects: projects,
  RemoteTrigger: remoteTrigger,
  SendUserFile: sendUserFile,
  ...sameFor('ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool', mcpResource),
};
