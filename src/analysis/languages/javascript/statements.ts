import type * as Es from 'acorn';
import { tokenizer } from 'acorn';
import type { Transform } from 'sucrase';
import defer * as sucrase from 'sucrase';
import type { Span } from '../../../core/effect.ts';
import { isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import { Exhausted } from '../../engine/budget.ts';
import { INTRINSIC, type Meter, PastLimit } from '../language.ts';
import {
  assign,
  boundNames,
  callApi,
  either,
  equals,
  forEach,
  LEAVE,
  lastName,
  member,
  NOTHING,
  type Node,
  name,
  not,
  steps,
  text,
  unknown,
  when,
} from '../tree.ts';
import { type Context, Expressions, keyOf } from './expressions.ts';
import { type Guard, guardAfter, guardOf } from './guards.ts';
import { parseMetered } from './syntax.ts';

const OPTIONS: Es.Options = {
  ecmaVersion: 'latest',
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
};
const EXPORTS = name('<exports>');

/** Lowers JavaScript or TypeScript. */
export function parseJavaScript(original: string, path: string | undefined, meter: Meter): Node {
  const source = original.replace(/^\uFEFF/, '');
  const transforms: Transform[] = /\.[jt]sx$/.test(path ?? '') ? ['typescript', 'jsx'] : ['typescript'];
  const stripped = (text: string): string =>
    sucrase.transform(text, { transforms, disableESTransforms: true, production: true }).code;
  const lowered = (text: () => string): Node | undefined => {
    const program = attempt(text, { sourceType: 'module' }, meter) ?? attempt(text, { sourceType: 'script' }, meter);
    return program && new Statements().inOrder(program.body);
  };
  const isTypeScript = /\.[cm]?tsx?$/.test(path ?? '');
  const whole = (isTypeScript ? undefined : lowered(() => source)) ?? lowered(() => stripped(source));
  if (whole) return whole;
  // A hole outside a string is a syntax error, so it is replaced with an identifier and the rest is still checked for
  // harm.
  const patched = [...source].map((each) => (isLiteral(each) ? each : '$hole')).join('');
  const rest = patched === source ? undefined : lowered(() => stripped(patched));
  return rest ? steps(unknown('code with a part that is computed'), rest) : unknown('JavaScript that does not parse');
}

/**
 * TypeScript does not parse, so its comments are found by the tokenizer. After a token that cannot be read, nothing counts
 * as a comment.
 */
export function javaScriptComments(source: string): Span[] {
  const parsed: Es.Comment[] = [];
  if (
    attempt(
      () => source,
      { sourceType: 'module', onComment: parsed },
      () => {},
    )
  )
    return parsed;
  const scanned: Es.Comment[] = [];
  try {
    Array.from(tokenizer(source, { ...OPTIONS, onComment: scanned }));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  return scanned;
}

function attempt(source: () => string, options: Partial<Es.Options>, meter: Meter): Es.Program | undefined {
  try {
    return parseMetered(source(), { ...OPTIONS, ...options }, meter);
  } catch (error) {
    if (error instanceof RangeError || error instanceof Exhausted || error instanceof PastLimit) throw error;
    return undefined;
  }
}

/** Lowers JavaScript's statements. */
class Statements implements Context {
  private readonly expressions = new Expressions(this);
  private renamed: ReadonlyMap<string, string> = new Map();
  private blocks = 0;

  variable(identifier: string): string {
    return this.renamed.get(identifier) ?? identifier;
  }

  block(statements: readonly Es.AnyNode[]): Node {
    return this.scoped(statements, () => this.inOrder(statements));
  }

  /** Imports and function declarations are hoisted above the other statements. */
  inOrder(statements: readonly Es.AnyNode[]): Node {
    const isHoisted = (node: Es.AnyNode): boolean =>
      node.type === 'ImportDeclaration' ||
      (('declaration' in node && node.declaration) || node).type === 'FunctionDeclaration';
    const ordered = [...statements.filter(isHoisted), ...statements.filter((node) => !isHoisted(node))];
    return { kind: 'steps', steps: ordered.map((node) => this.one(node)) };
  }

  /** Gives the variables that belong to a block names of their own. */
  private scoped(declarations: readonly (Es.AnyNode | null | undefined)[], lower: () => Node): Node {
    const outer = this.renamed;
    const own = declarations.flatMap((node) => {
      if (node?.type === 'CatchClause') return node.param ? this.namesIn(node.param) : [];
      const isLexical =
        node?.type === 'ClassDeclaration' || (node?.type === 'VariableDeclaration' && node.kind !== 'var');
      return isLexical ? this.declaredBy(node) : [];
    });
    const block = ++this.blocks;
    if (own.length > 0) this.renamed = new Map([...outer, ...own.map((each) => [each, `${each} ${block}`] as const)]);
    const result = lower();
    this.renamed = outer;
    return result;
  }

  private declaredBy(node: Es.AnyNode): string[] {
    if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => this.namesIn(id));
    return 'id' in node && node.id ? this.namesIn(node.id) : [];
  }

  private namesIn(pattern: Es.Pattern): string[] {
    const plain = new Expressions({ variable: (identifier) => identifier, block: () => NOTHING });
    return [...boundNames({ target: plain.one(pattern) })];
  }

  private one(node: Es.AnyNode | null | undefined): Node {
    const { expressions } = this;
    switch (node?.type) {
      case 'EmptyStatement':
        return NOTHING;
      case 'BreakStatement':
      case 'ContinueStatement':
        return LEAVE;
      case 'ExpressionStatement':
        return exits(node) ? steps(expressions.one(node.expression), LEAVE) : expressions.one(node.expression);
      case 'BlockStatement':
        return either(this.block(node.body));
      case 'WithStatement':
        return steps(unknown('a with statement'), expressions.one(node.object), either(this.one(node.body)));
      case 'LabeledStatement':
        return either(this.one(node.body));
      case 'VariableDeclaration':
        return steps(...node.declarations.map((each) => this.declaration(each, node.kind)), NOTHING);
      case 'FunctionDeclaration':
        return assign(expressions.one(node.id), expressions.function(node));
      case 'ClassDeclaration':
        return assign(expressions.one(node.id), expressions.class(node));
      case 'ReturnStatement':
        return steps({ kind: 'return', value: expressions.one(node.argument) }, LEAVE);
      case 'ThrowStatement':
        return steps(callApi(INTRINSIC.fail, expressions.one(node.argument)), LEAVE);
      case 'IfStatement':
        return steps(
          when(
            expressions.one(node.test),
            steps(...this.assuming(guardOf(node.test)), this.arm(node.consequent)),
            this.arm(node.alternate),
          ),
          ...this.assuming(guardAfter(node)),
        );
      case 'SwitchStatement':
        return this.cases(node);
      case 'TryStatement':
        return steps(this.one(node.block), this.one(node.handler), this.one(node.finalizer));
      case 'CatchClause':
        return this.scoped([node], () =>
          either(steps(assign(expressions.one(node.param), text(UNKNOWN)), this.one(node.body))),
        );
      case 'WhileStatement':
      case 'DoWhileStatement':
        return repeated(either(expressions.one(node.test)), this.one(node.body));
      case 'ForStatement':
        return this.scoped([node.init], () =>
          steps(this.one(node.init), repeated(this.one(node.test), either(this.one(node.body)), this.one(node.update))),
        );
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.iteration(node);
      case 'ImportDeclaration':
        return this.importing(node);
      case 'ExportNamedDeclaration':
        return this.exporting(node);
      case 'ExportDefaultDeclaration':
        return assign(member(EXPORTS, 'default'), this.one(node.declaration));
      case 'ExportAllDeclaration':
        return node.exported
          ? assign(member(EXPORTS, keyOf(node.exported)), this.load(node.source))
          : callApi('Object.assign', EXPORTS, this.load(node.source));
      default:
        return expressions.one(node);
    }
  }

  /**
   * One branch of an `if`. Its block gets no region of its own, so that a `return` in it also skips the code that
   * follows.
   */
  private arm(node: Es.Statement | null | undefined): Node {
    return node?.type === 'BlockStatement' ? this.block(node.body) : this.one(node);
  }

  private assuming(guard: Guard | undefined): Node[] {
    if (!guard) return [];
    const variable = this.expressions.one(guard.variable);
    return [assign(variable, callApi(INTRINSIC.ending, variable, text(guard.ending)), true)];
  }

  private declaration({ id, init }: Es.VariableDeclarator, kind: string): Node {
    const declared = assign(this.expressions.one(id), this.expressions.one(init));
    // A bare `var` keeps the value that the variable already has.
    return kind === 'var' && !init ? either(declared) : declared;
  }

  private cases({ discriminant, cases }: Es.SwitchStatement): Node {
    const subject = this.expressions.one(discriminant);
    const lower = (): Node => {
      // The temporary variable keeps the discriminant's name, by which `isSubcommand` recognises it.
      const held = name(`${lastName(subject)} switch ${discriminant.start}`);
      const labels = cases.map(({ test }) => test && this.expressions.one(test));
      const unmatched = not(equals(held, ...labels.flatMap((label) => label ?? [])));
      const falling = name(`<falling ${discriminant.start}>`);
      const arms = cases.map(({ consequent }, index) => {
        const label = labels[index];
        const matches = label ? equals(held, label) : unmatched;
        const entered = assign(falling, { kind: 'otherwise', unless: 'true', left: falling, right: matches });
        const after = endsCase(consequent.at(-1)) ? [assign(falling, NOTHING)] : [];
        return steps(entered, when(falling, either(this.inOrder(consequent))), ...after);
      });
      return steps(assign(held, subject), assign(falling, NOTHING), ...arms);
    };
    return this.scoped(
      cases.flatMap(({ consequent }) => consequent),
      lower,
    );
  }

  private iteration({ type, left, right, body }: Es.ForInStatement | Es.ForOfStatement): Node {
    const source = this.expressions.one(right);
    const declares = left.type === 'VariableDeclaration';
    return this.scoped([left], () =>
      forEach(
        this.expressions.one(declares ? left.declarations[0]?.id : left),
        type === 'ForInStatement' ? callApi('Object.keys', source) : source,
        steps(this.one(body), NOTHING),
        !declares,
      ),
    );
  }

  private load(source: Es.Literal): Node {
    return callApi(INTRINSIC.load, this.expressions.one(source));
  }

  private importing({ source, specifiers }: Es.ImportDeclaration): Node {
    const loaded = this.load(source);
    const bindings = specifiers.map((specifier) => {
      const target = this.expressions.one(specifier.local);
      if (specifier.type === 'ImportNamespaceSpecifier') return assign(target, loaded);
      return assign(
        target,
        member(loaded, specifier.type === 'ImportSpecifier' ? keyOf(specifier.imported) : 'default'),
      );
    });
    return steps(loaded, ...bindings);
  }

  private exporting({ declaration, specifiers, source }: Es.ExportNamedDeclaration): Node {
    const declared = declaration ? this.declaredBy(declaration).map((each) => [each, each] as const) : [];
    const listed = specifiers.map(({ local, exported }) => [keyOf(local), keyOf(exported)] as const);
    // An export is a live binding, so it is assigned in a loop, where every value of the variable counts.
    const exported = [...declared, ...listed].map(([local, as]) =>
      repeated(assign(member(EXPORTS, as), source ? member(this.load(source), local) : name(local))),
    );
    return steps(this.one(declaration), ...exported);
  }
}

function exits({ expression }: Es.ExpressionStatement): boolean {
  if (expression.type !== 'CallExpression' || expression.callee.type !== 'MemberExpression') return false;
  const { object, property } = expression.callee;
  return /^(?:process|Deno)\.exit$/.test(`${keyOf(object)}.${keyOf(property)}`);
}

/** Whether the last statement of a case keeps it from falling through. */
function endsCase(last: Es.Statement | undefined): boolean {
  if (last?.type === 'BlockStatement') return endsCase(last.body.at(-1));
  if (last?.type === 'ExpressionStatement') return exits(last);
  return /^(?:Break|Continue|Return|Throw)Statement$/.test(last?.type ?? '');
}

function repeated(...body: Node[]): Node {
  return { kind: 'loop', body: steps(...body, NOTHING) };
}
