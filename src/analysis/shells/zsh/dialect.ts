import { UNKNOWN } from '../../../core/text/holes.ts';
import { BUILTINS, DECLARATIONS } from '../bash/builtins.ts';
import type { Dialect } from '../bash/context.ts';
import type { Redirect, Redirection } from '../bash/parse.ts';
import { type State, variableOf } from '../bash/state.ts';
import { ZSH_BUILTINS } from './builtins.ts';
import { ZshExpander } from './expand.ts';
import { afterDefinition, afterFunction } from './hooks.ts';
import { parse } from './syntax.ts';
import { assign, assignNumber, isArray, lookUp } from './variables.ts';

const commandLine: Dialect['commandLine'] = ({ name, prefix, args, redirects }, words, state, { calling }) => {
  // Redirections without a command run `cat`, or the program that the environment names for that.
  if (!name)
    return redirects.length > 0 && prefix.every(({ type }) => type !== 'Assignment') ? [nullCommand(state)] : words;
  const [program = '', ...names] = words;
  // `command` runs a program, never a builtin.
  if (program === 'command' && !state.functions.has(program) && BUILTINS.has(names[0] ?? '')) return ['env', ...names];
  // Declaring a variable that is there already prints it.
  const prints =
    DECLARATIONS.includes(program) &&
    !/^(?:export|readonly)$/.test(program) &&
    args.every(({ type }) => type === 'Word') &&
    names.every((each) => /^\w+$/.test(each) && (calling.length === 0 || state.locals.has(each)));
  return prints ? [program, '-p', ...names] : words;
};

function nullCommand(state: State): string {
  const [only = 'cat', other] = new Set(
    ['NULLCMD', 'READNULLCMD'].flatMap((name) => variableOf(state, name)?.values ?? []),
  );
  return other === undefined ? only : UNKNOWN;
}

/** A pipe counts as one more redirection of its descriptor, so it is not replaced by those that the command has. */
const piped: Dialect['piped'] = (node, reads, writes) => {
  if (node.type !== 'Command' && node.type !== 'Redirected') return node;
  const { pos, end, redirects } = node;
  const pipe = (operator: '<&' | '>&', value: string): Redirect[] => {
    const target = { type: 'Word', pos, end, text: value, value } as const;
    const isRedirected = redirects.some((redirection) => String(descriptorOf(redirection)) === value);
    return isRedirected ? [{ type: 'Redirect', pos, end, operator, descriptor: undefined, target }] : [];
  };
  const pipes = [...(reads ? pipe('<&', '0') : []), ...(writes ? pipe('>&', '1') : [])];
  if (pipes.length === 0) return node;
  const changed = { pos, end, redirects: [...pipes, ...redirects] };
  if (node.type === 'Redirected') return { ...changed, type: node.type, command: node.command };
  // The parser's nodes compute some fields on first use, which a spread would lose.
  const { type, name, prefix, suffix, args } = node;
  return { ...changed, type, name, prefix, suffix, args };
};

function descriptorOf({ descriptor, operator }: Redirection): number | undefined {
  if (descriptor) return descriptor.type === 'FileDescriptor' ? descriptor.value : undefined;
  return operator.startsWith('<') ? 0 : 1;
}

/** zsh with its default options. */
export const ZSH: Dialect = {
  parse,
  expander: (state, context) => new ZshExpander(state, context),
  lookUp,
  isArray,
  assign,
  assignNumber,
  commandLine,
  piped,
  builtin: (name) => ZSH_BUILTINS.get(name),
  afterDefinition,
  afterFunction,
};
