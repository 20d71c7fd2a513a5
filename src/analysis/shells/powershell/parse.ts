import type { Span } from '../../../core/effect.ts';
import type { Budget } from '../../engine/budget.ts';
import { Expressions } from './expressions.ts';
import { Scanner, TooDeep } from './scanner.ts';
import { type Argument, type Block, type Node, type Redirection, type Stage, text } from './syntax.ts';
import { variable } from './words.ts';

interface Parsed {
  /** As much as could be read. */
  readonly script: Block;
  /** The first syntax error, if there is one. */
  readonly error: string | undefined;
  readonly tooDeep: boolean;
  /** None if there is an error. */
  readonly comments: Span[];
}

const KEYWORD =
  /(?:if|foreach(?=\s*\()|for|while|do|switch|try|function|filter|return|throw|exit|break|continue|(?:begin|process|end)(?=\s*\{))(?=[\s;(){}]|$)/iy;
const EXPRESSION =
  /[$(@{["'\u2018-\u201E!,+\u2013-\u2015-]|(?:0x[\da-f]+|\d[\d.]*(?:e\d+)?)(?:[kmgt]b)?(?![\w\\:.`]|-[a-z])/iy;
const STAGE_END = /[;|&)}\r\n]|$/y;
const REDIRECTION = /[1-6*]?>>?/y;
const MERGE = /[2-6*]>&1/y;

/** Reads the part of PowerShell that scripts and agents commonly use. Anything else is an error. */
export function parsePowerShell(source: string, budget: Budget): Parsed {
  const scanner = new Scanner(source, budget);
  const parameters: Node[] = [];
  const body: Node[] = [];
  const script: Block = { kind: 'block', parameters, body, source };
  try {
    new Parser(scanner).script(parameters, body, undefined);
    return { script, error: scanner.error, tooDeep: false, comments: scanner.error ? [] : scanner.comments };
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return { script, error: scanner.error, tooDeep: true, comments: [] };
  }
}

class Parser {
  private readonly scanner: Scanner;
  private readonly expressions: Expressions;

  constructor(scanner: Scanner) {
    this.scanner = scanner;
    this.expressions = new Expressions(scanner, this);
  }

  /** Fills the lists as it goes, so that they hold what came before a part that nests too deep. */
  script(parameters: Node[], body: Node[], closer: string | undefined): void {
    const { scanner } = this;
    if (scanner.skipLines().take(/(?:\[CmdletBinding\([\w\s=$,']*\)\]\s*)?param\s*\(/iy))
      for (const parameter of this.expressions.list()) parameters.push(parameter);
    this.statements(body, closer);
  }

  group(): Node {
    const body: Node[] = [];
    this.scanner.nested(() => this.statements(body, ')'));
    return { kind: 'group', body };
  }

  block(parameters: Node[] = []): Block {
    const { scanner } = this;
    const start = scanner.position;
    const body: Node[] = [];
    scanner.nested(() => this.script(parameters, body, '}'));
    return { kind: 'block', parameters, body, source: scanner.source.slice(start, scanner.position - 1) };
  }

  statement(): Node {
    const keyword = this.scanner.take(KEYWORD)?.toLowerCase();
    return keyword === undefined ? this.chain() : this.compound(keyword);
  }

  private statements(body: Node[], closer: string | undefined): void {
    const { scanner } = this;
    while (!scanner.skipLines().ended) {
      if (closer !== undefined && scanner.accept(closer)) return;
      if (scanner.accept(';')) continue;
      const start = scanner.position;
      body.push(this.statement());
      if (scanner.position === start) scanner.position++;
    }
    if (closer !== undefined) scanner.fail(`${closer} is missing`);
  }

  private compound(keyword: string): Node {
    const { scanner } = this;
    switch (keyword) {
      case 'if':
        return this.conditional();
      case 'foreach':
        return this.foreach();
      case 'for':
      case 'while':
        return this.loop();
      case 'do': {
        const body = this.body();
        if (!scanner.skipLines().take(/while|until/iy)) scanner.fail('while is missing');
        return { kind: 'loop', body: [{ kind: 'branches', bodies: [body] }, this.condition()] };
      }
      case 'switch':
        return this.cases();
      case 'try': {
        const bodies = [this.body()];
        while (scanner.skipLines().take(/(?:catch(?:[\s,]*\[[\w.]+\])*|finally)(?=\s*\{)/iy)) bodies.push(this.body());
        return { kind: 'branches', bodies };
      }
      case 'function':
      case 'filter':
        return this.definition();
      case 'begin':
      case 'process':
      case 'end':
        return { kind: 'loop', variable: '_', over: { kind: 'variable', name: 'input' }, body: this.body() };
      default:
        return scanner.skip().sees(STAGE_END) ? { kind: 'group', body: [] } : this.chain();
    }
  }

  /** A test in parentheses. Its value is not printed. */
  private condition(): Node {
    this.scanner.expect('(');
    return { kind: 'cast', type: 'void', operand: this.group() };
  }

  private body(): readonly Node[] {
    this.scanner.expect('{');
    const { parameters, body } = this.block();
    return [...parameters, ...body];
  }

  private conditional(): Node {
    const { scanner } = this;
    const first = this.condition();
    const bodies = [this.body()];
    while (scanner.skipLines().take(/elseif(?=\s*\()/iy)) bodies.push([this.condition(), ...this.body()]);
    if (scanner.take(/else(?=[\s{])/iy)) bodies.push(this.body());
    return { kind: 'group', body: [first, { kind: 'branches', bodies }] };
  }

  private loop(): Node {
    const head = this.condition();
    return { kind: 'loop', body: [{ kind: 'branches', bodies: [[head], this.body()] }] };
  }

  private foreach(): Node {
    const { scanner } = this;
    scanner.expect('(');
    const named = variable(scanner.skipLines());
    if (!scanner.skipLines().take(/in\b/iy)) scanner.fail('in is missing');
    return {
      kind: 'loop',
      variable: named?.kind === 'variable' ? named.name : '_',
      over: this.group(),
      body: this.body(),
    };
  }

  private cases(): Node {
    const { scanner } = this;
    while (scanner.skip().take(/-(?:regex|wildcard|exact|casesensitive)\b/iy));
    scanner.expect('(');
    const over = this.group();
    scanner.expect('{');
    const bodies: Node[][] = [];
    while (!scanner.skipLines().sees(STAGE_END)) {
      const test = this.expressions.word();
      const operand: Node = test.kind === 'block' ? { kind: 'group', body: test.body } : test;
      bodies.push([{ kind: 'cast', type: 'void', operand }, ...this.body()]);
      scanner.skip().accept(';');
    }
    scanner.expect('}');
    return { kind: 'loop', variable: '_', over, body: [{ kind: 'branches', bodies }] };
  }

  private definition(): Node {
    const { scanner } = this;
    const name = scanner.skip().take(/[\w:.-]+/y) ?? '';
    const parameters = scanner.skipLines().accept('(') ? this.expressions.list() : [];
    scanner.expect('{');
    return { kind: 'function', name: name.toLowerCase().replace(/^\w+:/, ''), block: this.block(parameters) };
  }

  private chain(): Node {
    const { scanner } = this;
    const first = this.pipeline();
    const rest: Node[] = [];
    let alternates = false;
    for (let operator = scanner.skip().take(/&&|\|\|/y); operator; operator = scanner.skip().take(/&&|\|\|/y)) {
      alternates ||= operator === '||';
      scanner.skipLines();
      rest.push(this.pipeline());
    }
    const later: Node = { kind: 'branches', bodies: alternates ? rest.map((node) => [node]) : [rest] };
    const whole: Node = rest.length === 0 ? first : { kind: 'group', body: [first, later] };
    // A job in the background does not change this session.
    if (scanner.accept('&')) return { kind: 'branches', bodies: [[whole]] };
    if (!scanner.sees(/[;)}\r\n]|$/y) && first.kind !== 'assignment') scanner.fail('a statement does not end');
    return whole;
  }

  private pipeline(): Node {
    const { scanner } = this;
    const first = this.stage();
    const operator = first.args ? undefined : scanner.take(/(?:[-+*/%]|\?\?)?=/y);
    if (operator)
      return {
        kind: 'assignment',
        target: first.head,
        operator,
        value: scanner.skipLines().nested(() => this.statement()),
      };
    const stages = [first];
    while (scanner.skip().take(/(?:\r?\n[ \t]*)?\|(?!\|)/y)) {
      scanner.skipLines();
      stages.push(this.stage());
    }
    return { kind: 'pipeline', stages };
  }

  private stage(): Stage {
    const { scanner, expressions } = this;
    const start = scanner.position;
    const isCall = scanner.take(/&(?!&)|\.(?=[\s$({"'\u2018-\u201E])/y) !== undefined;
    const isExpression = !isCall && scanner.sees(EXPRESSION);
    scanner.skip();
    const head = isExpression ? expressions.expression() : expressions.word();
    const args: Argument[] = [];
    const redirections: Redirection[] = [];
    while (!scanner.skip().sees(STAGE_END)) {
      if (scanner.take(MERGE)) continue;
      const operator = scanner.take(REDIRECTION);
      if (operator) redirections.push({ operator, target: scanner.skip().ended ? text('') : expressions.word() });
      else if (isExpression) break;
      else if (scanner.accept('<')) scanner.fail('< is reserved');
      else args.push(expressions.argument());
    }
    return { head, args: isExpression ? undefined : args, redirections, span: { start, end: scanner.position } };
  }
}
