import { type ServiceTarget, TARGET_KINDS } from '../../core/effect.ts';
import type { Description } from '../../core/program.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import type { Recording } from '../engine/effect-log.ts';
import { isAddress, namesInAddress } from '../targets/addresses.ts';
import { GivenTargets } from '../targets/started.ts';
import type { Options } from './options.ts';

/** What a command line is aimed at. Operands are numbered from 1, after the `depth` words of the subcommand. */
export function targetsOf(
  command: Command,
  sources: Description['targets'],
  options: Options,
  depth: number,
): ServiceTarget[] {
  return TARGET_KINDS.flatMap((kind): ServiceTarget | [] => {
    const words = splitWords(sources?.[kind]);
    const nameFrom = (word: string): string | undefined => {
      // The last flag counts, however it is spelt.
      if (word.startsWith('-')) return options.value(...words);
      return /^\d+$/.test(word) ? options.operands[depth + Number(word) - 1] : command.frame.env.get(word);
    };
    const name = words.map(nameFrom).find(Boolean);
    const lookup = words.find((word) => word.startsWith('@'))?.slice(1);
    if (lookup === undefined) return name === undefined ? [] : { kind, name };
    return name === undefined ? { kind, lookup } : { kind, name, lookup };
  });
}

/** Notes a command's targets, and adds them to the recorded service effects that are its own. */
export function attachTargets(command: Command, recording: Recording, targets: readonly ServiceTarget[]): void {
  if (targets.length === 0) return;
  const given = command.analysis.state(GivenTargets);
  given.set(command.frame.invocation, [...(given.get(command.frame.invocation) ?? []), ...targets]);
  // An address may hold a password.
  const plain = targets.flatMap((each) => ('name' in each && isAddress(each.name) ? namesInAddress(each.name) : each));
  recording.rewrite((effect) =>
    effect.kind === 'service' && effect.invocation === command.frame.invocation
      ? { ...effect, targets: [...(effect.targets ?? []), ...plain] }
      : effect,
  );
}
