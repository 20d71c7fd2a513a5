import type { ToolUse } from '../../../core/call.ts';
import { MASK_NOTE } from '../../../core/secrets/mask.ts';
import { quoted } from '../../../core/text/words.ts';
import { isStopped } from '../../../core/verdict.ts';
import type { Adapter, Answer, HookContext, HostEvent, Payload } from '../adapter.ts';
import { eventOf, observing, promptIn, text } from '../protocol.ts';
import {
  folderOf,
  foreign,
  joinedMcp,
  onFile,
  patchCalls,
  renamed,
  type Translation,
  translate,
} from '../translate.ts';
import { opencodeTranscript } from './transcript.ts';

/** OpenCode has no command hooks. These payloads come from the gate's own plugin, which also reads the replies. */

const HOST = 'opencode';

const TOOLS = new Map<unknown, Translation>([
  ['bash', renamed('Bash', { command: 'command' })],
  ['read', onFile('filePath', renamed('Read', { file_path: 'filePath' }))],
  ['write', onFile('filePath', renamed('Write', { file_path: 'filePath', content: 'content' }))],
  [
    'edit',
    onFile(
      'filePath',
      renamed('Edit', {
        file_path: 'filePath',
        old_string: 'oldString',
        new_string: 'newString',
        replace_all: 'replaceAll',
      }),
    ),
  ],
  ['apply_patch', ({ patchText }) => patchCalls(patchText)],
  ['glob', onFile('path', renamed('Glob', { pattern: 'pattern', path: 'path' }))],
  ['grep', onFile('path', renamed('Grep', { pattern: 'pattern', path: 'path', glob: 'include' }))],
  ['webfetch', renamed('WebFetch', { url: 'url' })],
  ['websearch', renamed('WebSearch', { query: 'query' })],
  ['task', renamed('Agent', { prompt: 'prompt', subagent_type: 'subagent_type' })],
  ['skill', renamed('Skill', { skill: 'name' })],
  ['todowrite', renamed('TodoWrite')],
  ['batch', ({ tool_calls: calls }) => [calls].flat().flatMap(partOfBatch)],
]);

function partOfBatch(call: unknown): ToolUse[] {
  const { tool, parameters } = Object(call);
  const input: Payload = Object(parameters);
  return (TOOLS.get(tool) ?? foreign(HOST, tool))(tool === 'bash' ? inItsFolder(input) : input);
}

/** The parts of a batch share one folder, so a command that names its own is judged as one that goes there first. */
function inItsFolder({ command, workdir }: Payload): Payload {
  const folder = text(workdir);
  return { command: folder && typeof command === 'string' ? `cd -- ${quoted(folder)} || exit\n${command}` : command };
}

export const opencodeAdapter: Adapter = { host: HOST, read, fallbackReply: reply };

function read(payload: Payload, { home }: HookContext): HostEvent {
  const event = eventOf(payload);
  const { cwd: workspace, tool_name: name, tool_input: input } = payload;
  const origin = {
    event,
    session: text(payload.session_id),
    callId: text(payload.tool_use_id),
    transcript: opencodeTranscript(payload),
    asking: 'none',
    takesNotice: event === 'tool.execute.after',
  } as const;
  const servers = [payload.mcp_servers ?? []].flat().map((server) => String(server).replace(/[^\w-]/g, '_'));
  const translation = TOOLS.get(name) ?? joinedMcp(String(name), servers, '_') ?? foreign(HOST, name);
  const cwd = name === 'bash' ? folderOf(workspace, Object(input).workdir) : workspace;
  const call = { ...translate(translation, input), cwd, workspace };
  const observed = observing(origin, ({ forAgent, masked }) =>
    JSON.stringify({ context: forAgent, output: masked && `${masked}\n\n${MASK_NOTE}` }),
  );

  switch (event) {
    case 'tool.execute.before':
      return { kind: 'call', call, origin, reply };
    case 'chat.message':
      return observed(promptIn(payload, text(workspace) ?? home));
    case 'tool.execute.after':
      return observed({ kind: 'result', call, result: payload.tool_response, output: 'replaceable' });
    default:
      return { kind: 'other' };
  }
}

/** The plugin lets a call go on only for an explicit `pass`. */
function reply(answer: Answer): string {
  return JSON.stringify(isStopped(answer) ? { decision: 'deny', reason: answer.message } : { decision: 'pass' });
}
