import { isLiteral } from '../../core/text/holes.ts';
import type { Run } from './language.ts';
import type { Start } from './start.ts';
import { lastName, type Node } from './tree.ts';

/**
 * Works out which branches a program's arguments rule out. The gate does not evaluate argument parsers, so it compares
 * the names that the code declares with the words that the call gives.
 */

/** The arguments after the program's name. */
export function given({ argv }: Start): string[] {
  return argv.slice(argv[0] === 'node' ? 2 : 1);
}

/** The name of a variable or member that holds parsed arguments. */
export const PARSED = /^(?:args|argv|opts|options|flags|values)$/;
const SUBCOMMAND = /^(?:sub_?)?(?:command|cmd|action|verb)(?:_?name)?$/i;

/**
 * Whether an expression holds the subcommand that the call gives. For `args.command` the name is enough. For a plain
 * variable, the call's first argument must also be a word that the code knows.
 */
export function isSubcommand(run: Run, node: Node): boolean {
  if (!run.isProjectCode || !SUBCOMMAND.test(lastName(node))) return false;
  if (node.kind === 'member' && PARSED.test(lastName(node.object))) return true;
  const [first = ''] = given(run.start);
  return (
    /^(?:--help|help)$/.test(first) ||
    (/^\w/.test(first) && [`'${first}'`, `"${first}"`].some((quoted) => run.start.source.includes(quoted)))
  );
}

/** Whether a subcommand that goes by one of these names may run: the arguments give it, or it may be the default. */
export function maySelect(run: Run, names: readonly string[]): boolean {
  const words = given(run.start).map((word) => word.replace(/^-[\w-]+=/, ''));
  if (!run.isProjectCode || !words.every(isLiteral)) return true;
  const { source } = run.start;
  const spelt = (word: string): string =>
    word
      .toLowerCase()
      .replaceAll('_', '-')
      .replace(/-(?:command|cmd)$/, '');
  const givesNone = words.every((word) => word.startsWith('-'));
  const before = givesNone
    ? String.raw`default\w*\s*[=:(,]|\|\||\?\?|\bor|\belse|[^=!]=|[:,]`
    : String.raw`default\s*[=:]`;
  return names.some((declared) => {
    const name = /^[\w:-]+(?= |$)/.exec(declared)?.[0];
    if (name === undefined || words.some((word) => spelt(word) === spelt(name))) return true;
    return (
      source.includes('isDefault') || new RegExp(`(?:${before})\\s*\\(?["']${name}["']\\s*[),;}\\n]`, 'i').test(source)
    );
  });
}

/**
 * Whether the boolean flag with this name is given; `undefined` if the code declares no such flag, or that cannot be
 * told.
 */
export function switchedOn(run: Run, name: string): boolean | undefined {
  if (!/^\w+$/.test(name) || !given(run.start).every(isLiteral)) return undefined;
  const flag = `--${name.replace(/_|(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase()}`;
  if (!/store_true|\.option\(|["']boolean/.test(run.start.source)) return undefined;
  const declarations = [
    `["']${flag}["'](?:, *["']-\\w["'])?,\\s*action *= *["']store_true["'](?![^)]*default)`,
    `\\.option\\(\\s*["'](?:-\\w, *)?${flag}["'](?:,\\s*["'][^"']*["'])?\\s*\\)`,
    `(?:\\b${name}|["']${flag.slice(2)}["']): *\\{(?![^}]*default: *(?!false)\\w)[^}]*type: *["']boolean["']`,
  ];
  if (!declarations.some((declaration) => new RegExp(declaration).test(run.start.source))) return undefined;
  if (given(run.start).includes(flag)) return true;
  // A short flag, or an abbreviation of the long one, may be this flag.
  return given(run.start).some(
    (word) => /^-\w/.test(word) || (word.length > 2 && flag.startsWith(word.replace(/=.*/s, ''))),
  )
    ? undefined
    : false;
}
