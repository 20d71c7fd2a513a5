import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Context, Dialect } from '../bash/context.ts';
import { operandsOf } from '../bash/parameters.ts';
import {
  type Command,
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  parseShell,
  type Redirect,
  type SyntaxNode,
  type Word,
  type WordPart,
} from '../bash/parse.ts';
import { leadingModifiers } from './modifiers.ts';

/**
 * Respells what zsh splits into other tokens than Bash does, so that Bash's parser builds the tree that zsh would. The
 * tree says where quotes and comments are. An edit can change how the rest is parsed, so the text is parsed again until
 * none is left. Syntax that has no spelling in Bash, such as a short loop, stays an error.
 */

interface Edit {
  readonly pos: number;
  readonly end: number;
  readonly text: string;
}

/** An expansion that is always empty, as `$=` without a name is. */
const NOTHING = `\${0+}`;
const OPEN_SUBSCRIPT = `[${UNKNOWN}]`;
const LONGEST_SUBSCRIPT = 256;
const MAX_ROUNDS = 32;

/** All spellings of writing and appending: `&` before or after for both streams, and `!` or `|` to clobber. */
const WRITING = /&?>>?&?[!|]?/y;
/** The two shells decode `$'…'` and `$"…"` differently, so what is text to one would be code to the other. */
const ESCAPED_DELIMITER = /(?<!<)<<-?[ \t]*[^\s<$]{0,99}\$(?:"|'[^']{0,99}\\)/;
const NUMBER_PATTERN = /<\d*-\d*>/y;
/** `$=x`, `$~x`, `$^x` and `$+x`, which are plain text in Bash. An escape is matched so that it is passed over. */
const FLAGGED = /\\.|\$(?:([=~^]*\+(?=\w)|[=~^]+#?)(?:[a-z_]\w*|\d+|[@*?$!#-])|([=~^]+))/gis;

export const parse: Dialect['parse'] = (source, context: Context) => {
  const { shell } = context;
  let [text, keepsPositions] = [source, true];
  for (let round = 0; ; round++) {
    shell.analysis.budget.text(text);
    const { script, error, excess } = parseShell(text);
    const edits = excess ? [] : editsIn(script, text);
    if (edits.length > 0 && round < MAX_ROUNDS) {
      keepsPositions &&= edits.every((edit) => edit.text.length === edit.end - edit.pos);
      text = edited(text, edits);
      continue;
    }
    if (excess || edits.length > 0)
      shell.unknown(excess ?? `its zsh syntax takes more than the limit of ${MAX_ROUNDS} rounds to read`, 'limit');
    else if (ESCAPED_DELIMITER.test(text)) shell.unknown('where a here-document ends in zsh', 'syntax');
    else if (error !== undefined) shell.unknown(`what zsh makes of the code (${error})`);
    return { script, keepsPositions };
  }
};

/** An edit that overlaps an earlier one waits for the next round. */
function edited(source: string, edits: readonly Edit[]): string {
  let [result, from] = ['', 0];
  for (const { pos, end, text } of edits.toSorted((a, b) => a.pos - b.pos)) {
    if (pos < from) continue;
    result += source.slice(from, pos) + text;
    from = end;
  }
  return result + source.slice(from);
}

function editsIn(script: ParsedScript, source: string): Edit[] {
  const edits: Edit[][] = [];
  const pending: SyntaxNode[] = [script];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'Script' && node.source !== undefined && node !== script) continue;
    edits.push(editsOf(node, source));
    if (!(node.type === 'HereDoc' && node.delimiter?.quoted)) forEachChild(node, (child) => pending.push(child));
  }
  return edits.flat();
}

function editsOf(node: SyntaxNode, source: string): Edit[] {
  switch (node.type) {
    case 'Redirect':
      return inRedirection(node, source);
    case 'Statement':
      // `&!` and `&|` also disown the job.
      return node.background ? replacing(/&[!|]/y, source, source.indexOf('&', node.command.end), '& ') : [];
    case 'Command':
      return inCommand(node, source);
    case 'Word':
      // A backslash at the very end is dropped.
      if (node.end === source.length && node.text.replace(/\\./gs, '').endsWith('\\'))
        return [{ pos: node.end - 1, end: node.end, text: ' ' }];
      return [...inText(node, source), ...(node.parts ?? []).flatMap(withNestedBraces)];
    case 'BraceExpansion':
      return inText(node, source);
    case 'DoubleQuoted':
    case 'HereDocBody':
      return [...inText(node, source), ...(node.parts ?? []).flatMap(withPlainQuotes)];
    // In Bash an operator between the brackets of `a[…]=` is part of the word. In zsh it is not.
    case 'Assignment':
      return node.index && holds(node.index, /[;&|<>\n]/) ? [inserting(node.pos + node.name.length, '\\')] : [];
    case 'ArrayValue':
      return node.elements.flatMap((word) =>
        word.text.startsWith('[') && holds(word, /[;&|<>)\n]/) ? inserting(word.pos, '\\') : [],
      );
    case 'LocaleString':
      return [inserting(node.pos, '\\')];
    default:
      return [];
  }
}

