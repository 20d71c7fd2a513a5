import { parser } from '@lezer/python';
import type { Meter } from '../language.ts';

type Tree = ReturnType<typeof parser.parse>;
export type Syntax = Tree['topNode'];

/** One step of error recovery costs the parser as much as a hundred normal steps. */
const MAX_RECOVERY_STEPS = 5000;

/** The tree ends early if the source has too many errors. */
export function parseTolerantly(source: string, meter?: Meter): Tree {
  const parse = parser.startParse(source);
  for (let recoverySteps = 0; ; ) {
    meter?.(1);
    const tree = parse.advance();
    if (tree) return tree;
    if (Reflect.get(parse, 'recovering') && ++recoverySteps === MAX_RECOVERY_STEPS) parse.stopAt(parse.parsedPos);
  }
}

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
