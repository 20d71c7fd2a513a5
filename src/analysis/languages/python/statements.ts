import type { Span } from '../../../core/effect.ts';
import { UNKNOWN } from '../../../core/text/holes.ts';
import { Exhausted } from '../../engine/budget.ts';
import { INTRINSIC, type Meter } from '../language.ts';
import {
  assign,
  callApi,
  either,
  forEach,
  LEAVE,
  member,
  NOTHING,
  type Node,
  name,
  steps,
  text,
  unknown,
  when,
} from '../tree.ts';
import { Expressions } from './expressions.ts';
import { childrenOf, indexOf, parseTolerantly, type Syntax, splitAt } from './syntax.ts';

const KEYWORDS = /^(?:if|elif|else|while|try|except|finally|case|\*|:|,)$/;
const SUBCOMMAND = /^@(?!click\.)\w+\.command\b(?:\(\s*(?:name\s*=\s*)?["']([\w:-]+))?/;
const EXIT = /^(?:sys\.)?exit\(/;
/** Each `elif` nests one level. In a longer chain, every branch is assumed to be possible. */
const LONGEST_CHAIN = 50;
const OTHER_ENCODING = /^(?:.*\n)?[ \t\f]*#.*coding[:=][ \t]*(?!utf-?8|ascii|latin-?1)[\w.-]/i;

export function parsePython(original: string, _path: string | undefined, meter: Meter): Node {
  const source = `${original.replace(/^\uFEFF|^\f$/gm, '').replace(/\r\n?/g, '\n')}\n`;
  const tree = parseTolerantly(source, meter);
  if (tree.length < source.length) throw new Exhausted('limit', 'its Python is past the limit of syntax errors');
  let isSound = !OTHER_ENCODING.test(source);
  tree.iterate({
    enter(place) {
      // The grammar wants a value after `yield`.
      if (place.type.isError && (place.from < place.to || place.node.prevSibling?.name !== 'yield')) isSound = false;
    },
  });
  const body = new Statements(source).all(childrenOf(tree.topNode));
  return isSound ? body : steps(unknown('Python that does not parse'), body);
}

export function pythonComments(source: string): Span[] {
  const comments: Span[] = [];
  if (OTHER_ENCODING.test(source)) return comments;
  // Python also ends a line at a lone carriage return.
  parseTolerantly(source.replaceAll('\r', '\n')).iterate({
    enter({ name, from, to }) {
      if (name === 'Comment') comments.push({ start: from, end: to });
    },
  });
  return comments;
}

/** Lowers Python's statements. */
class Statements {
  private readonly expressions: Expressions;
  /** The names that the current function has declared `global` or `nonlocal`. */
  private outerNames = new Set<string>();
  private isInClass = false;

  constructor(source: string) {
    this.expressions = new Expressions(source);
  }

  all(nodes: readonly Syntax[]): Node {
    const statements = nodes.filter((node) => node.name !== ';' && node.name !== ':');
    return { kind: 'steps', steps: statements.map((node) => this.one(node)) };
  }

  private one(node: Syntax): Node {
    const { expressions } = this;
    const parts = childrenOf(node).filter((part) => part.name !== 'async');
    const rest = parts.slice(1);
    switch (node.name) {
      case 'StatementGroup':
        return this.all(parts);
      case 'Body':
        return either(this.all(parts));
      case 'ExpressionStatement':
        return EXIT.test(expressions.word(node))
          ? steps(expressions.several(parts), LEAVE)
          : expressions.several(parts);
      case 'AssignStatement':
        return this.assignment(parts);
      case 'UpdateStatement':
        return this.update(parts);
      case 'ReturnStatement':
        return steps({ kind: 'return', value: expressions.several(rest) }, LEAVE);
      case 'RaiseStatement':
        return steps(callApi(INTRINSIC.fail, ...splitAt(rest, 'from').map((run) => expressions.several(run))), LEAVE);
      case 'AssertStatement':
        return steps(expressions.one(rest[0]), either(callApi(INTRINSIC.fail, expressions.one(rest[2]))));
      case 'DeleteStatement':
        return steps(...splitAt(rest, ',').map((run) => deletion(expressions.several(run))));
      case 'ScopeStatement':
        for (const variable of rest) this.outerNames.add(expressions.word(variable));
        return NOTHING;
      case 'BreakStatement':
      case 'ContinueStatement':
        return LEAVE;
      case 'PassStatement':
      case 'TypeDefinition':
        return NOTHING;
      case 'ImportStatement':
        return this.importing(parts);
      case 'IfStatement':
        return this.conditional(parts);
      case 'TryStatement':
        return this.clauses(parts);
      case 'WhileStatement':
        return { kind: 'loop', body: this.clauses(parts) };
      case 'ForStatement':
        return this.loop(parts);
      case 'WithStatement':
        return this.context(rest);
      case 'MatchStatement':
        return steps(expressions.several(rest.slice(0, -1)), ...parts.slice(-1).map((body) => this.cases(body)));
      case 'FunctionDefinition':
      case 'ClassDefinition':
      case 'DecoratedStatement':
        return this.definition(node, []);
      default:
        return expressions.one(node);
    }
  }

  private set(target: Node, value: Node): Node {
    return assign(target, value, this.isOuter(target));
  }

  private isOuter(target: Node): boolean {
    if (target.kind === 'list') return target.items.some((item) => this.isOuter(item));
    return target.kind === 'name' && this.outerNames.has(target.name);
  }

  private assignment(parts: readonly Syntax[]): Node {
    const plain = parts.filter((part) => part.name !== 'TypeDef');
    const sides = splitAt(plain, 'AssignOp').map((run) => this.expressions.several(run));
    const assigned = sides.length > 1 ? [sides.reduceRight((value, target) => this.set(target, value))] : [];
    return steps(...this.expressions.annotations(parts), ...assigned);
  }

  private update([target, operator, ...value]: readonly Syntax[]): Node {
    const [left, right] = [this.expressions.one(target), this.expressions.several(value)];
    return this.set(left, { kind: 'operator', operator: this.expressions.word(operator), left, right });
  }

  private conditional(parts: readonly Syntax[]): Node {
    const arms = splitAt(parts, 'if', 'elif', 'else');
    if (!arms.every((arm) => arm.length <= 2 && arm.at(-1)?.name === 'Body')) return this.clauses(parts);
    const lowered = arms.map((arm) => ({
      condition: arm.length > 1 ? this.expressions.one(arm[0]) : undefined,
      body: this.all(arm.slice(-1).flatMap(childrenOf)),
    }));
    if (lowered.length > LONGEST_CHAIN)
      return steps(...lowered.map(({ condition = NOTHING, body }) => either(condition, body)));
    return lowered.reduceRight<Node>(
      (rest, { condition, body }) => (condition ? when(condition, body, rest) : body),
      NOTHING,
    );
  }

  /** Lowers a statement's conditions and bodies in order. All but the first may be skipped at run time. */
  private clauses(parts: readonly Syntax[]): Node {
    const lowered = parts.map((part, index) => {
      if (KEYWORDS.test(part.name) || part.name === 'as') return NOTHING;
      if (parts[index - 1]?.name === 'as') return either(this.set(this.expressions.one(part), text(UNKNOWN)));
      return index === 1 ? this.one(part) : either(this.one(part));
    });
    return steps(...lowered);
  }

  private loop(parts: readonly Syntax[]): Node {
    const [split, body] = [indexOf(parts, 'in'), indexOf(parts, 'Body')];
    const target = this.expressions.several(parts.slice(1, split));
    const source = this.expressions.several(parts.slice(split + 1, body));
    const inner = steps(this.all(parts.slice(body, body + 1)), NOTHING);
    return steps(forEach(target, source, inner, this.isOuter(target)), this.clauses(parts.slice(body + 1)));
  }

  private context(parts: readonly Syntax[]): Node {
    const items = splitAt(parts.slice(0, -1), ',', '(', ')').map(([value, , target]) =>
      target ? this.set(this.expressions.one(target), this.expressions.one(value)) : this.expressions.one(value),
    );
    return steps(...items, this.all(parts.slice(-1)));
  }

  /** Patterns are not followed: each name in one may take any part of the subject. */
  private cases(node: Syntax): Node {
    const parts = childrenOf(node);
    if (node.name === 'Body') return this.one(node);
    if (node.name === 'Guard') return either(this.expressions.one(parts[1]));
    const captures =
      node.name === 'VariableName' && /^(?:Capture|As|Star|Mapping)Pattern$/.test(node.parent?.name ?? '');
    if (!captures || this.expressions.word(node) === '_') return steps(...parts.map((part) => this.cases(part)));
    return either(this.set(this.expressions.one(node), unknown('a name that a pattern captures')));
  }

  private definition(node: Syntax, decorators: readonly Syntax[]): Node {
    const { expressions } = this;
    const parts = childrenOf(node);
    const last = parts.at(-1);
    if (node.name === 'DecoratedStatement') return last ? this.definition(last, parts.slice(0, -1)) : NOTHING;
    const isClass = node.name === 'ClassDefinition';
    const isMethod = this.isInClass && !decorators.some((each) => expressions.word(each).includes('staticmethod'));
    const outer = { outerNames: this.outerNames, isInClass: this.isInClass };
    Object.assign(this, { outerNames: new Set(), isInClass: isClass });
    const body = this.all(last ? childrenOf(last) : []);
    Object.assign(this, outer);
    const list = parts.find((part) => part.name === (isClass ? 'ArgList' : 'ParamList'));
    const defined: Node = isClass
      ? { kind: 'class', bases: list ? [expressions.call({ kind: 'api', name: 'object' }, list)] : [], body }
      : steps(...expressions.annotations(parts), expressions.function(list, body, { isMethod }));
    const decorated = decorators.reduceRight<Node>(
      (value, decorator) => ({ kind: 'call', callee: this.decorator(decorator), args: [value] }),
      defined,
    );
    const variable = parts.find((part) => part.name === 'VariableName');
    // Click and Typer make a subcommand of a function, under its own name or the one that the decorator gives.
    const command = decorators.map((each) => SUBCOMMAND.exec(expressions.word(each))).find(Boolean);
    const selected = command && callApi(INTRINSIC.selected, text(command[1] ?? expressions.word(variable)));
    return this.set(expressions.one(variable), selected ? when(selected, decorated, defined) : decorated);
  }

  private decorator(node: Syntax): Node {
    const parts = childrenOf(node);
    const [first, ...members] = parts.filter((part) => part.name === 'VariableName');
    const named = members.reduce(
      (object, part) => member(object, this.expressions.word(part)),
      this.expressions.one(first),
    );
    const list = parts.find((part) => part.name === 'ArgList');
    return list ? this.expressions.call(named, list) : named;
  }

  private importing(parts: readonly Syntax[]): Node {
    const spelt = (run: readonly Syntax[] = []): string => run.map((part) => this.expressions.word(part)).join('');
    const split = indexOf(parts, 'import');
    const origin = spelt(parts.slice(1, Math.max(split, 1)));
    const imports = splitAt(parts.slice(split + 1), ',', '(', ')').map((run) => {
      const [what = '', alias] = splitAt(run, 'as').map(spelt);
      if (what === '*') return steps(callApi(INTRINSIC.load, text(origin)), unknown(`all that ${origin} defines`));
      if (origin) return this.set(name(alias ?? what), callApi(INTRINSIC.load, text(origin), text(what)));
      const [root = what] = what.split('.');
      const loaded = callApi(INTRINSIC.load, text(what));
      return alias
        ? this.set(name(alias), loaded)
        : steps(loaded, this.set(name(root), callApi(INTRINSIC.load, text(root))));
    });
    return steps(...imports);
  }
}

/** Deleting a variable exposes the builtin of the same name, and deleting a list item shifts those after it. */
function deletion(target: Node): Node {
  if (target.kind === 'name') return assign(target, { kind: 'api', name: target.name });
  if (target.kind === 'list') return steps(...target.items.map(deletion));
  if (target.kind === 'index') return { kind: 'call', callee: member(target.object, 'pop'), args: [target.key] };
  return assign(target, text(UNKNOWN));
}
