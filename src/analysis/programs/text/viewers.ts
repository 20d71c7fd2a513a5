import { derivedFrom } from '../../../core/text/holes.ts';
import { read, write } from '../../files/actions.ts';
import { parseOptions } from '../options.ts';
import type { LineHandlers, Program } from '../program.ts';

export const PAGERS: LineHandlers = {
  pager({ command }) {
    const typed = command.args.find((argument) => /^\+(?![\dGF]*$)/.test(argument));
    if (typed !== undefined) command.unknown(`the pager command ${typed}`, 'code');
  },
};

export const VIEWERS: readonly Program[] = [
  {
    names: ['vi', 'vim', 'nvim', 'view', 'ex', 'ed', 'nano', 'pico', 'emacs', 'micro', 'hx'],
    handler(command) {
      if (command.args.join(' ') === '--version') return undefined;
      command.unknown(`what is done in ${command.program}`, 'code');
      const options = parseOptions(command.args, { text: '-c --cmd -u -S --eval' });
      const typed = [...command.args, ...(command.stdin?.split('\n') ?? [])];
      for (const line of typed) if (/^[+:]?!/.test(line)) command.shell(line.replace(/^[+:]?!/, ''));
      const paths = options.operands.filter((operand) => !operand.startsWith('+'));
      const shown = derivedFrom(...paths.map((path) => read(command, path)));
      for (const path of paths) write(command, path, { mode: 'edit' });
      return shown;
    },
    examples: {
      allow: ['nvim --version'],
      pass: ['vim a.txt'],
      deny: ['nano .env', "vim -c '!rm -rf ~'", "printf '1d\\nw\\n' | ed -s .claude/settings.json"],
    },
  },
];
