import { isLiteral } from '../../../core/text/holes.ts';
import { INTRINSIC } from '../language.ts';
import {
  assign,
  callApi,
  equals,
  type Field,
  forEach,
  member,
  NOTHING,
  type Node,
  name,
  not,
  type Parameter,
  steps,
  test,
  text,
  unknown,
  when,
} from '../tree.ts';
import { quotingOf, unescaped } from './strings.ts';
import { childrenOf, indexOf, type Syntax, splitAt } from './syntax.ts';

/** Lowers Python's expressions to the common syntax tree of `tree.ts`. */
export class Expressions {
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** The text of a name, as Python reads it. */
  word(node: Syntax | undefined): string {
    return node ? this.source.slice(node.from, node.to).normalize('NFKC') : '';
  }

  /** Expressions with commas between them make a tuple. */
  several(nodes: readonly Syntax[]): Node {
    const items = splitAt(nodes, ',').map((run) => this.item(run));
    return indexOf(nodes, ',') >= 0 ? { kind: 'list', items } : (items[0] ?? NOTHING);
  }

  one(node: Syntax | undefined): Node {
    if (!node) return NOTHING;
    const parts = childrenOf(node);
    const inner = parts.slice(1, -1);
    switch (node.name) {
      case 'VariableName':
        return isLiteral(this.word(node)) ? name(this.word(node)) : text(this.word(node));
      case 'Number':
      case 'Boolean':
        return { kind: 'constant', text: this.word(node).toLowerCase() };
      case 'None':
      case 'Ellipsis':
        return NOTHING;
      case 'String':
      case 'FormatString':
        return this.string(node, parts);
      case 'ContinuedString':
        return { kind: 'template', parts: parts.map((part) => this.one(part)) };
      case 'ParenthesizedExpression':
        return this.several(inner);
      case 'TupleExpression':
      case 'ArrayExpression':
        return { kind: 'list', items: splitAt(inner, ',').map((run) => this.item(run)) };
      case 'SetExpression':
        return callApi('set', { kind: 'list', items: splitAt(inner, ',').map((run) => this.item(run)) });
      case 'DictionaryExpression':
        return { kind: 'record', fields: splitAt(inner, ',').map((run) => this.field(run)) };
      case 'ComprehensionExpression':
      case 'ArrayComprehensionExpression':
      case 'SetComprehensionExpression':
        return this.comprehension(inner);
      case 'DictionaryComprehensionExpression':
        return callApi('dict', this.comprehension(inner));
      case 'MemberExpression':
        return this.member(parts);
      case 'CallExpression':
        return this.call(this.one(parts[0]), parts[1]);
      case 'BinaryExpression':
        return this.binary(parts);
      case 'UnaryExpression':
        return (parts[0]?.name === 'not' ? not : derived)(this.one(parts[1]));
      case 'ConditionalExpression':
        return when(this.one(parts[2]), this.one(parts[0]), this.one(parts[4]));
      case 'NamedExpression':
        return assign(this.one(parts[0]), this.one(parts[2]), true);
      case 'AwaitExpression':
        return this.one(parts[1]);
      case 'YieldExpression':
      case 'YieldStatement':
        return this.yielding(parts);
      case 'LambdaExpression':
        return this.function(parts[1], { kind: 'return', value: this.one(parts.at(-1)) });
      default:
        return unknown(`the Python syntax ${node.name}`);
    }
  }

  call(callee: Node, list: Syntax | undefined): Node {
    const inner = list ? childrenOf(list).slice(1, -1) : [];
    if (indexOf(inner, 'for') >= 0) return { kind: 'call', callee, args: [this.comprehension(inner)] };
    const args: Node[] = [];
    const named: Field[] = [];
    for (const run of splitAt(inner, ',')) {
      if (this.word(run[0]) === '**') named.push({ value: this.one(run[1]) });
      else if (this.word(run[1]) === '=') named.push({ key: text(this.word(run[0])), value: this.one(run[2]) });
      else args.push(this.item(run));
    }
    return { kind: 'call', callee, args, named };
  }

  /** A function. Its defaults and annotations are evaluated where it is defined. */
  function(list: Syntax | undefined, body: Node, { isMethod = false } = {}): Node {
    const setUp: Node[] = [];
    const parameters = splitAt(list ? childrenOf(list) : [], ',', '(', ')').flatMap((run): Parameter[] => {
      const variable = run.find((node) => node.name === 'VariableName');
      const star = this.word(run[0]);
      const given = indexOf(run, 'AssignOp') >= 0 ? run.at(-1) : undefined;
      const fallback = given && name(`<default ${given.from}>`);
      if (fallback) setUp.push(assign(fallback, this.one(given)));
      setUp.push(...this.annotations(run));
      const gathers = star === '*' ? 'positional' : star === '**' ? 'named' : undefined;
      return variable ? [{ target: this.one(variable), fallback, gathers }] : [];
    });
    const self = isMethod && !parameters[0]?.gathers ? parameters.shift() : undefined;
    return steps(...setUp, {
      kind: 'function',
      parameters,
      body: self ? steps(assign(self.target, name('this')), body) : body,
    });
  }

