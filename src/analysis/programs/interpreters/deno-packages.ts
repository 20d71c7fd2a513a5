import type { Command } from '../../engine/command.ts';
import { parseOptions } from '../options.ts';

const FLAGS = { text: '-p --package -n --name --root -c --config --lock' };
const RUNS = /^(?:run|serve|compile|cache)$/;
const ADDS = /^(?:add|install|i)$/;
const RESTORES = /^(?:add|install|i|ci|update)$/;
/** A name, maybe with a version, and then the path of a file in the package. */
const PACKAGE = /^(?:npm:\/?)?((?:@[^/]+\/)?[^/:.][^/:]*)(?:\/.*)?$/;

/** Reports the npm packages that a subcommand of Deno fetches. Where it names packages, one without a prefix is npm's. */
export function reportDenoPackages(command: Command, verb: string, args: readonly string[]): void {
  const options = parseOptions(args, FLAGS, { stopAtOperand: !ADDS.test(verb) });
  const isGlobal = options.has('-g', '--global');
  const fetch = (words: readonly string[], scope: 'once' | 'project' | 'global'): void => {
    for (const word of words) {
      const spec = PACKAGE.exec(word.replace(/^[^:]+@(?=npm:)/, ''))?.[1];
      if (spec) command.emit({ kind: 'install', ecosystem: 'npm', spec, scope });
    }
  };
  const [first = ''] = options.operands;
  if (RUNS.test(verb) && first.startsWith('npm:')) fetch([first], 'once');
  if (verb === 'x') fetch(options.has('-p', '--package') ? options.values('-p', '--package') : [first], 'once');
  if (ADDS.test(verb) && !options.has('--jsr', '-e', '--entrypoint'))
    fetch(options.operands, isGlobal ? 'global' : 'project');
  if (RESTORES.test(verb) && !isGlobal) command.emit({ kind: 'restore', ecosystem: 'npm', folder: command.cwd });
}
