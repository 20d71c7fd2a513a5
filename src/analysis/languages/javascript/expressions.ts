import type * as Es from 'acorn';
import { decodedLiteral, isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import { INTRINSIC } from '../language.ts';
import {
  assign,
  callApi,
  either,
  equals,
  type Field,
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
import { endingKeptBy } from './guards.ts';

/** What expressions need from the statements around them. */
export interface Context {
  /** The name of a variable, made unique if it belongs to a block. */
  variable(identifier: string): string;
  block(statements: readonly Es.AnyNode[]): Node;
}

const COMPARISON = /^(?:[<>]=?|in|instanceof)$/;

/** Lowers JavaScript's expressions and patterns to the common syntax tree of `tree.ts`. */
export class Expressions {
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  one(node: Es.AnyNode | null | undefined): Node {
    if (!node) return NOTHING;
    switch (node.type) {
      case 'Identifier':
        if (!isLiteral(node.name)) return text(node.name);
        return node.name === 'undefined' ? NOTHING : name(this.context.variable(node.name));
      case 'ThisExpression':
        return name('this');
      case 'MetaProperty':
        return { kind: 'api', name: `${node.meta.name}.${node.property.name}` };
      case 'Literal':
        if (node.regex) return text(UNKNOWN);
        return typeof node.value === 'string'
          ? cooked(node.value, node.raw)
          : { kind: 'constant', text: `${node.value}` };
      case 'TemplateLiteral': {
        const parts = node.quasis.flatMap(({ value }, index) => [
          cooked(value.cooked ?? UNKNOWN, value.raw),
          ...node.expressions.slice(index, index + 1).map((part) => this.one(part)),
        ]);
        return { kind: 'template', parts };
      }
      case 'TaggedTemplateExpression':
        return { kind: 'call', callee: this.one(node.tag), args: [this.one(node.quasi)] };
      case 'ArrayExpression':
      case 'ArrayPattern':
        return { kind: 'list', items: node.elements.map((element) => this.one(element)) };
      case 'ObjectExpression':
      case 'ObjectPattern':
        return { kind: 'record', fields: node.properties.map((property) => this.field(property)) };
      case 'SpreadElement':
      case 'RestElement':
        return { kind: 'spread', value: this.one(node.argument) };
      case 'AssignmentPattern':
        return assign(this.one(node.left), this.one(node.right));
      case 'MemberExpression':
        return this.member(node);
      case 'CallExpression':
      case 'NewExpression': {
        const call: Node = {
          kind: 'call',
          callee: this.one(node.callee),
          args: node.arguments.map((each) => this.one(each)),
        };
        const ending = endingKeptBy(node);
        return ending === undefined ? call : callApi(INTRINSIC.ending, call, text(ending));
      }
      case 'ImportExpression':
        return callApi(INTRINSIC.load, this.one(node.source));
      case 'ChainExpression':
        return either(this.one(node.expression));
      case 'AwaitExpression':
        return this.one(node.argument);
      case 'YieldExpression': {
        const value = this.one(node.argument);
        const yielded = node.delegate ? value : callApi('Array.from', { kind: 'list', items: [value] });
        return steps({ kind: 'return', value: yielded }, text(UNKNOWN));
      }
      case 'SequenceExpression':
        return steps(...node.expressions.map((each) => this.one(each)));
      case 'ConditionalExpression':
        return when(this.one(node.test), this.one(node.consequent), this.one(node.alternate));
      case 'LogicalExpression':
      case 'BinaryExpression':
        return this.operator(node.operator, this.one(node.left), this.one(node.right));
      case 'UnaryExpression':
        return this.unary(node);
      case 'UpdateExpression':
        return assign(this.one(node.argument), callApi('Number', this.one(node.argument)), true);
      case 'AssignmentExpression': {
        const [target, value] = [this.one(node.left), this.one(node.right)];
        const operator = node.operator.slice(0, -1);
        return assign(target, operator ? this.operator(operator, target, value) : value, true);
      }
      case 'FunctionExpression':
        return node.id ? either(assign(this.one(node.id), this.function(node))) : this.function(node);
      case 'ArrowFunctionExpression':
        return this.function(node);
      case 'ClassExpression':
        return this.class(node);
      default:
        return unknown(`the JavaScript syntax ${node.type}`);
    }
  }

  function({ params, body }: Es.Function): Node {
    const parameters = params.map((pattern): Parameter => {
      if (pattern.type === 'RestElement') return { target: this.one(pattern.argument), gathers: 'positional' };
      if (pattern.type !== 'AssignmentPattern') return { target: this.one(pattern) };
      return { target: this.one(pattern.left), fallback: this.one(pattern.right) };
    });
    const lowered: Node =
      body.type === 'BlockStatement' ? this.context.block(body.body) : { kind: 'return', value: this.one(body) };
    return { kind: 'function', parameters, body: lowered };
  }

  class({ superClass, body }: Es.Class): Node {
    const members = body.body.map((part) => {
      if (part.type === 'StaticBlock') return this.context.block(part.body);
      const kind = part.type === 'MethodDefinition' ? part.kind : 'field';
      const value = this.one(part.value);
      if (kind === 'set' || part.computed) return steps(this.one(part.key), value, unknown('a computed member'));
      return assign(member(name('this'), kind === 'constructor' ? '<constructor>' : keyOf(part.key)), value);
    });
    return { kind: 'class', bases: superClass ? [this.one(superClass)] : [], body: steps(...members) };
  }

  private field(property: Es.Property | Es.AssignmentProperty | Es.SpreadElement | Es.RestElement): Field {
    if (property.type !== 'Property') return { value: this.one(property.argument) };
    const key = property.computed ? this.one(property.key) : text(keyOf(property.key));
    const isPlain = property.kind === 'init' && keyOf(property.key) !== '__proto__';
    return { key, value: isPlain ? this.one(property.value) : steps(this.one(property.value), unknown('an accessor')) };
  }

  private member({ object, property, computed }: Es.MemberExpression): Node {
    const key = computed ? this.one(property) : text(keyOf(property));
    const isName = key.kind === 'text' && (!computed || /^[a-z]\w*$/i.test(key.text));
    return isName ? member(this.one(object), key.text) : { kind: 'index', object: this.one(object), key };
  }

  private operator(operator: string, left: Node, right: Node): Node {
    if (operator === '==' || operator === '===') return equals(left, right);
    if (operator === '!=' || operator === '!==') return not(equals(left, right));
    if (COMPARISON.test(operator)) return test(left, right);
    if (operator === '&&') return when(left, right);
    if (operator === '||' || operator === '??')
      return { kind: 'otherwise', unless: operator === '||' ? 'true' : 'present', left, right };
    return operator === '+' ? { kind: 'operator', operator, left, right } : callApi('Number', left, right);
  }

  private unary({ operator, argument }: Es.UnaryExpression): Node {
    const operand = this.one(argument);
    if (operator === 'delete') return test(assign(operand, NOTHING, true));
    if (operator === 'typeof') return steps(operand, text(UNKNOWN));
    return operator === '!' ? not(operand) : callApi('Number', operand);
  }
}

export function keyOf(key: Es.AnyNode): string {
  if (key.type === 'Literal') return `${key.value}`;
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' ? key.name : UNKNOWN;
}

/** The text node for a string literal. Its escapes are not allowed to produce a hole. */
function cooked(value: string, raw = ''): Node {
  return text(decodedLiteral(raw, value));
}
