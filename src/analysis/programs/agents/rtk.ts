import { derivedFrom } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';

/** It hands these their arguments as they are. For others, such as `grep` and `find`, it has a syntax of its own. */
const PASSED_ON =
  /^(?:git|gh|cargo|go|golangci-lint|npm|npx|pnpm|yarn|bun|tsc|vitest|prettier|playwright|pytest|ruff|mypy|make|dotnet|docker|kubectl|aws|curl|ls|tree|wc)$/;

function registerHook(command: Command, args: readonly string[]): void {
  if (args.some((word) => /^(?:-g|--global)$/.test(word)) && !args.includes('--show'))
    write(command, `${command.fileSystem.home}/.claude/settings.json`, { mode: 'edit' });
}

/** A proxy that shortens what a command prints. Agents are told to put it before every command. */
function rtk(command: Command): string | undefined {
  const [verb = '--help', ...args] = command.args;
  if (/^(?:--version|--help|gain)$/.test(verb) && args.length === 0) return undefined;
  if (verb === 'proxy' && args.length > 1) return command.run(args);
  if (/^(?:proxy|err|test|summary)$/.test(verb)) return command.shell(args.join(' '));
  if (!PASSED_ON.test(verb) && verb !== 'read') command.unknown(`rtk ${verb}`);
  if (verb === 'init') return void registerHook(command, args);
  const start = command.args.findIndex((word) => !word.startsWith('-'));
  if (start > 0) return command.run(['rtk', ...command.args.slice(start)]);
  return command.run([verb === 'read' ? 'cat' : verb, ...args]);
}

export const RTK: Program = {
  names: ['rtk'],
  handler: (command) => derivedFrom(rtk(command)),
  examples: {
    allow: ['rtk git status', 'rtk test cargo test', 'rtk read a.ts', 'rtk gain'],
    pass: ['rtk init', 'rtk grep a src'],
    ask: ['rtk git push --force', 'rtk -v git reset --hard', 'rtk env'],
    deny: ['rtk init --global', 'rtk read .env', 'rtk proxy cat .env', "rtk err 'rm -rf ~'", 'rtk rm -rf ~'],
  },
};