/** Whether a word has a pattern outside its quotes and expansions. */
function holds(word: Word, pattern: RegExp): boolean {
  return partsOf(word).some(({ type, text }) => (type === 'Literal' || type === 'Glob') && pattern.test(text));
}

function inserting(pos: number, text: string): Edit {
  return { pos, end: pos, text };
}

function matchAt(pattern: RegExp, source: string, pos: number): string {
  pattern.lastIndex = pos;
  return pattern.exec(source)?.[0] ?? '';
}

function replacing(pattern: RegExp, source: string, pos: number, text: string): Edit[] {
  const { length } = matchAt(pattern, source, pos);
  return length > 0 ? [{ pos, end: pos + length, text }] : [];
}

function inRedirection({ pos, descriptor, operator }: Redirect, source: string): Edit[] {
  const start = descriptor?.end ?? pos;
  // Only a single digit names a descriptor.
  if (descriptor?.type === 'FileDescriptor' && start - pos > 1 && !matchAt(NUMBER_PATTERN, source, start))
    return [inserting(start, ' ')];
  if (operator.startsWith('<')) return replacing(NUMBER_PATTERN, source, start, '[0-9]*');
  const typed = matchAt(WRITING, source, start);
  if (typed.length <= operator.length) return [];
  const text = (typed.includes('>>') ? '>>' : '>').padEnd(typed.length);
  return [{ pos: start, end: start + typed.length, text }];
}

