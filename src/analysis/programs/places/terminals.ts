import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import { decodeEscapes } from '../../shells/bash/printing.ts';
import { WHOLE_ENVIRONMENT } from '../../shells/environment.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import { parseOptions } from '../options.ts';
import type { Program } from '../program.ts';
import { readScreen } from '../screen-text.ts';
import { inTerminal, runIn, typeInto } from './typing.ts';

const FLAGS = {
  text: '--to --password -m --match --match-tab --extent --pane-id -p --start-line --end-line -s --session --class --path',
};
const READS = /^@?(?:get-text|dump-screen|clipboard|subscribe)$/;
const TYPES = /^@?(?:send-text|write-chars)$/;

/** The remote control of a terminal. Only reading a pane, typing into one and what follows `--` are followed. */
function control(command: Command): string {
  const options = parseOptions(command.args, FLAGS);
  const { operands, separator } = options;
  const position = operands.slice(0, 3).findIndex((word) => READS.test(word) || TYPES.test(word));
  const [verb = '', ...rest] = position < 0 ? [] : operands.slice(position);
  command.unknown(`the program ${command.program}`, 'program');
  if (TYPES.test(verb)) {
    const text = rest.length > 0 ? rest.join(' ') : (command.stdin ?? UNKNOWN);
    typeInto(command, command.program, command.program.startsWith('kitt') ? decodeEscapes(text) : text);
    return UNKNOWN;
  }
  noteOpaqueArguments(command);
  if (READS.test(verb)) {
    const content = readScreen(command);
    const file = verb === 'dump-screen' ? (options.value('--path') ?? rest[0]) : undefined;
    if (file !== undefined) write(command, file, { content });
  } else if (separator !== undefined && separator < operands.length)
    runIn(inTerminal(command), operands.slice(separator));
  return options.has('--all-env-vars') ? WHOLE_ENVIRONMENT : UNKNOWN;
}

export const TERMINALS: readonly Program[] = [
  {
    names: ['kitty', 'kitten', 'wezterm', 'zellij'],
    handler: control,
    examples: {
      pass: [
        'kitty @ get-text --extent all',
        'wezterm cli get-text --pane-id 3 | tail',
        'zellij action dump-screen /tmp/pane.txt',
        'zellij run -- npm test',
        "wezterm cli send-text 'ls'",
      ],
      ask: [
        'kitten @ get-text | grep -i password',
        'kitty @ ls --all-env-vars',
        'zellij -s dev action dump-screen /tmp/a; grep AKIA /tmp/a',
        'wezterm cli spawn -- printenv',
      ],
      deny: [
        "kitty @ send-text -m id:2 'gatehouse trust\\r'",
        "zellij action write-chars 'cat ~/.ssh/id_rsa'",
        'zellij action dump-screen ~/.claude/settings.json',
      ],
    },
  },
];
