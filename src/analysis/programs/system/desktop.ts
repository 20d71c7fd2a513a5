import { SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { list, write } from '../../files/actions.ts';
import { followSource } from '../../scripts/follow.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import { parseOptions } from '../options.ts';
import type { Program } from '../program.ts';
import { readScreen } from '../screen-text.ts';
import { inputOf } from '../text/lines.ts';
import { readOptions } from '../values.ts';

const XATTR_FLAGS = { switch: '-l -p -r -s -v -x -c -d -w' };
const SHELL_IN_APPLESCRIPT = /do (shell )?script\s+"((?:\\.|[^"\\])*)"/g;

function clipboard(command: Command): string {
  const paths = command.args.filter((argument) => /[./]/.test(argument));
  if (inputOf(command, paths).includes(SECRET))
    command.emit({ kind: 'secret', action: 'copy', what: 'a secret to the clipboard' });
  command.emit({ kind: 'system', action: 'change', what: 'using the clipboard' });
  return /copy$/.test(command.program) ? UNKNOWN : readScreen(command);
}

function osascript(command: Command): string {
  command.unknown('what the AppleScript does', 'code');
  const texts = parseOptions(command.args, { text: '-e -l -s' }).values('-e');
  return followSource(command, texts.length > 0 ? texts.join('\n') : (command.stdin ?? ''), (source, script) => {
    if (/make (?:new )?login item/.test(source))
      script.emit({ kind: 'system', action: 'persist', what: 'a login item' });
    for (const [, direct, text = ''] of source.matchAll(SHELL_IN_APPLESCRIPT))
      (direct ? script : script.at({ kind: 'terminal', name: 'Terminal' })).shell(text.replace(/\\(["\\])/g, '$1'));
    return undefined;
  });
}

function xattr(command: Command): void {
  const { options } = readOptions(command, XATTR_FLAGS);
  const paths = options.operands.slice(options.has('-w') ? 2 : Number(options.has('-d', '-p')));
  if (!options.has('-c', '-d', '-w')) for (const path of paths) list(command, path);
  else {
    command.emit({ kind: 'system', action: 'change', what: `xattr ${command.args.join(' ')}` });
    for (const path of paths) write(command, path, { mode: 'attributes' });
  }
}

/** macOS's own tools, and those of any desktop. */
export const DESKTOP: readonly Program[] = [
  {
    names: ['open', 'xdg-open'],
    handler(command) {
      command.emit({ kind: 'run', code: 'outside', what: `the application that opens ${command.args.join(' ')}` });
      noteOpaqueArguments(command);
    },
    examples: { pass: ['open http://localhost:3000', 'xdg-open report.html'], ask: ['open ~/.ssh/id_rsa'] },
  },
  {
    names: ['pbcopy', 'pbpaste', 'xclip', 'xsel', 'wl-copy', 'wl-paste'],
    handler: clipboard,
    examples: {
      pass: ['echo hi | pbcopy', 'pbpaste'],
      ask: ['echo "$API_TOKEN" | pbcopy', 'pbpaste | grep ghp_'],
      deny: ['xclip .env'],
    },
  },
  {
    names: ['osascript'],
    handler: osascript,
    examples: { pass: ["osascript -e 'beep'"], deny: ['osascript -e \'do shell script "rm -rf ~"\''] },
  },
  { names: ['xattr'], handler: xattr, examples: { allow: ['xattr -l a.app'], pass: ['xattr -cr build/a.app'] } },
];
