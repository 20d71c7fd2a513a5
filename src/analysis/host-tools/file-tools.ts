import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { list, read, use, write } from '../files/actions.ts';
import { search } from '../files/search.ts';
import { expandBraces } from '../shells/bash/braces.ts';
import {
  filePath,
  type HostTool,
  type HostTools,
  isSet,
  MalformedInput,
  optionalText,
  pathsAt,
  requiredText,
} from './tool.ts';

function requiredPath(command: Command, key: string): string {
  const path = filePath(command, requiredText(command, key));
  if (path === '') throw new MalformedInput(`"${key}" is empty`);
  return path;
}

function searchedPath(command: Command): string {
  return filePath(command, optionalText(command, 'path') || '.');
}

function edits(key: string): HostTool {
  return (command) => write(command, requiredPath(command, key), { mode: 'edit' });
}

/** `no_ignore` is Gemini CLI's. */
const grep: HostTool = (command) => {
  // As with `grep -l` and `grep -c`, no line is shown.
  if (/^(?:files_with_matches|count)$/.test(optionalText(command, 'output_mode') ?? ''))
    return use(command, searchedPath(command));
  const globs = splitWords(optionalText(command, 'glob')).filter((glob) => !glob.startsWith('!'));
  const type = optionalText(command, 'type');
  const include = globs
    .flatMap((glob) => expandBraces(glob, command.analysis.budget))
    .flatMap((glob) => glob.split(','));
  search(command, searchedPath(command), {
    patterns: [requiredText(command, 'pattern')],
    skipsIgnored: !isSet(command, 'no_ignore'),
    ignoresCase: isSet(command, '-i'),
    showsContext: ['-A', '-B', '-C', 'context', 'multiline'].some((key) => isSet(command, key)),
    isByType: include.length === 0,
    include: include.length === 0 && type && type !== 'sh' ? [`*.${type}`] : include,
  });
};

/** A language server's answers quote the file. */
export const lsp: HostTool = (command) => {
  for (const path of pathsAt(command, ['filePath'])) read(command, path);
};

export const FILE_TOOLS: HostTools = {
  Read: (command) => void read(command, requiredPath(command, 'file_path')),
  NotebookRead: (command) => void read(command, requiredPath(command, 'notebook_path')),
  Write: (command) => write(command, requiredPath(command, 'file_path'), { content: optionalText(command, 'content') }),
  Edit: edits('file_path'),
  MultiEdit: edits('file_path'),
  NotebookEdit: edits('notebook_path'),
  Glob: (command) => list(command.in(searchedPath(command)), filePath(command, requiredText(command, 'pattern'))),
  LS: (command) => list(command, searchedPath(command)),
  Grep: grep,
  LSP: lsp,
};