function inCommand({ name, args, end }: Command, source: string): Edit[] {
  // `=(cmd)` is a file that holds the output.
  if (/^\s=\($/.test(source.slice(end - 2, end + 1))) return [{ pos: end - 1, end, text: '<' }];
  if (!name) return [];
  if (name.text === 'nocorrect') return [{ pos: name.pos, end: name.end, text: ' '.repeat(name.text.length) }];
  const [position] = /^[1-9]\d*(?=\+?=)/.exec(name.text) ?? [];
  if (position) return [{ pos: name.pos, end: name.pos + position.length, text: `argv[${position}]` }];
  // The braces of a group need no blank beside them, and the closing one no `;` before it.
  if (/^\{./s.test(name.text)) return [inserting(name.pos + 1, ' ')];
  const closing = [name, ...args].find((word) => word.type === 'Word' && closesGroup(word));
  return closing ? [inserting(closing.end - 1, ';')] : [];
}

function closesGroup(word: Word): boolean {
  if (!word.text.endsWith('}')) return false;
  const texts = partsOf(word).map(({ type, text }) => (type === 'Literal' ? text : '_'));
  const bare = texts.join('').replace(/\\./gs, '_');
  return bare.endsWith('}') && depthOf(bare.slice(0, -1)) === 0;
}

/** How many braces a text leaves open. */
function depthOf(text: string): number {
  return (text.match(/[{}]/g) ?? []).reduce((depth, brace) => Math.max(depth + (brace === '{' ? 1 : -1), 0), 0);
}

type Text = Pick<Word, 'pos' | 'end' | 'text' | 'parts'> & { readonly value?: string };

/** The parser gives no parts for a text that is one literal. */
export function partsOf({ parts, pos, end, text, value = text }: Text): readonly WordPart[] {
  return parts ?? [{ type: 'Literal', pos, end, text, value }];
}

/** Puts braces around all that belongs to a parameter in zsh. */
function inText(node: Text, source: string): Edit[] {
  if (!node.text.includes('$')) return [];
  return partsOf(node).flatMap((part): Edit[] => {
    if (part.type === 'SimpleExpansion') return braced(part, source.slice(part.end, node.end));
    if (part.type !== 'Literal') return [];
    const joints = [...part.text.matchAll(/\\./gs)].filter(([escaped]) => escaped === '\\\n');
    if (joints.length > 0 && /^\\\n|\$[=~^+]*\\\n/.test(part.text))
      return joints.map(({ index }) => ({ pos: part.pos + index, end: part.pos + index + 2, text: '' }));
    // A name such as `*` or `$` starts the next part.
    const text = source.slice(part.pos, Math.min(part.end + 1, node.end));
    return [...text.matchAll(FLAGGED)].flatMap(({ 0: text, 1: flags, 2: nameless, index }) => {
      const [pos, end] = [part.pos + index, part.pos + index + text.length];
      if (nameless) return [{ pos, end, text: NOTHING }];
      return flags ? [bracing(pos, text, suffixOf(source.slice(end, node.end)))] : [];
    });
  });
}

function braced({ pos, text }: Pick<WordPart, 'pos' | 'text'>, after: string): Edit[] {
  // `$#a` is a length, and `$10` the tenth parameter, which takes no subscript without braces.
  const longer = text === '$#' ? /^(?:\w+|[@*?#-]|\$(?![({]))/ : /^\$\d/.test(text) ? /^\d+/ : undefined;
  const more = longer?.exec(after)?.[0] ?? '';
  const rest = after.slice(more.length);
  const suffix = more + (/^\$[1-9]/.test(text) ? leadingModifiers(rest) : suffixOf(rest));
  // Braces are expanded after parameters, so what they add is no part of the name.
  const meetsBraces = /^(?:[{}]|,[^\s"]{0,256}\})/.test(after);
  return suffix === '' && !meetsBraces ? [] : [bracing(pos, text, suffix)];
}

function bracing(pos: number, text: string, suffix: string): Edit {
  const length =
    text.length + (suffix.endsWith(OPEN_SUBSCRIPT) ? suffix.length - OPEN_SUBSCRIPT.length : suffix.length);
  return { pos, end: pos + length, text: `\${${text.slice(1)}${suffix}}` };
}

/** The subscript and the modifiers at the start of the text that follows a parameter's name. */
function suffixOf(after: string): string {
  const subscript = after.startsWith('[') ? after.slice(0, closingBracket(after) + 1) : '';
  // One that does not end here may go on past the closing quote, so its text is not known.
  if (subscript === '' && after.startsWith('[')) return OPEN_SUBSCRIPT;
  return subscript + leadingModifiers(after.slice(subscript.length));
}

function closingBracket(text: string): number {
  let depth = 0;
  for (const { 0: bracket, index } of text.slice(0, LONGEST_SUBSCRIPT).matchAll(/[[\]]/g)) {
    depth += bracket === '[' ? 1 : -1;
    if (depth === 0) return index;
  }
  return -1;
}

function operandPartsOf({ operation }: ParameterExpansionPart): WordPart[] {
  return (operation ? operandsOf(operation) : []).flatMap(partsOf);
}

/** Outside quotes, a `{` in an operand takes the next `}` for itself. */
function withNestedBraces(part: WordPart): Edit[] {
  if (part.type !== 'ParameterExpansion') return [];
  const opening = operandPartsOf(part)
    .filter(({ type }) => type === 'Literal')
    .flatMap(({ pos, text }) =>
      [...text.matchAll(/\\.|\{/gs)].flatMap((found) => (found[0] === '{' ? pos + found.index : [])),
    )
    .at(-1);
  return opening === undefined ? [] : [inserting(opening, '\\'), inserting(part.end - 1, '\\')];
}

/** Inside double quotes, single quotes in an operand quote nothing. Each becomes a hole, as some operators keep it. */
function withPlainQuotes(part: WordPart): Edit[] {
  if (part.type !== 'ParameterExpansion') return [];
  return operandPartsOf(part).flatMap(({ type, pos, text }) => {
    const hides = (type === 'SingleQuoted' || type === 'Literal') && text.includes("'") && /[$`}"]/.test(text);
    return hides ? [{ pos, end: pos + text.length, text: text.replaceAll("'", UNKNOWN) }] : [];
  });
}
