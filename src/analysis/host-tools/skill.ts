import { isLiteral } from '../../core/text/holes.ts';
import { contentsOf, read } from '../files/actions.ts';
import { type HostTool, optionalText } from './tool.ts';

/** Where the hosts look for skills, in a project and in the home. */
const SKILL_FOLDERS = [
  '.claude/skills',
  '.agents/skills',
  '.github/skills',
  '.copilot/skills',
  '.gemini/skills',
  '.opencode/skills',
  '.config/opencode/skills',
];
const COMMAND_FOLDER = '.claude/commands';
const PLAIN_NAME = /^\w[\w.-]*$/;
const FRONT_MATTER = /^\s*---[^\n]*\n([\s\S]*?)^---\s*$/m;
/** Any other key may do more than describe: `allowed-tools` lifts the host's prompts, and `hooks` run unseen. */
const DESCRIBING =
  /^(?:name|description|when_to_use|argument-hint|arguments|license|version|author|tags|compatibility|metadata|user-invocable|disable-model-invocation):/;

/** Loading a skill reads its text. The commands that it holds, or leads to, come before the gate one by one. */
export const skill: HostTool = (command) => {
  const name = optionalText(command, 'skill')?.trim().replace(/^\//, '') ?? '';
  const { workspace, home, files } = command.fileSystem;
  const places = [...SKILL_FOLDERS.map((folder) => `${folder}/${name}/SKILL.md`), `${COMMAND_FOLDER}/${name}.md`];
  const bases = PLAIN_NAME.test(name) ? [...new Set([command.cwd, workspace, home])] : [];
  const found = bases
    .flatMap((base) => places.map((place) => `${base}/${place}`))
    .filter((path) => files.machine.entry(path));
  for (const path of found) read(command, path);
  const texts = found.flatMap((path) => contentsOf(command, path));
  if (texts.length === 0 || !texts.every(onlyInstructs))
    command.unknown(`what the skill ${name} permits or sets up`, 'code');
};

function onlyInstructs(text: string): boolean {
  if (!isLiteral(text)) return false;
  if (!text.trimStart().startsWith('---')) return true;
  const lines = FRONT_MATTER.exec(text)?.[1]
    ?.split(/[\r\n]+/)
    .filter((line) => !/^\s*(?:#|$)/.test(line));
  return lines?.every((line, index) => DESCRIBING.test(line) || (index > 0 && /^[ -]/.test(line))) ?? false;
}
