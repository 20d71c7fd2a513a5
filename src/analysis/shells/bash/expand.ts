import { posix } from 'node:path';
import { LIMITS } from '../../../core/limits.ts';
import { matchesName } from '../../../core/paths/glob.ts';
import {
  decodedLiteral,
  derivedFrom,
  FETCHED,
  isLiteral,
  isResolved,
  OWN_PID,
  SECRET,
  TOKEN,
  UNKNOWN,
  WORDS,
} from '../../../core/text/holes.ts';
import { recent } from '../../../core/util/memo.ts';
import { print } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import {
  afterName,
  afterNumber,
  afterOperator,
  inOrderOfEvaluation,
  isInfallible,
  mayStopShort,
  readsOwnWords,
  refuseSubscripts,
} from './arithmetic.ts';
import { expandBraces } from './braces.ts';
import type { Context, WordExpander } from './context.ts';
import { elementOf, isPlainNumber, lookUp, mayFail, operandsOf, operate } from './parameters.ts';
import {
  type ArithmeticExpansionPart,
  type HereDoc,
  type ParameterExpansionPart,
  type ParameterOperation,
  parseShell,
  type SyntaxNode,
  type Word,
  type WordPart,
} from './parse.ts';
import { noteAssignment, reportIfFixed } from './settings.ts';
import { anyElements, join, type State, separatorsOf, variableOf, withVariable } from './state.ts';
import { substitute, substituteProcess } from './substitution.ts';

/** A stretch of a word. `splits` marks the result of an unquoted expansion; `BREAK` parts the elements of `"$@"`. */
export type Piece = { readonly text: string; readonly splits: boolean } | typeof BREAK;
export const BREAK = 'break';

