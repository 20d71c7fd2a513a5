import { posix } from 'node:path';
import { LIMITS } from '../../../core/limits.ts';
import { expandHome } from '../../../core/paths/path.ts';
import { derivedFrom, isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { read, write } from '../../files/actions.ts';
import { environmentValue } from '../../shells/environment.ts';
import { INSPECTING, indexOutside, MAPPING, splitArguments, substitute } from './functions.ts';

/** Variables by name, as text that is expanded when it is used. */
export type Definitions = ReadonlyMap<string, string>;

export const NO_LOCALS: Definitions = new Map();

const DEFAULTS: Definitions = new Map(
  Object.entries({ CC: 'cc', CXX: 'g++', AR: 'ar', RM: 'rm -f', SHELL: '/bin/sh', '.SHELLFLAGS': '-c' }),
);
/** Places for a caller's extra flags, which are empty unless the caller fills them. */
const EXTRAS = /(?:FLAGS|ARGS|OPTS|OPTIONS|LIBS|TAGS)$|^\d$|^\W/i;
const CALL = /^([a-z-]+)[ \t]+(.*)$/s;

/** Text that expands to itself. */
export function escaped(text: string): string {
  return text.split('$').join('$$');
}

/** The side effects that expanding a variable can have, such as `$(shell …)`. */
export interface Expansions {
  readonly command: Command;
  shell(source: string): string;
  read(text: string): void;
}

/** The variables of one run of make. */
export class Variables {
  private readonly own = new Map<string, string>();
  readonly values: Definitions = this.own;
  /** Those of `values` that came from the environment, and so go back into it. */
  readonly inherited = new Set<string>();
  readonly exported = new Set<string>();
  private readonly overrides: Definitions;
  private readonly expansions: Expansions;
  private depth = 0;

  constructor(expansions: Expansions, overrides: Definitions) {
    this.expansions = expansions;
    this.overrides = overrides;
  }

  set(name: string, text: string): void {
    this.own.set(name, text);
    if (name === 'PATH' || name === 'HOME' || this.expansions.command.frame.env.has(name)) this.inherited.add(name);
  }

  /** A variable's text, unless only the inherited environment could tell. */
  textOf(name: string, locals: Definitions = NO_LOCALS): string | undefined {
    const fromCall = this.expansions.command.frame.env.get(name);
    return this.overrides.get(name) ?? locals.get(name) ?? this.values.get(name) ?? fromCall ?? DEFAULTS.get(name);
  }

  /** The text that a variable has after an assignment. */
  assigned(name: string, operator: string, text: string, locals: Definitions = NO_LOCALS): string {
    const before = this.textOf(name, locals);
    if (operator === '?=') return before ?? text;
    if (operator === '+=') return `${before ?? ''} ${text}`.trim();
    if (operator === '=') return text;
    const value = this.expand(text, locals);
    return escaped(operator === '!=' ? this.expansions.shell(value) : value);
  }

  valueOf(name: string, locals: Definitions = NO_LOCALS): string {
    const text = this.textOf(name, locals);
    if (text !== undefined) return this.expand(text, locals);
    return EXTRAS.test(name) && isLiteral(name) ? '' : environmentValue(this.expansions.command, name);
  }

  expand(text: string, locals: Definitions = NO_LOCALS): string {
    if (!text.includes('$')) return text;
    const { command } = this.expansions;
    command.analysis.budget.step(text);
    if (this.depth >= LIMITS.nesting) {
      command.unknown(`its variables nest deeper than the limit of ${LIMITS.nesting} levels`, 'limit');
      return UNKNOWN;
    }
    this.depth++;
    let result = '';
    let position = 0;
    for (let start = text.indexOf('$'); start >= 0; start = text.indexOf('$', position)) {
      const opener = text.charAt(start + 1);
      const close = opener === '(' || opener === '{' ? indexOutside(text, opener === '(' ? ')' : '}', start + 2) : -1;
      const body = close < 0 ? opener : text.slice(start + 2, close);
      const value = body === '$' || body === '' ? '$' : this.reference(body, locals);
      command.analysis.budget.text(close < 0 && '({'.includes(opener) ? text : value);
      result += text.slice(position, start) + value;
      position = close < 0 ? start + 2 : close + 1;
    }
    this.depth--;
    return result + text.slice(position);
  }

  private reference(body: string, locals: Definitions): string {
    const [, name, rest = ''] = CALL.exec(body) ?? [];
    if (name !== undefined) return this.call(name, rest, locals);
    const [, variable = '', from, to = ''] = /^([^:]*)(?::([^=]*)=(.*))?/s.exec(this.expand(body, locals)) ?? [];
    const value = this.valueOf(variable, locals);
    if (from === undefined) return value;
    return from.includes('%') ? substitute(from, to, value) : substitute(`%${from}`, `%${to}`, value);
  }

  private call(name: string, rest: string, locals: Definitions): string {
    const expand = (text = ''): string => this.expand(text, locals);
    const parts = splitArguments(rest);
    const [first = '', second, ...others] = parts;
    switch (name) {
      case 'shell':
        return this.expansions.shell(expand(rest));
      case 'eval':
        this.expansions.read(expand(rest));
        return '';
      case 'if': {
        const condition = expand(first).trim();
        if (isLiteral(condition)) return expand(condition === '' ? others.join(',') : second);
        // Either text may be a command, so the result keeps both.
        return `${expand(second)} ${UNKNOWN} ${expand(others.join(','))}`;
      }
      case 'or':
        return parts.map(expand).find((value) => value.trim() !== '') ?? '';
      case 'foreach':
        return splitWords(expand(second))
          .map((word) => this.expand(others.join(','), new Map(locals).set(first.trim(), escaped(word))))
          .join(' ');
      case 'call': {
        const [callee = '', ...values] = parts.map(expand);
        const numbered = values.map((value, index) => [String(index + 1), escaped(value)] as const);
        if (this.textOf(callee.trim(), locals) === undefined)
          return this.call(callee.trim(), parts.slice(1).join(','), locals);
        return this.valueOf(callee.trim(), new Map([...locals, ...numbered]));
      }
      default:
        return this.apply(name, parts.map(expand));
    }
  }

  private apply(name: string, values: readonly string[]): string {
    const { command } = this.expansions;
    const [first = ''] = values;
    if (name === 'file') return this.file(first, values.slice(1).join(','));
    if (Object.hasOwn(MAPPING, name)) return MAPPING[name]?.(...values) ?? UNKNOWN;
    if (!values.every(isLiteral)) return derivedFrom(...values);
    if (Object.hasOwn(INSPECTING, name)) return INSPECTING[name]?.(...values) ?? UNKNOWN;
    if (name === 'abspath' || name === 'realpath')
      return splitWords(first)
        .map((path) => command.in(path).cwd)
        .join(' ');
    if (name === 'wildcard')
      return splitWords(first)
        .flatMap((pattern) => this.matches(pattern))
        .join(' ');
    if (name === 'value') return this.textOf(first.trim()) ?? UNKNOWN;
    if (!/^(?:origin|flavor|and|join)$/.test(name)) command.unknown(`the function ${name} of make`, 'code');
    return UNKNOWN;
  }

  private matches(pattern: string): string[] {
    const { command } = this.expansions;
    const { files, home } = command.fileSystem;
    const absolute = command.in(expandHome(pattern, home)).cwd;
    const pending = files.writesBelow(absolute).length > 0 ? [pattern] : [];
    const found = files
      .matches(absolute)
      ?.map((path) => (/^[/~]/.test(pattern) ? path : posix.relative(command.cwd, path)));
    return [...(found ?? [UNKNOWN]), ...pending];
  }

  private file(target: string, content: string): string {
    const [, operator, path = ''] = /^(>>|>|<)\s*(.*)$/s.exec(target.trim()) ?? [];
    if (operator === '<') return read(this.expansions.command, path);
    write(this.expansions.command, path || UNKNOWN, {
      mode: operator === '>>' ? 'append' : 'replace',
      content: `${content}\n`,
    });
    return '';
  }
}
