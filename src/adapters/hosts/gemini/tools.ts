import { isRecord } from '../../../core/read-call.ts';
import { attempt } from '../../../platform/files.ts';
import type { Payload } from '../adapter.ts';
import { text } from '../protocol.ts';
import { foreign, onFile, readingsOf, renamed, type Translation, unchanged } from '../translate.ts';

export const HOST = 'gemini';
export const SHELL = 'run_shell_command';

const CLOSING_MARKS = new Set('.,;:!?)]}>"\'`');

const readFile = onPath('file_path', renamed('Read', { file_path: 'file_path' }));
const search = renamed('Grep', {
  pattern: 'pattern',
  path: 'dir_path',
  glob: 'include_pattern',
  no_ignore: 'no_ignore',
  '-i': 'ignoresCase',
  '-A': 'after',
  '-B': 'before',
  '-C': 'context',
});
/** Unless told otherwise, it shows up to this many lines around a few matches. */
const AUTO_CONTEXT = 50;
const grep = onPath('dir_path', (input) => {
  const isTold = [input.context, input.before, input.after].some((lines) => typeof lines === 'number');
  return search({
    ...input,
    ignoresCase: input.case_sensitive !== true,
    context: isTold ? input.context : AUTO_CONTEXT,
  });
});

const TOOLS = new Map<unknown, Translation>([
  [SHELL, renamed('Bash', { command: 'command' })],
  ['read_file', readFile],
  ['read_many_files', readManyFiles],
  ['write_file', onPath('file_path', renamed('Write', { file_path: 'file_path', content: 'content' }))],
  [
    'replace',
    onPath(
      'file_path',
      renamed('Edit', {
        file_path: 'file_path',
        old_string: 'old_string',
        new_string: 'new_string',
        replace_all: 'allow_multiple',
      }),
    ),
  ],
  ['list_directory', onPath('dir_path', renamed('LS', { path: 'dir_path' }))],
  ['glob', onPath('dir_path', renamed('Glob', { pattern: 'pattern', path: 'dir_path' }))],
  ['grep_search', grep],
  ['search_file_content', grep],
  ['web_fetch', fetches],
  ['google_web_search', renamed('WebSearch', { query: 'query' })],
  ['invoke_agent', renamed('Agent', { prompt: 'prompt', subagent_type: 'agent_name' })],
  ['activate_skill', renamed('Skill', { skill: 'name' })],
  ['write_todos', renamed('TodoWrite')],
  ['update_topic', renamed('TodoWrite')],
  ['complete_task', renamed('TaskUpdate')],
  ['list_background_processes', renamed('TaskList')],
  ['read_background_output', renamed('TaskOutput')],
]);

export function translationFor({ tool_name: name, mcp_context: mcp }: Payload): Translation {
  if (isRecord(mcp)) return unchanged(`mcp__${mcp.server_name}__${mcp.tool_name}`);
  return TOOLS.get(name) ?? foreign(HOST, name);
}

/** Each entry is a file, a pattern or a folder, which is read whole: as by a search for every line. */
function readManyFiles({ include, file_filtering_options: filters }: Payload): ReturnType<Translation> {
  const no_ignore = Object(filters).respect_git_ignore === false;
  return [include].flat().flatMap((path) => {
    const isPattern = /[*?[{]/.test(String(path));
    return [...readFile({ file_path: path }), ...(isPattern ? [] : grep({ pattern: '^', dir_path: path, no_ignore }))];
  });
}

/** Gemini CLI may drop a leading `@` from a path, and reads it as a URL, with its escapes. */
function onPath(key: string, translation: Translation): Translation {
  return onFile(key, translation, (path) => {
    if (typeof path !== 'string') return [path];
    const bare = [path, path.replace(/^@[/\\]*/, '').replace(/^file:\/\/[^/]*/, '')];
    const decoded = bare.map((each) => attempt(() => decodeURIComponent(each)) ?? each);
    return [...new Set([...bare, ...decoded])].flatMap(readingsOf);
  });
}

/** The addresses are inside prose. One that lies inside another counts as well. */
function fetches(input: Payload): ReturnType<Translation> {
  const words = [input.url, input.prompt].flatMap((prose) => text(prose)?.match(/https?:\S+/gi) ?? []);
  const urls = new Set(words.flatMap((word) => [word, ...word.split(/(?=https?:\/\/)/i).slice(1)]).map(unpunctuated));
  return urls.size > 0
    ? [...urls].map((url) => ({ tool: 'WebFetch', input: { url } }))
    : foreign(HOST, 'web_fetch')(input);
}

function unpunctuated(word: string): string {
  let end = word.length;
  while (CLOSING_MARKS.has(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}
