import type { Ecosystem, EffectOf } from '../../../core/effect.ts';
import type { Flags } from '../../../core/program.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import type { Options } from '../options.ts';
import type { Handler } from '../program.ts';
import { readOptions } from '../values.ts';
import { helpful, restore, splitVerb, type Tool, toolHandler } from './tool.ts';

/** A tool that also manages packages. Each list of subcommands is separated by spaces. */
export interface Manager extends Tool {
  readonly ecosystem: Ecosystem;
  /** Subcommands whose operands are packages for the project. Without any, they restore. */
  readonly adds?: string;
  /** Subcommands whose operands are packages for the whole machine. */
  readonly installs?: string;
  /** Subcommands that install what the project declares. */
  readonly syncs?: string;
  /** Subcommands that run the command after them, in the project's environment. */
  readonly runs?: string;
  /** All the flags of those four kinds of subcommand. */
  readonly packageFlags: Flags;
  /** Default: the operands. */
  readonly specs?: (options: Options) => readonly string[];
  readonly run?: (command: Command, argv: readonly string[]) => string;
  /** Follows what the project has set to run on an install. */
  readonly afterSync?: (command: Command) => void;
}

export function managerHandler(manager: Manager): Handler {
  const { packageFlags, run = (command, argv) => command.run(argv) } = manager;
  const others = toolHandler(manager);
  return helpful((caller) => {
    const [verb, args] = splitVerb(caller.args, packageFlags);
    const kind = (['adds', 'installs', 'syncs', 'runs'] as const).find((each) =>
      splitWords(manager[each]).includes(verb),
    );
    if (kind === undefined || (args.length === 1 && args[0] === '--help')) return others(caller);
    const { command, options } = readOptions(caller, packageFlags, { args, stopAtOperand: kind === 'runs' });
    if (kind === 'runs') return options.operands.length > 0 ? run(command, options.operands) : undefined;
    const specs = kind === 'syncs' ? [] : (manager.specs?.(options) ?? options.operands);
    return install(command, manager, specs, kind === 'installs' ? 'global' : 'project');
  });
}

function install(
  command: Command,
  { ecosystem, afterSync }: Manager,
  specs: readonly string[],
  scope: EffectOf<'install'>['scope'],
): void {
  for (const spec of specs) command.emit({ kind: 'install', ecosystem, spec, scope });
  if (scope === 'global' && specs.length > 0) return;
  if (scope === 'global')
    command.emit({ kind: 'system', action: 'change', what: `the packages of ${command.program}` });
  restore(command, ecosystem);
  command.runsProjectCode();
  afterSync?.(command);
}

/** The operands, each with the version that a flag gives. */
export function withVersion(options: Options, separator: string, ...flags: readonly string[]): string[] {
  const version = options.value(...flags);
  return options.operands.map((name) => (version === undefined ? name : name + separator + version));
}
