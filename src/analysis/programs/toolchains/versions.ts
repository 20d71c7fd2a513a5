import type { Command } from '../../engine/command.ts';
import { followEnvrc } from '../activation/commands.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { helpful, toolHandler } from './tool.ts';

/** Programs that install and pick versions of a tool chain. */

const others = toolHandler({
  commands: {
    read: [
      'ls|list|ls-remote|list-remote|current|which|where|version|versions|show|prefix|root|help|info|status',
      'env $',
      'toolchain|target|component|plugin list',
    ],
  },
  otherwise: 'configure',
  operands: ['text'],
});

const RUN = { switch: '--silent --lts', text: '--using --node --npm --yarn --pnpm' };

function manageVersions(command: Command): string | undefined {
  const { program } = command;
  const [verb, ...args] = command.args;
  // For these two it holds for the one shell.
  if (verb === 'use' && (program === 'nvm' || program === 'fnm')) return undefined;
  if (verb !== 'exec' && verb !== 'run') return others(command);
  const { operands } = readOptions(command, RUN, { args, stopAtOperand: true }).options;
  const namesVersion = program === 'rustup' || (program === 'nvm' && /^(?:v?\d|lts|default$)/.test(operands[0] ?? ''));
  const argv = [...(program === 'nvm' && verb === 'run' ? ['node'] : []), ...operands.slice(namesVersion ? 1 : 0)];
  return argv.length > 0 ? command.run(argv) : undefined;
}

function direnv(command: Command): string | undefined {
  const [verb = 'status', folder = '.', ...argv] = command.args;
  if (verb === 'status' || verb === 'version') return undefined;
  if (verb !== 'exec') return void command.unknown(`direnv ${verb}`);
  followEnvrc(command.in(folder));
  return command.run(argv);
}

export const VERSION_MANAGERS: readonly Program[] = [
  {
    names: ['nvm', 'fnm', 'volta', 'asdf', 'pyenv', 'rbenv', 'nodenv', 'rustup', 'sdk'],
    handler: helpful(manageVersions),
    examples: {
      allow: ['nvm use 20', 'fnm exec --using 20 npm test', 'rustup show', 'pyenv versions'],
      pass: ['nvm install 22', 'rustup default nightly', 'asdf plugin add x', 'sdk env install', 'asdf env python'],
      deny: [
        'nvm exec 20 rm -rf ~',
        'rustup run stable rm -rf ~',
        'volta run --node 20 rm -rf ~',
        'asdf exec rm -rf ~',
      ],
    },
  },
  {
    names: ['direnv'],
    handler: helpful(direnv),
    examples: { allow: ['direnv exec . npm test'], pass: ['direnv allow'], deny: ['direnv exec . rm -rf ~'] },
  },
];
