import type { ToolUse } from '../../model/call.ts';
import type { Observation } from '../../model/observation.ts';
import type { Adapter, Answer, HookContext, HostEvent, Payload } from '../adapter.ts';
import { eventOf, permissionReply, promptIn, stops, text } from '../protocol.ts';
import {
  foreign,
  joinedMcp,
  onFile,
  patchCalls,
  renamed,
  type Translation,
  translate,
  unchanged,
} from '../translate.ts';

const HOST = 'copilot';

/** Copilot CLI gives its tools Claude Code's names, and keeps its own fields. */
const TOOLS = new Map<unknown, Translation>([
  ['Bash', renamed(process.platform === 'win32' ? 'PowerShell' : 'Bash', { command: 'command' })],
  ['Read', onFile('path', renamed('Read', { file_path: 'path' }))],
  ['Write', onFile('path', renamed('Write', { file_path: 'path', content: 'file_text' }))],
  ['Edit', onFile('path', renamed('Edit', { file_path: 'path', old_string: 'old_str', new_string: 'new_str' }))],
  ['Grep', inEachPath(renamed('Grep', { pattern: 'pattern', path: 'path', glob: 'glob', type: 'type' }))],
  ['Glob', inEachPath(renamed('Glob', { pattern: 'pattern', path: 'path' }))],
  ['WebFetch', renamed('WebFetch', { url: 'url' })],
  ['WebSearch', renamed('WebSearch', { query: 'query' })],
  ['Agent', renamed('Agent', { prompt: 'prompt', subagent_type: 'agent_type' })],
  ['AskUserQuestion', unchanged('AskUserQuestion')],
  ['skill', renamed('Skill', { skill: 'skill' })],
  // What reads the typed text may be a shell or any other program, so it is searched for harm and never allowed.
  ['write_bash', (input) => [...renamed('Bash', { command: 'input' })(input), ...foreign(HOST, 'write_bash')(input)]],
  ['read_bash', renamed('BashOutput')],
  ['list_bash', renamed('TaskList')],
  ['stop_bash', renamed('KillShell')],
]);

export const copilotAdapter: Adapter = { host: HOST, read, replyBlindly: reply };

function read(payload: Payload, { home }: HookContext): HostEvent {
  // It comes in another dialect, and for every call, which has been judged by then.
  if (payload.hookName === 'permissionRequest') return { kind: 'other' };
  const event = eventOf(payload);
  // With nobody present it refuses an ask, and the payload does not say whether anybody is.
  const origin = { event, session: text(payload.session_id), asking: 'none' } as const;
  const call = { ...useIn(payload), cwd: payload.cwd };
  const observed = (observation: Observation): HostEvent => ({
    kind: 'observation',
    observation,
    origin,
    reply: ({ forAgent }) => (forAgent ? JSON.stringify({ additionalContext: forAgent }) : ''),
  });

  switch (event) {
    case 'PreToolUse':
      return { kind: 'call', call, origin, reply };
    case 'UserPromptSubmit':
      return observed(promptIn(payload, text(payload.cwd) ?? home));
    case 'PostToolUse':
      return observed({ kind: 'result', call, result: payload.tool_result });
    default:
      return { kind: 'other' };
  }
}

function useIn({ tool_name: name, tool_input: input }: Payload): ToolUse {
  if (name === 'Edit' && typeof input === 'string') return translate(() => patchCalls(input), input);
  return translate(TOOLS.get(name) ?? mcp(String(name)) ?? foreign(HOST, name), input);
}

/** An MCP tool is named `SERVER-TOOL`, and either part may hold hyphens. */
function mcp(name: string): Translation | undefined {
  const servers = [...name.matchAll(/-/g)].map(({ index }) => name.slice(0, index));
  return joinedMcp(name, servers, '-');
}

function inEachPath(translation: Translation): Translation {
  return (input) => {
    const paths = [input.paths ?? [], input.path ?? []].flat();
    return (paths.length > 0 ? paths : ['.']).flatMap((path) => onFile('path', translation)({ ...input, path }));
  };
}

function reply(answer: Answer): string {
  return permissionReply('PreToolUse')(stops(answer) ? { ...answer, decision: 'deny' } : answer);
}
