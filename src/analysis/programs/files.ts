import { derivedFrom } from '../../model/text.ts';
import { read, remove } from '../files/actions.ts';
import type { Program } from './program.ts';
import { readOptions } from './values.ts';

const RM_FLAGS = {
  switch:
    '-r -R --recursive -f --force -d --dir -v --verbose -i -I --interactive --no-preserve-root --preserve-root --one-file-system',
};
const CAT_FLAGS = { switch: '-A -b -e -E -n -s -t -T -u -v' };

export const FILES: readonly Program[] = [
  {
    names: ['rm'],
    model(command) {
      const { options } = readOptions(command, RM_FLAGS);
      for (const path of options.operands) remove(command, path, { tree: options.has('-r', '-R', '--recursive') });
    },
    examples: {
      allow: ['rm -rf node_modules dist /tmp/scratch'],
      ask: ['rm notes.txt', 'rm -rf "$X"/*'],
      deny: ['rm -rf ~', 'rm -fr /*'],
    },
  },
  {
    names: ['cat'],
    model(command) {
      const { options } = readOptions(command, CAT_FLAGS);
      const text = (options.operands.length > 0 ? options.operands : ['-']).map((path) => read(command, path)).join('');
      return options.flags.length > 0 ? derivedFrom(text) : text;
    },
    examples: {
      allow: ['cat README.md .env.example ~/.ssh/id_rsa.pub'],
      deny: ['cat .env', 'cat ~/.ssh/*', 'cat ~/.a?s/cred*'],
    },
  },
  {
    names: ['head', 'tail'],
    otherwise: 'inert',
    operands: ['read'],
    flags: { text: '-n --lines -c --bytes' },
    otherFlags: 'harmless',
    examples: { allow: ['head -20 README.md', 'tail -f -n 5 app.log'], deny: ['tail -1 .env.local'] },
  },
];
