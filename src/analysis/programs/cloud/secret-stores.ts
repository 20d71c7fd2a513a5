import { SECRET } from '../../../core/text/holes.ts';
import { write } from '../../files/actions.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Line, LineHandlers } from '../program.ts';

/** With one of these flags the secret goes to a file, which is then a credential file. */
function save({ command, whole, action }: Line): void {
  const content = action === 'reveal' || action === 'sensitive' ? SECRET : undefined;
  for (const path of whole.values('-o', '--output', '--out-file')) write(command, path, { content });
}

/** `exec PROFILE... -- COMMAND`. */
function exec({ command, options }: Line): string | undefined {
  const argv = options.operands.slice(options.separator ?? 1);
  if (argv.length > 0) return command.run(argv);
  return void command.unknown(`what ${command.program} runs`, 'code');
}

export const SECRET_STORES: LineHandlers = {
  save,
  exec,
  /** For an entry that does not say what its program does with the arguments of anything but a read. */
  opaque({ command, action }) {
    if (action !== 'read' && action !== 'inert') noteOpaqueArguments(command);
  },
};
