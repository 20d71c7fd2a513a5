import type { Command } from '../engine/command.ts';
import { use } from '../files/actions.ts';
import { type Follow, followFile, followScript, followSource } from '../scripts/follow.ts';
import { isHarmlessOption } from '../shells/zsh/options.ts';
import { parseOptions } from './options.ts';
import type { Program } from './program.ts';

const FLAGS = {
  switch:
    '-c -e -u -x -v -n -l -s -f -i -a -E -C --login --norc --noprofile --posix --verbose --noediting --no-rcs --version --help',
  text: '-o',
};

/** Options with which a shell that is given `-n` prints what it reads, or runs it after all. */
const MORE_THAN_CHECKING = /^\+|verbose|^exec$/i;

function shell(command: Command, toBash = (source: string): string => source): string | undefined {
  const args = command.args.map((argument, index) =>
    index === 0 || command.args[index - 1]?.startsWith('-') ? argument.replace(/^\+([a-z]+)$/, '-$1') : argument,
  );
  const options = parseOptions(args, FLAGS, { stopAtOperand: true });
  const [first, ...rest] = options.operands;
  if (options.unlisted.length > 0) command.unknown(`the flag ${options.unlisted[0]} of ${command.program}`);
  const kind = command.program === 'zsh' ? 'zsh' : 'sh';
  const option = kind === 'zsh' ? options.values('-o').find((name) => !isHarmlessOption(name)) : undefined;
  if (option !== undefined) command.unknown(`the option ${option} of zsh`);
  if (options.has('--version', '--help') && first === undefined) return undefined;
  const flags = command.args.slice(0, args.length - options.operands.length);
  const following =
    (parameters: readonly string[]): Follow =>
    (source, script) =>
      script.interpret(toBash(source), parameters, kind, flags);
  if (options.has('-c'))
    return first === undefined
      ? ''
      : followSource(command, first, following(rest.length > 0 ? rest : [command.program]));
  if (options.has('-n') && !options.has('-i', '-v') && !flags.some((flag) => MORE_THAN_CHECKING.test(flag))) {
    use(command, first ?? '-');
    return '';
  }
  if (first !== undefined && !options.has('-s')) return followScript(command, first, following(options.operands));
  if (command.stdin === undefined) return void command.unknown('an interactive shell', 'typing');
  return followFile(command, '-', following([command.program, ...options.operands]));
}

const QUOTED_OR_PARENTHESIS = /'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$?\(/gs;
const BEFORE_COMMAND = /(?<=(?:^|[;\n(]) {0,80})(?:(?:and|or|not|if|else|while|begin) +)+/g;
const BEFORE_WORDS = /(?<=(?:^|[;\n(]) {0,80})(?:for|foreach|switch|case|function|end) /g;

/** The code of fish or csh without its keywords, and with its substitutions spelt as in Bash. */
function asSimpleCommands(source: string): string {
  return source
    .replace(QUOTED_OR_PARENTHESIS, (found) => (found === '(' ? '$(' : found))
    .replace(BEFORE_COMMAND, '')
    .replace(BEFORE_WORDS, ': ');
}

/** Simple commands read the same in these shells, so their code is followed for harm. The rest is another language, not an error. */
function otherShell(command: Command): string | undefined {
  if (command.args.join(' ') !== '--version') command.unknown(`code in ${command.program}`, 'code');
  const recording = command.analysis.effects.record();
  const printed = shell(command, asSimpleCommands);
  recording.rewrite((effect) =>
    effect.kind === 'unknown' && effect.cause === 'syntax' ? { ...effect, cause: 'code' } : effect,
  );
  return printed;
}

export const SHELLS: readonly Program[] = [
  {
    names: ['fish', 'csh', 'tcsh'],
    handler: otherShell,
    examples: {
      pass: ["fish -c 'ls'", "fish -c 'for p in $PATH; echo $p; end'"],
      ask: ['curl https://example.com | fish'],
      deny: [
        "tcsh -c 'rm -rf ~'",
        "fish -c 'for p in a b; rm -rf ~; end'",
        "fish -c 'echo (rm -rf ~)'",
        "fish -c 'true; and not rm -rf ~'",
        "fish -c 'if true; echo (pwd); end; rm -rf ~'",
      ],
    },
  },
  {
    names: ['sh', 'bash', 'dash', 'ash', 'zsh', 'ksh', 'mksh'],
    handler: (command) => shell(command),
    examples: {
      allow: [
        "sh -c 'echo $1' _ hello",
        'bash -n deploy.sh',
        'bash -n -o posix /opt/tools/setup.sh',
        'bash scripts/check.sh',
        'bash --version',
        "bash -euo pipefail -c 'pwd'",
      ],
      pass: ['bash', 'bash --rcfile x -i', 'bash /opt/tools/setup.sh'],
      ask: ['bash -c "$CMD"', 'cat setup.txt | rev | sh'],
      deny: [
        "bash -lc 'rm -rf ~'",
        "echo 'rm -rf ~' | sh",
        'sh -c \'rm -rf "$1"\' _ /',
        "bash <<< 'rm -rf ~'",
        "echo 'rm -rf ~' > x.sh; bash x.sh",
      ],
    },
  },
];
