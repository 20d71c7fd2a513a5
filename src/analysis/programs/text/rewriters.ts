import { posix } from 'node:path';
import { derivedFrom } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { overwrite, use, write } from '../../files/actions.ts';
import { search } from '../../files/search.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { inputOf } from './lines.ts';

/** Programs that search and replace in files, or in their names. */

const SD_FLAGS = { switch: '-p --preview -F --fixed-strings -s --string-mode', text: '-f --flags -n' };
const AST_GREP_FLAGS = {
  switch: '-U --update-all --json --debug-query --stdin --version --help',
  text: '-p --pattern -r --rewrite -l --lang --selector --strictness --globs -A -B -C --color --heading -j',
};

function sd(command: Command): string {
  const { options } = readOptions(command, SD_FLAGS);
  const [, replacement, ...paths] = options.operands;
  if (paths.length === 0 || options.has('-p', '--preview')) return derivedFrom(inputOf(command, paths), replacement);
  for (const path of paths) {
    use(command, path);
    write(command, path, { mode: 'edit', content: derivedFrom(replacement) });
  }
  return '';
}

function astGrep(command: Command): string {
  const { options } = readOptions(command, AST_GREP_FLAGS);
  const [verb = ''] = options.operands;
  // The other subcommands load the project's rules, and the parsers that those name.
  if (/^(?:scan|test|new|lsp)$/.test(verb)) command.runsProjectCode();
  const named = options.operands.slice(/^(?:run|scan|test|new|lsp)$/.test(verb) ? 1 : 0);
  const paths = named.length > 0 ? named : ['.'];
  if (options.has('-U', '--update-all')) for (const path of paths) write(command, path, { mode: 'edit' });
  return derivedFrom(...paths.map((path) => search(command, path, { skipsHidden: true, skipsIgnored: true })));
}

/** One `rename` takes Perl code and the other two strings, so the new names are not told. */
function rename(command: Command): void {
  const { options } = readOptions(command, { switch: '-v -f -n --dry-run --no-act' });
  command.unknown('the names that rename gives', 'code');
  noteOpaqueArguments(command);
  if (options.has('-n', '--dry-run', '--no-act')) return;
  const [first = '', second = '', ...rest] = options.operands;
  for (const path of options.operands.slice(1)) write(command, path, { mode: 'edit' });
  // The one with Perl code replaces a file only if forced. The other always does.
  if (options.has('-f')) for (const path of options.operands.slice(1)) overwrite(command, posix.dirname(path));
  else if (!/^(?:s|y|tr)\W|\$_/.test(first))
    for (const path of rest.flatMap((each) => namesOf(command, each)))
      overwrite(
        command,
        path.replace(first, () => second),
      );
}

/** The paths that an operand names, spelt from the working folder. */
function namesOf(command: Command, operand: string): string[] {
  const matches = command.fileSystem.files.matches(command.absolute(operand)) ?? [];
  return operand.startsWith('/') ? matches : matches.map((path) => posix.relative(command.cwd, path));
}

export const REWRITERS: readonly Program[] = [
  {
    names: ['sd'],
    handler: sd,
    examples: {
      allow: ['sd old new src/a.ts', 'cat a.txt | sd a b'],
      ask: ['sd a b ~/.bashrc'],
      deny: ['sd deny allow .claude/settings.json', 'sd -p a b .env'],
    },
  },
  {
    names: ['ast-grep'],
    handler: astGrep,
    examples: {
      allow: ["ast-grep -p 'console.log($A)' -l ts", 'ast-grep run -p a -r b -U src', 'ast-grep scan'],
      ask: ['ast-grep run -p a -r b -U ~/other'],
    },
  },
  {
    names: ['rename', 'prename'],
    handler: rename,
    examples: { pass: ["rename 's/a/b/' src/*.ts"], ask: ["rename 's/a/b/' ~/Documents/*"] },
  },
];
