import { findNodeAtLocation, type Node, parseTree, stripComments } from 'jsonc-parser';
import type { AlertChannel, ListKey, RuleEntry } from './schema.ts';

/**
 * Adds an entry to the end of a list in a policy's text. It only inserts, so every comment stays beside what it was
 * written for, which the JSONC library's own editor does not ensure.
 */
export function appendRule(text: string, list: ListKey | 'alerts', entry: RuleEntry | AlertChannel): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) return appendRule(`${text}${/(?:^|\n)$/.test(text) ? '' : eol}{}${eol}`, list, entry);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const rules = findNodeAtLocation(root, [list]);
  if (!rules) return appendRule(insertLast(text, root, `${indent}"${list}": []`, '', eol), list, entry);
  return insertLast(text, rules, `${indent}${indent}${JSON.stringify(entry)}`, indent, eol);
}

function insertLast(text: string, container: Node, line: string, closingIndent: string, eol: string): string {
  const last = container.children?.at(-1);
  const close = container.offset + container.length - 1;
  const end = last ? last.offset + last.length : container.offset + 1;
  const between = text.slice(end, close).trimEnd();
  const comma = last && !stripComments(between).includes(',') ? ',' : '';
  return [text.slice(0, end), comma, between, eol, line, eol, closingIndent, text.slice(close)].join('');
}
