import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

export interface Fault {
  readonly offset: number;
  readonly message: string;
}

/** A parsed file of JSON with comments. If it has errors, this holds as much as could be read. */
interface Document {
  readonly root: Node | undefined;
  readonly faults: readonly Fault[];
  lineAt(offset: number): number;
}

const SYNTAX: Readonly<Record<string, string>> = {
  InvalidSymbol: 'this is not JSON; text needs straight double quotes, and a comment starts with //',
  PropertyNameExpected: 'a key in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing after the key',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is text after the closing }',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash in quotes must be doubled',
  InvalidUnicode: 'a backslash in quotes must be doubled',
  InvalidCharacter: 'there is a tab or control character in quotes',
};
const NOT_UTF8 = 'the file is not UTF-8; save it in that encoding';

export function readDocument(text: string): Document {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ index, 0: end }) => index + end.length)];
  const lineAt = (offset: number): number => countUpTo(starts, offset);
  if (text.includes('\0')) return { root: undefined, faults: [{ offset: 0, message: NOT_UTF8 }], lineAt };

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  // Later syntax errors mostly follow from the first.
  const syntax = errors.slice(0, 1).map(({ error, offset }) => ({
    offset,
    message: SYNTAX[printParseErrorCode(error)] ?? 'this is not JSON',
  }));
  return { root, faults: [...syntax, ...(root ? faultsIn(root) : [])], lineAt };
}

/** The keys and values of an object, including those of a repeated key. */
export function membersOf(node: Node): { key: string; offset: number; value: Node }[] {
  return (node.type === 'object' ? (node.children ?? []) : []).flatMap(({ offset, children: [name, value] = [] }) =>
    name && value ? [{ key: String(name.value), offset, value }] : [],
  );
}

/** Finds things that are valid JSON but would silently change the policy's meaning. */
function faultsIn(node: Node): Fault[] {
  if (node.type === 'string' && String(node.value).includes('\uFFFD'))
    return [{ offset: node.offset, message: NOT_UTF8 }];
  const seen = new Set<string>();
  const repeats = membersOf(node).filter(({ key }) => seen.has(key) || !seen.add(key));
  return [
    ...repeats.map(({ key, offset }) => ({ offset, message: `the key "${key}" appears twice; merge the two` })),
    ...(node.children ?? []).flatMap(faultsIn),
  ];
}

function countUpTo(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
