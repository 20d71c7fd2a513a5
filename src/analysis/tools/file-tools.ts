import { splitWords } from '../../model/words.ts';
import type { Command } from '../command.ts';
import { list, read, write } from '../files/actions.ts';
import { search } from '../files/search.ts';
import { expandBraces } from '../shell/braces.ts';
import { hostPath, MalformedInput, optionalText, requiredText, type Tool } from './tool.ts';

function pathOf(command: Command, typed: string): string {
  if (typed.includes('\0')) throw new MalformedInput('the path holds a NUL character');
  return hostPath(command, typed);
}

function requiredPath(command: Command, key: string): string {
  const path = pathOf(command, requiredText(command, key));
  if (path === '') throw new MalformedInput(`"${key}" is empty`);
  return path === '-' ? './-' : path;
}

function searchedPath(command: Command): string {
  return pathOf(command, optionalText(command, 'path') || '.');
}

function edits(key: string): Tool {
  return (command) => write(command, requiredPath(command, key), { mode: 'edit' });
}

const grep: Tool = (command) => {
  const globs = splitWords(optionalText(command, 'glob')).filter((glob) => !glob.startsWith('!'));
  const type = optionalText(command, 'type');
  const include = globs
    .flatMap((glob) => expandBraces(glob, (steps) => command.analysis.spend(steps)))
    .flatMap((glob) => glob.split(','));
  search(command, searchedPath(command), {
    patterns: [requiredText(command, 'pattern')],
    skipsIgnored: true,
    isByType: include.length === 0,
    include: include.length === 0 && type && type !== 'sh' ? [`*.${type}`] : include,
  });
};

export const FILE_TOOLS: Readonly<Record<string, Tool>> = {
  Read: (command) => void read(command, requiredPath(command, 'file_path')),
  NotebookRead: (command) => void read(command, requiredPath(command, 'notebook_path')),
  Write: (command) => write(command, requiredPath(command, 'file_path'), { content: optionalText(command, 'content') }),
  Edit: edits('file_path'),
  MultiEdit: edits('file_path'),
  NotebookEdit: edits('notebook_path'),
  Glob: (command) => list(command.in(searchedPath(command)), pathOf(command, requiredText(command, 'pattern'))),
  LS: (command) => list(command, searchedPath(command)),
  Grep: grep,
};