/** `$n` or `${n:-0}`, which in arithmetic mean the same as the bare name `n`. */
const MERE_PARAMETER = /^("?)\$(?:\w+|\{\w+(?::?-\d+)?\})\1$/;

/** Where Bash and zsh keep what `=~` has matched. */
const MATCHES = ['BASH_REMATCH', 'MATCH', 'match'];
/** zsh's nesting, and those of its flags that evaluate nothing. To Bash they are an error. */
const ONLY_ZSH = /^\$\{#?(?:\$\{|\([^)eP%#~]*\))/;

const boundaryOf = recent((separators) => new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]`));

/** Expands words as Bash does. */
export class Expander implements WordExpander {
  state: State;
  protected readonly context: Context;
  private testsSecret = false;

  constructor(state: State, context: Context) {
    this.state = state;
    this.context = context;
  }

  /** The expander for the current dialect. */
  static of(state: State, context: Context): WordExpander {
    return context.zsh?.expander(state, context) ?? new Expander(state, context);
  }

  fields(word: Word): string[] {
    if (!word.parts && !word.text.includes('~')) return [word.value];
    // In zsh the parentheses hold qualifiers, of which one runs a command.
    if (word.parts?.some(({ type }) => type === 'ExtendedGlob')) this.context.shell.unknown(`the pattern ${word.text}`);
    const fieldsOf = (each: Word): string[] => this.flagLikeMatches(each).concat(this.split(this.word(each)));
    const hasBraces = word.parts?.some(({ type }) => type === 'BraceExpansion');
    return hasBraces ? this.braces(word).flatMap(fieldsOf) : fieldsOf(word);
  }

  text(word: Word): string {
    return joined(this.word(word));
  }

  hereDocument({ body, delimiter, operator }: HereDoc): string {
    const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1');
    const text = body.parts && !delimiter?.quoted ? joined(this.parts(body.parts, true)) : plain;
    return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
  }

  evaluate(root: SyntaxNode | undefined): void {
    const nodes = root ? inOrderOfEvaluation(root) : [];
    const isConditional = nodes.some(mayStopShort);
    for (const node of nodes) {
      const before = this.state;
      this.operands(node);
      this.state = afterOperator(node, this.state, this.context);
      if (isConditional) this.state = join(before, this.state);
    }
    if (this.testsSecret && nodes.some((node) => node.type === 'TestBinary' && node.operator === '=~'))
      for (const name of MATCHES) this.state = withVariable(this.state, name, anyElements([SECRET]));
  }

  subscript(index: Word): string {
    const text = this.text(index);
    if (text !== '@' && text !== '*' && !isPlainNumber(text))
      this.number(`[${MERE_PARAMETER.test(index.text) ? index.text : text}]`);
    return text;
  }

  /** Follows the words that a node of an expression or a test holds itself. */
  protected operands(node: SyntaxNode): void {
    if (node.type === 'Word') this.testedWord(this.text(node));
    else if (node.type === 'ArithmeticCommandExpansion') this.number(substitute(node, this.state, this.context));
    else if (node.type === 'ArithmeticWord') {
      const { parts, value } = node;
      this.number(parts && !MERE_PARAMETER.test(value) ? joined(this.parts(parts, true)) : value);
    } else if (node.type === 'TestUnary' && readsOwnWords(node)) this.name(this.text(node.operand));
    else if (node.type === 'TestBinary' && readsOwnWords(node))
      for (const word of [node.left, node.right]) this.numberIn(word);
  }

  private testedWord(text: string): void {
    refuseSubscripts([text], this.context);
    this.testsSecret ||= text.includes(SECRET);
  }

  private numberIn(word: Word): void {
    this.number(MERE_PARAMETER.test(word.text) ? word.text : this.text(word));
  }

  protected number(text: string): void {
    this.state = afterNumber(text, this.state, this.context);
  }

  private name(text: string): void {
    this.state = afterName(text, this.state, this.context);
  }

  /** Notes that the expansion may end in an error here. */
  protected noteFailure(): void {
    this.context.failures.push(this.state);
  }

  protected braces(word: Word): Word[] {
    const sources = expandBraces(word.text, this.context.shell.analysis.budget);
    return sources.flatMap((source) => {
      const { script, excess } = parseShell(`: ${source.replace(/^#/, '\\#')}`);
      if (excess) this.context.shell.unknown(excess, 'limit');
      const command = script.commands[0]?.command;
      return command?.type === 'Command' ? command.args.filter((argument) => argument.type === 'Word') : [];
    });
  }

  /** A file named `--delete` turns `*` into a flag. */
  private flagLikeMatches({ parts, value }: Word): string[] {
    if (parts?.[0]?.type !== 'Glob' || !isLiteral(this.state.cwd)) return [];
    const children = this.context.shell.fileSystem.files.machine.children(this.state.cwd) ?? [];
    return children.map(({ name }) => name).filter((name) => name.startsWith('-') && matchesName(value, name));
  }

  protected word(word: Word): Piece[] {
    const pieces = word.parts ? this.parts(word.parts, false) : [{ text: word.value, splits: false }];
    if (!word.text.includes('~')) return pieces;
    const [first, ...rest] = pieces;
    const [whole, assigned = '', user = ''] = /^([a-z_]\w*=)?~([\w.+-]*)(?=[/:]|$)/i.exec(word.text) ?? [];
    if (whole === undefined || first === undefined || first === BREAK) return pieces;
    return [{ text: assigned + this.homeOf(user) + first.text.slice(whole.length), splits: false }, ...rest];
  }

  protected homeOf(user: string): string {
    const [home = UNKNOWN] = this.lookUp(user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : 'HOME');
    if (/^[+-]?$/.test(user)) return home;
    if (/^[+-]?\d+$/.test(user)) return UNKNOWN;
    return user === 'root' ? '/root' : posix.join(posix.dirname(this.context.shell.fileSystem.home), user);
  }

  protected lookUp(name: string): readonly string[] {
    return lookUp(name, this.state, this.context.shell);
  }

  protected parts(parts: readonly WordPart[], quoted: boolean): Piece[] {
    const pieces: Piece[] = [];
    for (const part of parts) for (const piece of this.part(part, quoted)) pieces.push(piece);
    return pieces;
  }

  protected part(part: WordPart, quoted: boolean): Piece[] {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
        return [{ text: part.value.replace(/\0.*/s, ''), splits: false }];
      case 'AnsiCQuoted':
        return [{ text: decodedLiteral(part.text, part.value).replace(/\0.*/s, ''), splits: false }];
      case 'Glob':
      case 'ExtendedGlob':
      case 'BraceExpansion': {
        const inner = (part.parts ?? [])
          .filter(({ type }) => type !== 'Literal')
          .flatMap((child) => this.part(child, true));
        return [{ text: inner.length > 0 ? derivedFrom(joined(inner)) : part.text, splits: false }];
      }
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.length === 0 ? [{ text: '', splits: false }] : this.parts(part.parts, true);
      case 'SimpleExpansion':
        return this.expanded(this.select(part.text.slice(1), undefined), quoted);
      case 'ParameterExpansion':
        return this.expanded(quoted ? this.parameter(part) : this.unquotedParameter(part), quoted);
      case 'CommandExpansion':
        return this.expanded([substitute(part, this.state, this.context)], quoted);
      case 'ArithmeticExpansion':
        return [{ text: this.calculated(part), splits: false }];
      case 'ProcessSubstitution':
        return [{ text: substituteProcess(part, this.state, this.context), splits: false }];
    }
  }

  private calculated({ expression, text }: ArithmeticExpansionPart): string {
    this.evaluate(expression);
    if (!isInfallible(text.slice('$(('.length, -'))'.length))) this.noteFailure();
    return TOKEN;
  }

  protected expanded(values: readonly string[], quoted: boolean): Piece[] {
    const pieces: Piece[] = [];
    for (const text of values) {
      if (pieces.length > 0) pieces.push(BREAK);
      if (this.state.traces) print(this.context.shell, text);
      pieces.push({ text: this.bounded(text), splits: !quoted });
    }
    return pieces;
  }

  /** `x=$x$x` doubles a value each time, so its length is charged. */
  private bounded(text: string): string {
    this.context.shell.analysis.budget.text(text);
    return text.length > LIMITS.sourceBytes ? derivedFrom(text) : text;
  }

  protected select(name: string, index: string | undefined): readonly string[] {
    const values = this.lookUp(name);
    if (name === '*' || index === '*') return [values.join(separatorsOf(this.state)[0] ?? UNKNOWN)];
    if (name === '@' || index === '@') return values;
    if (index !== undefined && !/^\d+$/.test(index)) return [derivedFrom(...values)];
    return [elementOf(values, Number(index ?? 0)) ?? (values.every(isResolved) ? '' : derivedFrom(...values))];
  }

  /** Quotes inside `${x:-"a b"}` keep its words together. */
  private unquotedParameter(part: ParameterExpansionPart): readonly string[] {
    const values = this.parameter(part);
    if (part.operation?.type !== 'Default' || !/['"\\]/.test(part.text)) return values;
    const boundary = boundaryOf(separatorsOf(this.state));
    return values.map((value) => (value === '' || boundary.test(value) ? derivedFrom(value) : value));
  }

  protected parameter({ parameter, prefix, index, operation, text }: ParameterExpansionPart): readonly string[] {
    if (ONLY_ZSH.test(text)) {
      this.context.shell.unknown(`the expansion ${text}`);
      this.noteFailure();
      return [UNKNOWN];
    }
    const subscript = index && this.subscript(index);
    if (parameter === '') this.noteFailure();
    const listsNames = operation ? operation.type === 'Names' : subscript === '@' || subscript === '*';
    if (prefix === '!' && listsNames) return [UNKNOWN];
    const assigns = operation?.type === 'Default' && operation.operator.endsWith('=');
    const values = prefix === '!' ? this.indirect(parameter, !index && !assigns) : this.select(parameter, subscript);
    if (!operation) return prefix === '#' ? [TOKEN] : values;
    const before = this.state;
    const results = this.operated(parameter, values, operation, parameter === '@' || subscript === '@');
    // An operand is not expanded unless it is needed.
    this.state = join(before, this.state);
    if (assigns) this.assignDefault(parameter, results, index);
    // These work on each element, or on the list as a whole, where `operated` does the opposite.
    const isMisread = operation.type === 'Default' ? values.length > 1 : parameter === '*' || subscript === '*';
    return isMisread ? anyElements(results) : results;
  }

  private assignDefault(name: string, results: readonly string[], index: Word | undefined): void {
    reportIfFixed(name, this.state, this.context);
    if (index || !/^[a-z_]/i.test(name)) this.noteFailure();
    const value = index ? anyElements([...this.lookUp(name), ...results]) : (results[0] ?? '');
    noteAssignment(name, index ? results : value, this.state, this.context);
    this.state =
      this.context.zsh?.assign(this.state, this.context, name, value) ?? withVariable(this.state, name, value);
  }

  private operated(
    parameter: string,
    values: readonly string[],
    operation: ParameterOperation,
    isList: boolean,
  ): readonly string[] {
    if (operation.type === 'Unknown' || (operation.type === 'Transform' && operation.operand.value === 'P')) {
      reportUnseenCode(this.context.shell, values.join(''), `the expansion of ${parameter}`);
    }
    if (operation.type === 'Slice') for (const word of operandsOf(operation)) this.numberIn(word);
    if (mayFail(operation, values)) this.noteFailure();
    // `${x:?}` guards against a substitution that has failed.
    const refusesEmpty = operation.type === 'Default' && operation.operator === ':?';
    if (refusesEmpty && values.join('') === '' && this.context.shell.analysis.reading.substitutionsFail)
      return [UNKNOWN];
    if (operation.type === 'Slice' && isList) return [derivedFrom(...values).replace(UNKNOWN, WORDS)];
    const isTempDefault = operation.type === 'Default' && parameter === 'TMPDIR' && !variableOf(this.state, parameter);
    const operand = (word: Word): string => {
      const text = this.text(word);
      // The message of `${x:?message}` is printed.
      if (operation.type === 'Default' && operation.operator.endsWith('?')) print(this.context.shell, text);
      return text;
    };
    return (values.length > 0 && !isTempDefault ? values : ['']).map((value) => operate(value, operation, operand));
  }

  private indirect(parameter: string, isPlain: boolean): readonly string[] {
    if (!isPlain) this.context.shell.unknown(`the variable that ${parameter} names`);
    const [name = UNKNOWN] = this.lookUp(parameter);
    this.name(name);
    if (!/^[a-z_]\w*$/i.test(name)) this.noteFailure();
    return /^\w+$/.test(name) ? this.lookUp(name) : [derivedFrom(name, SECRET)];
  }

  private split(pieces: readonly Piece[]): string[] {
    const separators = separatorsOf(this.state);
    const fields: string[] = [];
    let current: string | undefined;
    const close = (): void => {
      if (current !== undefined) fields.push(current);
      current = undefined;
    };
    for (const piece of pieces) {
      if (piece === BREAK) close();
      else if (!piece.splits) current = (current ?? '') + piece.text;
      else {
        for (const [index, field] of loosened(piece.text, separators).split(boundaryOf(separators)).entries()) {
          if (index > 0) close();
          if (field !== '') current = (current ?? '') + field;
        }
      }
    }
    close();
    this.context.shell.analysis.budget.items(fields.length);
    return fields;
  }
}

/** Unquoted, unknown text may become several arguments. */
function loosened(text: string, separators: string): string {
  // If `IFS` holds a digit, a process id splits into the ids of other processes.
  if (/\d/.test(separators) && text.includes(OWN_PID)) return loosened(text.replaceAll(OWN_PID, UNKNOWN), separators);
  // Any separator but a blank also ends an empty field.
  const makesEmpty = /\S/.test(separators) && text.split(boundaryOf(separators)).slice(0, -1).includes('');
  return (isLiteral(separators) && !makesEmpty ? text : derivedFrom(text))
    .replaceAll(UNKNOWN, WORDS)
    .replaceAll(FETCHED, FETCHED + WORDS);
}

export function joined(pieces: readonly Piece[]): string {
  return pieces.map((piece) => (piece === BREAK ? ' ' : piece.text)).join('');
}
