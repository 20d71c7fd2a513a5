import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Line, LineHandlers } from '../program.ts';

/** A template can run a command wherever it is expanded. */
function noteTemplates({ command }: Line): undefined {
  const template = command.args.find((argument) => /\{[{%]/.test(argument));
  if (template !== undefined) command.unknown(`the template ${template}`, 'code');
}

/** The modules that run a command are followed to the hosts, which may be this machine. */
function runModule(line: Line): string | undefined {
  const { command, options, action } = line;
  noteTemplates(line);
  const [name = UNKNOWN] = options.operands;
  const source = options.value('-a', '--args');
  const runsShell = /^(?:ansible\.\w+\.)?(?:command|shell|raw)$/.test(
    options.value('-m', '--module-name') ?? 'command',
  );
  if (action === 'develop' || source === undefined || !runsShell) return undefined;
  const isHere = /^(?:localhost|127\.0\.0\.1)$/.test(name) || options.value('-c', '--connection') === 'local';
  return (isHere ? command : command.at({ kind: 'ssh', name })).shell(source);
}

export const ANSIBLE: LineHandlers = { templates: noteTemplates, module: runModule };
