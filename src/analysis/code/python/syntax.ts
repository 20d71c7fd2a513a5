import type { parser } from '@lezer/python';

export type Syntax = ReturnType<typeof parser.parse>['topNode'];

export function childrenOf(node: Syntax): Syntax[] {
  const children: Syntax[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== 'Comment' && !child.type.isError) children.push(child);
  }
  return children;
}

/** The runs of nodes between separators, without the empty ones. */
export function splitAt(nodes: readonly Syntax[], ...separators: readonly string[]): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const node of nodes) {
    if (separators.includes(node.name)) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  return runs.filter((run) => run.length > 0);
}

export function indexOf(nodes: readonly Syntax[], name: string): number {
  return nodes.findIndex((node) => node.name === name);
}
