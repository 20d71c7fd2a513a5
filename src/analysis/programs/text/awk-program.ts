import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Budget } from '../../engine/budget.ts';

/** What an awk program does besides reading its input and printing. `text` is a hole unless it is a plain string. */
export interface AwkAction {
  readonly kind: 'run' | 'feed' | 'read' | 'write' | 'empty' | 'append' | 'environment' | 'unknown';
  readonly text: string;
}

const WORD = /\\\n|#.*|"(?:\\.|[^"\\\n])*"|[A-Za-z_]\w*|\d[\d.]*|\|[|&]?|&&|>>|[<>]=?|\+\+|--|[^"]/y;
const REGEX = /\/(?:\\.|\[(?:\^?\]|(?!\^?\]))(?:\[:\w+:\]|\\.|(?!\[:\w+:\])[^\]\n\\])*\]|[^/\n\\[])*\//y;
/** Some awks end a regular expression at a slash between brackets. */
const SHORTEST_REGEX = /\/(?:\\.|[^/\n\\])*\//y;
const ENDS_VALUE = /^(?:[\w"\uFDD0-\uFDD7]|\/.|[)\]]$|\+\+$|--$)/;
const KEYWORD = /^(?:print|printf|return|else|do|case|in|exit)$/;
const BLANK_TEXT = /^\(?(?:"%s",)?"(?: |\\[nt])*"\)?$/;
const ENDS_STATEMENT = /^[;}\n]?$/;
/** Stands for the parenthesis that ends the head of an `if` or a loop, after which a statement starts. */
const END_OF_HEAD = ';';

/** The tokens without spaces and comments; `undefined` if a string or regular expression does not end. */
function tokenize(source: string, regex: RegExp): string[] | undefined {
  const tokens: string[] = [];
  const heads: boolean[] = [];
  for (let index = 0; index < source.length; ) {
    const last = tokens.at(-1) ?? '';
    const pattern = source[index] === '/' && (!ENDS_VALUE.test(last) || KEYWORD.test(last)) ? regex : WORD;
    pattern.lastIndex = index;
    const token = pattern.exec(source)?.[0];
    if (token === undefined) return undefined;
    index += token.length;
    if (token === '(') heads.push(/^(?:if|while|for)$/.test(last));
    if (token === ')' && heads.pop()) tokens.push(END_OF_HEAD);
    else if (!isBlank(token, last)) tokens.push(token);
  }
  return tokens;
}

function isBlank(token: string, last: string): boolean {
  return /^(?:[ \t\r#]|\\\n)/.test(token) || (token === '\n' && /^(?:[,?:]|&&|\|\|)$/.test(last));
}

/** The value of the string at `index`, if it is the whole expression there. */
function stringAt(tokens: readonly string[], index: number, neighbour: 1 | -1 = 1): string {
  const text = /^"([^\\]*)"$/.exec(tokens[index] ?? '')?.[1];
  const standsAlone = /^[;{}()\]\n]?$/.test(tokens[index + neighbour] ?? '');
  const continues = neighbour === 1 ? tokens[index + 1] === '(' : /[)\]]/.test(tokens[index - 1] ?? '');
  return text !== undefined && standsAlone && !continues ? text : UNKNOWN;
}

/** The first of `operators` in the rest of the statement, outside any parentheses. */
function findOperator(
  tokens: readonly string[],
  start: number,
  operators: readonly string[],
  budget?: Budget,
): number | undefined {
  let depth = 0;
  for (let index = start; depth >= 0 && !ENDS_STATEMENT.test(tokens[index] ?? ''); index++) {
    budget?.items(1);
    const token = tokens[index] ?? '';
    if (depth === 0 && operators.includes(token)) return index;
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
  }
  return undefined;
}

function actionAt(tokens: readonly string[], index: number, budget?: Budget): AwkAction | undefined {
  const token = tokens[index] ?? '';
  const redirection = (operators: readonly string[]): AwkAction | undefined => {
    const at = findOperator(tokens, index + 1, operators, budget);
    if (at === undefined) return undefined;
    const text = stringAt(tokens, at + 1);
    if (tokens[at] !== '>') return { kind: tokens[at] === '<' ? 'read' : 'append', text };
    return { kind: BLANK_TEXT.test(tokens.slice(index + 1, at).join('')) ? 'empty' : 'write', text };
  };
  switch (token) {
    case 'system':
      return { kind: 'run', text: stringAt(tokens, index + 2) };
    case '|':
    case '|&':
      return tokens[index + 1] === 'getline'
        ? { kind: 'run', text: stringAt(tokens, index - 1, -1) }
        : { kind: 'feed', text: stringAt(tokens, index + 1) };
    case 'print':
    case 'printf':
      return redirection(['>', '>>']);
    case 'getline':
      return redirection(['<']);
    case 'ENVIRON':
      return { kind: 'environment', text: tokens[index + 1] === '[' ? stringAt(tokens, index + 2) : UNKNOWN };
    default:
      return /^(?:@|ARGV|SYMTAB|extension)$/.test(token) ? { kind: 'unknown', text: token } : undefined;
  }
}

/** Whether a program surely prints nothing: it has no such statement, and no pattern without an action other than `0`. */
export function printsNothing(source: string): boolean {
  const tokens = tokenize(source, REGEX);
  if (!tokens || tokens.some((token) => /^(?:printf?|system)$/.test(token))) return false;
  let depth = 0;
  return tokens.every((token, index) => {
    if (token === '{') depth++;
    if (token === '}') depth--;
    const endsPattern = depth === 0 && !ENDS_STATEMENT.test(token) && ENDS_STATEMENT.test(tokens[index + 1] ?? '');
    return !endsPattern || (token === '0' && ENDS_STATEMENT.test(tokens[index - 1] ?? ''));
  });
}

/** The actions of a program, in every way that an awk may read it. */
export function scanAwk(source: string, budget?: Budget): AwkAction[] {
  const readings = [REGEX, SHORTEST_REGEX].flatMap((regex) => {
    const tokens = tokenize(source, regex);
    return tokens ? [tokens] : [];
  });
  if (readings.length === 0) return [{ kind: 'unknown', text: 'text that does not end' }];
  const actions = readings.flatMap((tokens) => tokens.flatMap((_, index) => actionAt(tokens, index, budget) ?? []));
  const distinct = new Map(actions.map((action) => [`${action.kind} ${action.text}`, action]));
  // A file stays open, so a blank line among other text empties nothing.
  return [...distinct.values()].filter(({ kind, text }) => kind !== 'empty' || !distinct.has(`write ${text}`));
}