  /** The annotations among some nodes that do more than name a type. */
  annotations(nodes: readonly Syntax[]): Node[] {
    const withCode = nodes.filter((node) => node.name === 'TypeDef' && /[(=]/.test(this.word(node)));
    return withCode.map((node) => this.one(childrenOf(node).at(-1)));
  }

  private item(run: readonly Syntax[]): Node {
    const [first, second, third] = run;
    if (run.length === 1) return this.one(first);
    if (run.length === 2 && this.word(first) === '*') return { kind: 'spread', value: this.one(second) };
    if (run.length === 3 && this.word(second) === ':=') return assign(this.one(first), this.one(third), true);
    if (run.length === 3 && second?.name === ':') return { kind: 'list', items: [this.one(first), this.one(third)] };
    return unknown('Python that cannot be read');
  }

  private field(run: readonly Syntax[]): Field {
    return run.length === 3 ? { key: this.one(run[0]), value: this.one(run[2]) } : { value: this.one(run[1]) };
  }

  /** A comprehension has variables of its own, so it is a function that is called at once. */
  private comprehension(nodes: readonly Syntax[]): Node {
    const [result = [], ...clauses] = splitAt(nodes, 'for', 'if', 'async');
    const found = name('<found>');
    const body = clauses.reduceRight<Node>(
      (inner, clause) => {
        const split = indexOf(clause, 'in');
        if (split < 0) return steps(this.item(clause), inner);
        return forEach(this.several(clause.slice(0, split)), this.several(clause.slice(split + 1)), inner);
      },
      { kind: 'call', callee: member(found, 'append'), args: [this.item(result)] },
    );
    const whole = steps(assign(found, { kind: 'list', items: [] }), body, { kind: 'return', value: found });
    return { kind: 'call', callee: { kind: 'function', parameters: [], body: whole }, args: [] };
  }

  private yielding(parts: readonly Syntax[]): Node {
    if (parts[1]?.name === 'from') return { kind: 'return', value: this.one(parts[2]) };
    return { kind: 'return', value: callApi('list', { kind: 'list', items: [this.several(parts.slice(1))] }) };
  }

  private member([object, second, property]: readonly Syntax[]): Node {
    if (second?.name !== 'Subscript') return member(this.one(object), this.word(property));
    const inner = childrenOf(second).slice(1, -1);
    if (indexOf(inner, 'Slice') < 0) return { kind: 'index', object: this.one(object), key: this.several(inner) };
    const bounds: Node[] = [NOTHING];
    for (const part of inner.flatMap((node) => (node.name === 'Slice' ? childrenOf(node) : [node]))) {
      if (part.name === ':' || part.name === ',') bounds.push(NOTHING);
      else bounds[bounds.length - 1] = this.one(part);
    }
    return callApi(INTRINSIC.slice, this.one(object), ...bounds);
  }

  private binary(parts: readonly Syntax[]): Node {
    const [left, right, operator] = [this.one(parts[0]), this.one(parts.at(-1)), parts[1]];
    if (operator?.name === 'and' || operator?.name === 'or')
      return { kind: 'otherwise', unless: operator.name === 'or' ? 'true' : 'false', left, right };
    const words = parts.slice(1, -1).map((part) => this.word(part));
    // In a chained comparison such as `a == b == c`, the left side is not a boolean.
    const isChain = parts[0]?.name === 'BinaryExpression';
    if (!isChain && words.every((word) => /^(?:[=!]=|is|in|not)$/.test(word))) {
      const holds: Node = words.includes('in') ? { kind: 'among', value: left, list: right } : equals(left, right);
      return words.includes('not') || words.includes('!=') ? not(holds) : holds;
    }
    if (operator?.name !== 'ArithOp' && operator?.name !== 'BitOp') return test(left, right);
    return { kind: 'operator', operator: this.word(operator), left, right };
  }

  private string(node: Syntax, children: readonly Syntax[]): Node {
    const quoting = quotingOf(this.source.slice(node.from, node.from + 6));
    const parts: Node[] = [];
    let position = node.from + quoting.opening;
    const literalUpTo = (end: number): void => {
      const raw = this.source.slice(position, end);
      if (node.name === 'String') return void parts.push(text(unescaped(raw, quoting)));
      // The parser takes `\{` for an escape, where Python starts an expression.
      if (/\{/.test(raw.replace(/\{\{|\\N\{/g, ''))) parts.push(unknown('an f-string that cannot be read'));
      parts.push(text(unescaped(raw.replace(/([{}])\1/g, '$1'), quoting)));
    };
    for (const replacement of children.filter((child) => child.name === 'FormatReplacement')) {
      literalUpTo(replacement.from);
      parts.push(this.replacement(replacement));
      position = replacement.to;
    }
    literalUpTo(node.to - quoting.closing);
    return parts.length === 1 ? (parts[0] ?? NOTHING) : { kind: 'template', parts };
  }

  private replacement(node: Syntax): Node {
    const inner = childrenOf(node).slice(1, -1);
    const formats = inner.filter((part) => /^Format(?:Spec|Conversion|SelfDoc)$/.test(part.name));
    const value = this.several(inner.filter((part) => !formats.includes(part)));
    const nested = formats.flatMap(childrenOf).filter((part) => part.name === 'FormatReplacement');
    const settings = nested.map((part) => callApi('format', this.replacement(part)));
    return formats.length > 0 ? derived(value, ...settings) : value;
  }
}

function derived(...parts: Node[]): Node {
  return callApi(INTRINSIC.derive, ...parts);
}
