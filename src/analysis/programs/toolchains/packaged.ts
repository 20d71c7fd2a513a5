import type { EffectOf } from '../../../core/effect.ts';
import type { Line } from '../program.ts';

type Destination = Pick<EffectOf<'install'>, 'ecosystem' | 'scope'>;

/** Installs each operand, in the version that one of the flags gives. `separator` joins the two in the registry's spelling. */
export function installOperands(
  { command, options }: Line,
  destination: Destination,
  separator: string,
  flags: readonly string[],
): void {
  const version = options.value(...flags);
  for (const name of options.operands)
    command.emit({ kind: 'install', ...destination, spec: version === undefined ? name : name + separator + version });
}
