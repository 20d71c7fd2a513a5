import { derivedFrom } from '../../../core/text/holes.ts';
import { read, write } from '../../files/actions.ts';
import { parseOptions } from '../options.ts';
import type { Program } from '../program.ts';
import { applyTable } from '../table.ts';

const PAGER = {
  names: ['less', 'more', 'most', 'zless', 'zmore'],
  otherwise: 'inert',
  operands: ['read'],
  flags: { switch: '-# -R -r -S -N -n -F -X -i -I -e -E -m -M -s -f -K', text: '-p', write: '-o -O' },
} as const;

export const VIEWERS: readonly Program[] = [
  {
    names: PAGER.names,
    handler(command) {
      const typed = command.args.find((argument) => /^\+(?![\dGF]*$)/.test(argument));
      if (typed !== undefined) command.unknown(`the pager command ${typed}`, 'code');
      return applyTable(command, PAGER);
    },
    examples: { allow: ['less -R +G app.log'], pass: ["less '+!id' a.txt"], deny: ['more .env'] },
  },
  {
    names: ['bat', 'batcat'],
    otherwise: 'inert',
    operands: ['read'],
    flags: {
      switch: '-p --plain -n --number -A --show-all -P --no-pager -f -d --diff',
      text: '-l --language -r --line-range -H --highlight-line --style --color --paging --theme --wrap --tabs --decorations',
    },
    commands: { unknown: ['cache'] },
    examples: { allow: ['bat -p -r 1:20 a.ts'], pass: ['bat --pager x a.ts'], deny: ['bat .env'] },
  },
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
  {
    names: ['man', 'apropos', 'whatis', 'tldr'],
    commands: { unknown: ['** */*'] },
    otherwise: 'inert',
    flags: { switch: '-k -f -w -a' },
    examples: { allow: ['man 5 crontab'], pass: ['man -P x ls', 'man ./.env'] },
  },
  {
    names: ['objdump', 'readelf', 'nm', 'otool', 'size', 'c++filt', 'pdfinfo', 'identify'],
    otherwise: 'inert',
    operands: ['read'],
    commands: { unknown: ['** *://*|@*'] },
    flags: { unknown: '--plugin -write' },
    otherFlags: 'harmless',
    examples: {
      allow: ['objdump -d build/app', 'otool -L build/app'],
      pass: ['nm --plugin x.so a.o', 'nm @flags', 'identify https://example.com/a.png'],
    },
  },
  {
    names: ['sdiff', 'diff3', 'difft', 'delta', 'diffstat'],
    otherwise: 'inert',
    operands: ['read-tree'],
    flags: { switch: '-s -b -B -i -l -m --side-by-side', text: '-w --width --color --display' },
    examples: { allow: ['sdiff -s a b', 'git diff | diffstat'], pass: ['sdiff -o out a b'], deny: ['difft .env b'] },
  },
  {
    names: ['pdftotext'],
    commands: { unknown: ['* $'] },
    otherwise: 'inert',
    operands: ['read', 'write'],
    flags: { switch: '-layout -raw -q -nopgbrk -bbox', text: '-f -l -enc' },
    examples: { allow: ['pdftotext -layout a.pdf -'], ask: ['pdftotext a.pdf ~/.bashrc'] },
  },
  {
    names: ['xmllint'],
    otherwise: 'inert',
    operands: ['read'],
    commands: { unknown: ['** *://*'] },
    flags: { switch: '--noout --format --html --nonet --recover --noblanks', text: '--xpath', write: '-o --output' },
    examples: { allow: ['xmllint --noout pom.xml'], pass: ['xmllint --shell a.xml'] },
  },
];
