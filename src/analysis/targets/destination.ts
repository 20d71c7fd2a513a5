import type { NamedTarget } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Command } from '../engine/command.ts';

/** One thing that a call reaches, under every name that it goes by, such as an ssh alias and the host behind it. */
export interface Destination {
  readonly names: readonly NamedTarget[];
  /** Set if the names come from a secret. It is shown in their place, and they are never shown or stored. */
  readonly label?: string;
  readonly isLocalCluster?: boolean;
}

/** One destination with those of the names that are given. */
export function named(kind: NamedTarget['kind'], ...names: readonly (string | undefined)[]): Destination {
  return { names: [...new Set(names)].flatMap((name) => (name ? { kind, name } : [])) };
}

/** The last value of any of some flags, in a command line whose other flags are not known. */
export function flagValue(args: readonly string[], ...flags: readonly string[]): string | undefined {
  const values = args.flatMap((word, index) => {
    if (flags.includes(word)) return args[index + 1] ?? [];
    const flag = flags.find((each) => word.startsWith(`${each}=`));
    return flag === undefined ? [] : word.slice(flag.length + 1);
  });
  return values.at(-1);
}

/**
 * The texts that a settings file may have: what the call writes to it, and what it holds now. Such files hold secrets,
 * so this reports no effect and leaves no trace of the file.
 */
export function settingsIn(command: Command, path: string): string[] {
  const { files } = command.fileSystem;
  const { real } = command.fileSystem.target(command.absolute(path));
  const entry = files.machine.entry(real);
  const stored = entry?.kind === 'file' && entry.size <= LIMITS.sourceBytes ? files.machine.readText(real) : undefined;
  const texts = [...(files.pendingWrite(real)?.contents ?? []), ...(stored === undefined ? [] : [stored])];
  for (const text of texts) command.analysis.budget.text(text);
  return texts;
}
