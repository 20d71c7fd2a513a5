import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Scanner } from './scanner.ts';
import { type Argument, type Block, type Node, type Step, text } from './syntax.ts';
import { bareWord, endsWord, quoted, variable } from './words.ts';

/** The parts of the statement grammar that expressions contain. */
interface Statements {
  statement(): Node;
  /** These start after the opening bracket. */
  group(): Node;
  block(): Block;
}

const BINARY =
  /[-\u2013-\u2015](?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is(?:not)?|as|b?(?:and|x?or)|sh[lr]|f)(?![a-z])|\.\.|\?\?(?!=)|\*(?![=>])|[-+/%](?!=)|[?:]/iy;
const UNARY = /[-\u2013-\u2015](?:b?not|join|split)(?![a-z])|\+\+|--|[-+!,]/iy;
const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e\d+)?)(?:[kmgtp]b)?(?!\w)/iy;
const TYPE = /\[[\w.]+(?:\[[\w., ]*\])?(?:\]|(?=\())/y;
const MEMBER = /(?:\??\.|::)\w+/y;
/** A dot or a bracket ends the name, so `-Path.env` is two arguments. */
const PARAMETER = /[-\u2013-\u2015][a-z_?][\w-]*(?::|(?=[\s;|&(){}.[]|$))/iy;
/** PowerShell ends these words in places where nobody would expect it. */
const ODD_WORD = /\]|@\$|[-\u2013-\u2015][a-z_?][^\s;|&(){},.[:'"`]*(?:`|\$\{)/iy;
const VERBATIM = /(?:["\u201C-\u201E][^"\u201C-\u201E\r\n]*["\u201C-\u201E]?|(?!&&)[^|\r\n])*/y;
const OPERAND = /[$("'\u2018-\u201E[\d]|@[({"']/y;

export class Expressions {
  private readonly scanner: Scanner;
  private readonly statements: Statements;
  private readonly subexpression = (): Node => this.statements.group();

  constructor(scanner: Scanner, statements: Statements) {
    this.scanner = scanner;
    this.statements = statements;
  }

  /** Without `commas`, a comma ends the expression, as between the arguments of a method. */
  expression(commas = true): Node {
    const operand = (): Node => (commas ? this.array(() => this.unary()) : this.unary());
    const first = operand();
    const [operators, operands]: [string[], Node[]] = [[], [first]];
    for (let found = this.scanner.skip().take(BINARY); found; found = this.scanner.skip().take(BINARY)) {
      operators.push(operatorName(found));
      this.scanner.skipLines();
      operands.push(operand());
    }
    return operators.length > 0 ? { kind: 'operation', operators, operands } : first;
  }

  /** What stands between commas, up to and including the closing parenthesis. A parameter's default value is an assignment. */
  list(): Node[] {
    const { scanner } = this;
    const items: Node[] = [];
    if (scanner.skipLines().accept(')')) return items;
    do {
      scanner.skipLines();
      const target = scanner.nested(() => this.expression(false));
      const value = scanner.skip().accept('=') ? scanner.skipLines().nested(() => this.expression(false)) : undefined;
      items.push(value ? { kind: 'assignment', target, operator: '=', value } : target);
    } while (scanner.skipLines().accept(','));
    scanner.expect(')');
    return items;
  }

  argument(): Argument {
    const { scanner } = this;
    if (scanner.take(/--%(?=[\s;|&(){}])/y)) return { kind: 'verbatim', text: scanner.take(VERBATIM) ?? '' };
    if (scanner.take(/\.(?=[$"'\u2018-\u201E])/y)) return { kind: 'value', value: text('.') };
    const splat = scanner.take(/@\w+(?=[\s;|)}]|$)/y);
    if (splat) return { kind: 'splat', value: { kind: 'variable', name: splat.slice(1).toLowerCase() } };
    const parameter = scanner.take(PARAMETER)?.slice(1);
    if (parameter === undefined) return { kind: 'value', value: this.array(() => this.word()) };
    if (!parameter.endsWith(':')) return { kind: 'parameter', name: parameter, value: undefined };
    scanner.skip();
    return { kind: 'parameter', name: parameter.slice(0, -1), value: this.array(() => this.word()) };
  }

  /** One value in a command line. A string that starts the word also ends it, which is why `"a \"b\""` is two words. */
  word(): Node {
    const { scanner, subexpression } = this;
    const enclosed = this.enclosed();
    if (enclosed) return this.steps(enclosed);
    if (scanner.sees(ODD_WORD)) scanner.fail('a word may be split');
    const named = variable(scanner);
    if (!named && endsWord(scanner)) scanner.fail('a value is missing');
    if (!named) return bareWord(scanner, subexpression);
    const value = this.steps(named);
    if (value !== named || endsWord(scanner) || scanner.sees(/\.\./y)) return value;
    return { kind: 'template', parts: [named, bareWord(scanner, subexpression)] };
  }

  private array(item: () => Node): Node {
    const first = item();
    const body = [first];
    while (this.scanner.skip().accept(',')) {
      this.scanner.skipLines();
      body.push(item());
    }
    return body.length > 1 ? { kind: 'group', body } : first;
  }

  private unary(): Node {
    const { scanner } = this;
    const operator = scanner.take(UNARY);
    if (operator) {
      const operand = scanner.skip().nested(() => this.unary());
      if (operator === '++' || operator === '--') return increment(operand);
      return operator === ','
        ? { kind: 'group', body: [operand], isArray: true }
        : { kind: 'operation', operators: [`unary ${operatorName(operator)}`], operands: [operand] };
    }
    const type = scanner.take(TYPE);
    if (type) return this.typed(type);
    const number = scanner.take(NUMBER);
    const primary = number === undefined ? (this.enclosed() ?? variable(scanner)) : text(number);
    if (!primary) scanner.fail('an expression is missing');
    const value = this.steps(primary ?? text(UNKNOWN));
    return scanner.take(/\+\+|--/y) ? increment(value) : value;
  }

  /** What follows a type's name: an attribute's arguments, a static member or the operand of a cast. */
  private typed(typed: string): Node {
    const { scanner } = this;
    const name = typed.toLowerCase().replace(/^\[(?:system\.)?|\]$/g, '');
    if (!typed.endsWith(']')) {
      if (!scanner.take(/\((?:[\w\s=,.-]|\$(?:true|false)|'[\w .-]*'|"[\w .-]*")*\)\]/iy))
        scanner.fail('an attribute cannot be read');
      scanner.skipLines();
    }
    if (!scanner.skip().sees(OPERAND)) return this.steps({ kind: 'type', name });
    return { kind: 'cast', type: name, operand: scanner.nested(() => this.unary()) };
  }

  private enclosed(): Node | undefined {
    const { scanner, statements } = this;
    if (scanner.take(/\$?\(/y)) return statements.group();
    if (scanner.accept('@(')) return { kind: 'group', body: [statements.group()], isArray: true };
    if (scanner.accept('@{')) return scanner.nested(() => this.table());
    return scanner.accept('{') ? statements.block() : quoted(scanner, this.subexpression);
  }

  private table(): Node {
    const { scanner } = this;
    const entries: { key: Node; value: Node }[] = [];
    for (;;) {
      while (scanner.skipLines().accept(';'));
      const name = scanner.take(/[\w.-]+/y);
      const key = name === undefined ? (this.enclosed() ?? variable(scanner)) : text(name);
      if (!key) break;
      scanner.expect('=');
      scanner.skipLines();
      entries.push({ key, value: this.statements.statement() });
    }
    scanner.expect('}');
    return { kind: 'table', entries };
  }

  private steps(object: Node): Node {
    const steps: Step[] = [];
    for (let step = this.step(); step; step = this.step()) steps.push(step);
    return steps.length > 0 ? { kind: 'access', object, steps } : object;
  }

  private step(): Step | undefined {
    const { scanner } = this;
    if (scanner.accept('[')) {
      const index = scanner.skipLines().nested(() => this.expression());
      scanner.expect(']');
      return { name: '[]', args: [index] };
    }
    if (scanner.sees(/(?:\.|::)[$("'\u2018-\u201E]/y)) scanner.fail("a member's name is computed");
    const name = scanner.take(MEMBER)?.replace(/^\W+/, '').toLowerCase();
    if (name === undefined) return undefined;
    if (scanner.accept('{')) return { name, args: [this.statements.block()] };
    return { name, args: scanner.accept('(') ? this.list() : undefined };
  }
}

function operatorName(typed: string): string {
  return typed.toLowerCase().replace(/^[\u2013-\u2015]/, '-');
}

function increment(target: Node): Node {
  return { kind: 'assignment', target, operator: '-=', value: text('1') };
}
