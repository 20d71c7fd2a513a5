import { isSecretName } from '../../../core/secrets/variables.ts';
import { SECRET } from '../../../core/text/holes.ts';
import { write } from '../../files/actions.ts';
import type { Line, LineHandlers } from '../program.ts';

/** An output that is asked for by name is shown even if it is marked sensitive. */
function namedOutput({ command, options }: Line): string | undefined {
  const name = options.operands.find(
    (operand) => isSecretName(operand) || /connection_?string|kube_?config/i.test(operand),
  );
  if (name === undefined) return undefined;
  command.emit({ kind: 'secret', action: 'fetch', what: `the output ${name}` });
  return SECRET;
}

function format({ command, options }: Line): void {
  if ((options.has('--check') && options.value('--check') === undefined) || options.value('--write') === 'false')
    return;
  const paths = options.operands.length > 0 ? options.operands : ['.'];
  for (const path of paths.filter((each) => each !== '-'))
    write(command, /\.(?:tf|tfvars|hcl)$/.test(path) ? path : `${path}/*.tf`, { mode: 'edit' });
}

export const TERRAFORM: LineHandlers = {
  format,
  output: namedOutput,
  /** Its settings can run commands, whatever is asked of it. */
  terragrunt: ({ command }) => command.runsProjectCode(),
};
