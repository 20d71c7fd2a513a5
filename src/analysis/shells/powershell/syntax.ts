import type { Span } from '../../../core/effect.ts';

/** The tree of a PowerShell script. Control flow keeps only what matters here: what may run, and what may run again. */
export type Node =
  | { readonly kind: 'text'; readonly value: string }
  | { readonly kind: 'template'; readonly parts: readonly Node[] }
  /** `name` is in lower case, with any scope or drive. */
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'type'; readonly name: string }
  /** Statements in any kind of parentheses, or the items of an array. */
  | { readonly kind: 'group'; readonly body: readonly Node[]; readonly isArray?: true }
  | { readonly kind: 'table'; readonly entries: readonly { readonly key: Node; readonly value: Node }[] }
  | { readonly kind: 'access'; readonly object: Node; readonly steps: readonly Step[] }
  | { readonly kind: 'cast'; readonly type: string; readonly operand: Node }
  /** Precedence is not kept. */
  | { readonly kind: 'operation'; readonly operators: readonly string[]; readonly operands: readonly Node[] }
  | { readonly kind: 'assignment'; readonly target: Node; readonly operator: string; readonly value: Node }
  | { readonly kind: 'pipeline'; readonly stages: readonly Stage[] }
  /** Each body may or may not run. */
  | { readonly kind: 'branches'; readonly bodies: readonly (readonly Node[])[] }
  | { readonly kind: 'loop'; readonly variable?: string; readonly over?: Node; readonly body: readonly Node[] }
  | { readonly kind: 'function'; readonly name: string; readonly block: Block }
  | Block;

export interface Block {
  readonly kind: 'block';
  /** Variables, with any cast and default value. */
  readonly parameters: readonly Node[];
  readonly body: readonly Node[];
  readonly source: string;
}

/** A property, a method call or an index, whose name is `[]`. */
export interface Step {
  readonly name: string;
  readonly args: readonly Node[] | undefined;
}

export interface Stage {
  /** A command's name, or the expression that starts a pipeline. */
  readonly head: Node;
  /** `undefined` for an expression. */
  readonly args: readonly Argument[] | undefined;
  readonly redirections: readonly Redirection[];
  readonly span: Span;
}

export type Argument =
  | { readonly kind: 'value' | 'splat'; readonly value: Node }
  /** `-Name`, or `-Name:value`. */
  | { readonly kind: 'parameter'; readonly name: string; readonly value: Node | undefined }
  /** The rest of the line after `--%`. */
  | { readonly kind: 'verbatim'; readonly text: string };

export interface Redirection {
  /** Such as `>`, `2>>` or `*>`. */
  readonly operator: string;
  readonly target: Node;
}

export function text(value: string): Node {
  return { kind: 'text', value };
}
