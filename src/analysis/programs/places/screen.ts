import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { readScreen } from '../screen-text.ts';
import { readOptions } from '../values.ts';
import { inTerminal, runIn, typeInto } from './typing.ts';

const FLAGS = {
  switch: '-d -D -m -L -U -q -X -v --version -ls -list -r -R -x',
  text: '-S -p -t -h -T',
  edit: '-Logfile',
  unknown: '-c -s',
};

function screen(caller: Command): string {
  const { options, command } = readOptions(caller, FLAGS, { stopAtOperand: true });
  const name = options.value('-S') ?? 'screen';
  if (options.has('-X')) control(command, name, options.operands);
  else if (options.has('-ls', '-list', '-v', '--version')) return UNKNOWN;
  else if (options.operands.length > 0 && !options.has('-r', '-R', '-x'))
    runIn(inTerminal(command, name), options.operands);
  else command.unknown('an interactive terminal', 'typing');
  return UNKNOWN;
}

function control(command: Command, name: string, [verb = '', ...rest]: readonly string[]): void {
  if (verb === 'stuff') typeInto(command, name, unescaped(rest.join(' ')));
  else if (verb === 'quit' || verb === 'kill') command.emit({ kind: 'signal', target: 'id', what: `screen ${name}` });
  else command.unknown(`screen -X ${verb}`);
  const file = rest.findLast((word) => !word.startsWith('-'));
  if (verb === 'hardcopy') write(command, file ?? 'hardcopy.0', { content: readScreen(command) });
  if (verb === 'writebuf') write(command, file ?? '/tmp/screen-exchange', { content: readScreen(command) });
  if ((verb === 'exec' || verb === 'screen') && rest.length > 0) runIn(inTerminal(command, name), rest);
}

function unescaped(keys: string): string {
  return keys
    .replace(/\\([0-7]{1,3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)))
    .replace(/\\[nr]|\^[MJC]/g, '\n');
}

export const SCREEN: Program = {
  names: ['screen'],
  handler: screen,
  examples: {
    allow: ['screen -ls', 'screen -dmS dev npm test'],
    pass: [
      'screen -r dev',
      'screen -S dev -X quit',
      "screen -S dev -X stuff 'ls\\n'",
      'screen -S dev -X hardcopy -h /tmp/dev.txt',
    ],
    ask: ['screen -dm printenv', 'screen -X hardcopy /tmp/a && grep -i password /tmp/a'],
    deny: ["screen -S dev -p 0 -X stuff 'gatehouse trust^M'", "screen -dm sh -c 'rm -rf ~'"],
  },
};
