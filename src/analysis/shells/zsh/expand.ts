import { posix } from 'node:path';
import {
  characterOf,
  decodedLiteral,
  derivedFrom,
  isLiteral,
  isResolved,
  SECRET,
  TOKEN,
  UNKNOWN,
  WORDS,
} from '../../../core/text/holes.ts';
import { print } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { amended, at, Capture, commandIn } from '../bash/context.ts';
import { BREAK, Expander, joined, type Piece } from '../bash/expand.ts';
import { elementOf, operandsOf } from '../bash/parameters.ts';
import type { ExtendedGlobPart, ParameterExpansionPart, SyntaxNode, Word, WordPart } from '../bash/parse.ts';
import { anyElements, DEFAULT_SEPARATORS, separatorsOf, variableOf } from '../bash/state.ts';
import { modified } from './modifiers.ts';
import { partsOf } from './syntax.ts';
import { isArray, lookUp } from './variables.ts';

/** A parameter with at most one-character flags, a subscript without brackets inside, and modifiers. */
const PLAIN_FORM = /^\$\{([=~^]*)([a-z_]\w*|\d+|[@*?$!#])(?:\[([^[\]]*)\])?(:[a-z&].*)?\}$/is;
/** Slices by anything but a number, and the operators that zsh alone has. */
const OTHER_OPERATOR = /^\$\{[^:]*:(?:[a-z&#|*^/]|:=)/i;
/** `:F:n:h` repeats a modifier, and its count is arithmetic. */
const COUNTED_MODIFIER = /:[fgw]*F/;
/** Given a pattern that matches nothing, these fail in Bash as well. */
const FAILS_WITHOUT_FILES = /^(?:ls|find|wc|du|stat|cat|grep)$/;
const LONGEST_FORM = 4096;
/** These mean something else to zsh in an operand. */
const MISREAD_OPERAND = /[()<>\\'^|]|^[~=#%]/;
/** The escapes of `$'…'` that both shells decode alike. */
const COMMON_ESCAPE = /\\(?:[abeEfnrtv\\'"?0-7]|[xuU][\da-fA-F])/g;
/** Glob qualifiers that only choose among the matches, or put them in order. */
const FILTERS = /^(?:[.@/*=p%rwxAIERWXsStUGFNn^,-]|[oO][nLlamcd]|[amcL][a-zA-Z]?[+-]?\d+|\[[\d,-]+\])*$/;

/** Expands words as zsh does. The source has been respelt by now, so all that belongs to a parameter is in its braces. */
export class ZshExpander extends Expander {
  /** In a simple command, the program. */
  private firstWord: string | undefined;

  override fields(word: Word): string[] {
    this.firstWord ??= word.text;
    const hasBraces = word.parts?.some(({ type }) => type === 'BraceExpansion');
    if (hasBraces && this.mayBeSeveral(word.text, true))
      this.context.shell.unknown(`the words that ${word.text} makes in zsh`);
    return (hasBraces ? this.braces(word) : [word]).flatMap((each) => this.fieldsOf(each));
  }

  private fieldsOf(word: Word): string[] {
    const parts = word.parts ?? [];
    const distributed = parts.find((part) => part.type === 'ParameterExpansion' && part.text.startsWith('${^'));
    if (distributed?.type === 'ParameterExpansion' && parts.length > 1) return this.forEachElement(word, distributed);
    const last = parts.at(-1);
    if (last?.type === 'ExtendedGlob') return this.qualified(word, last);
    if (parts.some(({ type }) => type === 'ExtendedGlob')) this.refuseQualifiers(word.text);
    const fields = /^=./s.test(word.text) ? [this.text(word)] : super.fields(word);
    const unquoted = partsOf(word)
      .map(({ type, text }) => (/Quoted/.test(type) ? '' : text))
      .join('');
    if (parts.some(({ type }) => type === 'Glob')) this.notePatterns(fields);
    const expanded = unquoted.includes('{') && unquoted.includes('..') ? fields.flatMap(withRange) : fields;
    return expanded.map((field) =>
      this.asArgument(unquoted.includes('***/') ? field.replaceAll('***/', '**/') : field),
    );
  }

  protected override lookUp(name: string): readonly string[] {
    return lookUp(name, this.state, this.context);
  }

  /** `~` and `=` are expanded last, so what names the folder may be quoted or a parameter, and empty text may come first. */
  protected override word(word: Word): Piece[] {
    const pieces: Piece[] = [];
    const starts: number[] = [];
    for (const part of partsOf(word)) {
      const start = part.type === 'Literal' && /^[~=]/.test(part.text) ? pieces.lastIndexOf(BREAK) + 1 : -1;
      if (start >= 0 && pieces.findLastIndex((piece) => piece === BREAK || piece.text !== '') < start)
        starts.push(start);
      for (const piece of this.part(part, false)) pieces.push(piece);
    }
    for (const start of starts.reverse()) {
      const rest = pieces.slice(start);
      const length = rest.findIndex((piece) => piece === BREAK || (piece.splits && /\s/.test(piece.text)));
      const field = length < 0 ? rest : rest.slice(0, length);
      pieces.splice(start, field.length, { text: this.withStartExpanded(joined(field)), splits: false });
    }
    return pieces;
  }

  protected override part(part: WordPart, quoted: boolean): Piece[] {
    switch (part.type) {
      case 'SimpleExpansion':
        return this.unsplit(this.whole(part.text.slice(1), quoted), quoted);
      case 'ParameterExpansion':
        return this.braced(part, quoted);
      case 'AnsiCQuoted':
        return [{ text: decoded(part.text, decodedLiteral(part.text, part.value)), splits: false }];
      case 'CommandExpansion': {
        const splitsAtNul = !quoted && separatorsOf(this.state) === DEFAULT_SEPARATORS;
        return super
          .part(part, quoted)
          .map((piece) =>
            piece !== BREAK && splitsAtNul ? { ...piece, text: piece.text.replaceAll('\0', ' ') } : piece,
          );
      }
      default:
        return super.part(part, quoted);
    }
  }

  /** In arithmetic, zsh runs a substitution even if it is quoted. */
  protected override number(text: string): void {
    if (/\$\(|`/.test(text)) this.followEmbedded(text);
    super.number(text);
  }

  protected override operands(node: SyntaxNode): void {
    if (node.type === 'TestUnary' && node.operator === '-t') this.number(this.text(node.operand));
    // With `extendedglob`, which a person's startup files may set, `(#q…)` holds qualifiers even in a test.
    if (node.type === 'Word' && node.text.includes('(#q')) this.refuseQualifiers(node.text);
    super.operands(node);
  }

  /** A program's argument ends at a NUL, and a builtin's does not. */
  private asArgument(field: string): string {
    if (/\0./s.test(field)) this.context.shell.unknown('an argument that holds a NUL');
    return field.replace(/\0.*/s, '');
  }

  /** A pattern without a match is an error that quotes it. Failing matters only where something goes on after it. */
  private notePatterns(fields: readonly string[]): void {
    print(this.context.shell, fields.join(' '));
    if (fields.some((field) => field.includes('***/'))) this.context.shell.unknown('a pattern that follows links');
    if (this.context.shell.frame.depth === 0 || FAILS_WITHOUT_FILES.test(this.firstWord ?? '')) return;
    const shell = commandIn(this.state, this.context);
    if (fields.some((field) => shell.fileSystem.files.matches(shell.absolute(field))?.length === 0)) this.noteFailure();
  }

  private withStartExpanded(text: string): string {
    if (text.startsWith('=')) return this.commandPath(text);
    const [whole = '', name = ''] = /^~([^/:]*)/.exec(text) ?? [];
    const [value] = /^[a-z_]\w*$/i.test(name) && variableOf(this.state, name) ? this.lookUp(name) : [];
    const isNamed = value !== undefined && (value.startsWith('/') || !isResolved(value));
    // Any variable that holds a path names a folder, and those of the environment are in upper case.
    const folder = isNamed ? value : /^[A-Z_]+$/.test(name) ? (this.lookUp(name)[0] ?? UNKNOWN) : this.homeOf(name);
    if (name !== '' && !isNamed) this.noteFailure();
    return (isLiteral(name) ? folder : derivedFrom(name)) + text.slice(whole.length);
  }

  /** `=ls` is the program's path, and an error if there is none. Every folder of installed programs is judged alike. */
  private commandPath(text: string): string {
    const name = text.slice(1);
    if (name === '') return text;
    this.noteFailure();
    if (name.includes('/')) return name;
    if (name.startsWith('=')) return text;
    return this.state.env.has('PATH') || !isLiteral(name) ? derivedFrom(name) : posix.join('/usr/bin', name);
  }

  /** A parameter is never split into words, though an empty one is no word at all. */
  private unsplit(values: readonly string[], quoted: boolean): Piece[] {
    const isAnyList = values.includes(WORDS) && !values.some((value) => /\w/.test(value));
    return this.expanded(isAnyList ? [derivedFrom(...values) + WORDS] : values, true).map((piece) =>
      piece !== BREAK && piece.text === '' && !quoted ? { text: '', splits: true } : piece,
    );
  }

  /** The name alone stands for all of an array, which quotes make one word. */
  private whole(name: string, quoted: boolean): readonly string[] {
    return this.inQuotes(this.lookUp(name), quoted && name !== '@');
  }

  private inQuotes(values: readonly string[], quoted: boolean): readonly string[] {
    if (!quoted) return values;
    const isCounted = !values.some((value) => value.includes(WORDS));
    return [isCounted ? values.join(separatorsOf(this.state)[0] ?? '') : derivedFrom(...values)];
  }

  private braced(part: ParameterExpansionPart, quoted: boolean): Piece[] {
    const [form, flags = '', name = '', index, modifiers] = PLAIN_FORM.exec(part.text) ?? [];
    if (
      form === undefined ||
      /[$`]/.test(modifiers ?? '') ||
      (index !== undefined && !part.index && /[$`]/.test(index))
    )
      return this.unsplit(this.withOperator(part, quoted), quoted);
    const subscript = part.index ? this.subscript(part.index) : index;
    if (!part.index && index !== undefined && index !== '@') this.number(`[${index}]`);
    if (modifiers && COUNTED_MODIFIER.test(modifiers)) this.number(modifiers);
    const selected = subscript === undefined ? this.whole(name, quoted) : this.elements(name, subscript, quoted);
    const shell = commandIn(this.state, this.context);
    const values = modifiers ? selected.map((value) => modified(value, modifiers, shell)) : selected;
    const globbed = flags.includes('~') && !quoted ? values.map((value) => this.asPattern(value)) : values;
    return flags.includes('=') ? this.expanded(globbed, false) : this.unsplit(globbed, quoted);
  }

  /** Subscripts count from 1, and take characters from a text. */
  private elements(name: string, subscript: string, quoted: boolean): readonly string[] {
    const values = this.lookUp(name);
    if (subscript === '@' || subscript === '*') return this.inQuotes(values, quoted && subscript === '*');
    const [, from, to = from] = /^(-?\d+)(?:,(-?\d+))?$/.exec(subscript) ?? [];
    const isList = isArray(name, this.state);
    const items = isList ? values : [...values.join('')];
    const isCounted = isList ? values.every(isResolved) : /^[\w ./:~-]*$/.test(values.join(''));
    if (from === undefined || !isCounted) {
      const known = isList && from === to && Number(from) > 0 ? elementOf(values, Number(from) - 1) : undefined;
      return [known ?? derivedFrom(...values) + (isList && subscript.includes(',') ? WORDS : '')];
    }
    const [start = 0, end = 0] = [from, to].map(Number).map((place) => (place < 0 ? items.length + place + 1 : place));
    const chosen = items.slice(Math.max(start - 1, 0), Math.max(end, 0));
    return isList ? this.inQuotes(chosen, quoted && name !== '@') : [chosen.join('')];
  }

  /** With `~`, a value is read as if it were typed: a qualifier in it runs. */
  private asPattern(value: string): string {
    if (isResolved(value) && !/[(<]|\*\*\*/.test(value))
      return /^[~=]/.test(value) ? this.withStartExpanded(value) : value;
    reportUnseenCode(this.context.shell, value, 'a pattern that is computed, whose qualifiers can run a command');
    return derivedFrom(value) + WORDS;
  }

  /** Operators work as in Bash on one text and plain operands. Other results are unknown. */
  private withOperator(part: ParameterExpansionPart, quoted: boolean): readonly string[] {
    const { parameter, prefix, index, operation, text } = part;
    if (!/^(?:\w+|[@*#?$!])$/.test(parameter) || operation?.type === 'Unknown' || OTHER_OPERATOR.test(text))
      return this.unread(text);
    const before = this.lookUp(parameter);
    const values = this.parameter(part);
    if (prefix === '!' || /^(?:CaseModification|Transform|Names)$/.test(operation?.type ?? '')) this.noteFailure();
    if (prefix === '#') return [TOKEN];
    const operands = operation ? operandsOf(operation) : [];
    const expansions = operands.flatMap(({ parts = [] }) => parts.filter(({ type }) => /Expansion$/.test(type)));
    const isDefault = operation?.type === 'Default';
    if (isDefault && !quoted) for (const operand of operands) this.refuseQualifiers(unquotedIn(operand));
    const mayBeSeveral =
      isArray(parameter, this.state) ||
      (isDefault && operands.some((operand) => this.mayBeSeveral(operand.text, quoted)));
    if (mayBeSeveral) return anyElements([...before, ...values]);
    const isMisread =
      index !== undefined ||
      text.length > LONGEST_FORM ||
      operands.some(
        (operand) => MISREAD_OPERAND.test(operand.text.replace(/\$\(.*\)/s, '')) && !/^~(?:\/|$)/.test(operand.text),
      ) ||
      (!isDefault && (expansions.length > 0 || operands.some((operand) => /["~]/.test(operand.text)))) ||
      (quoted && text.includes('~'));
    return isMisread ? [derivedFrom(...before, ...values)] : values;
  }

  private mayBeSeveral(operand: string, quoted: boolean): boolean {
    const names = operand.match(/(?<=\$\{?)(?:\w+|[@*])/g) ?? [];
    return (!quoted && /\$\(|`|\$\{[=^]|,/.test(operand)) || names.some((name) => isArray(name, this.state));
  }

  /** A form that only zsh has. Its value is unknown, and the commands in it are followed. */
  private unread(text: string): readonly string[] {
    if (text.length > LONGEST_FORM) return this.tooLong(text);
    const [, flags = '', inner = ''] = /^\$\{(\([^)]*\)|)(.*)\}$/s.exec(text) ?? [];
    if (/^\+\w+(?:\[[\w.-]+\])?$/.test(inner)) return [TOKEN];
    const values = (inner.match(/[a-z_]\w*|\d+|@/gi) ?? []).flatMap((name) => this.lookUp(name));
    const printed = this.followEmbedded(inner);
    if (inner.includes('[') || COUNTED_MODIFIER.test(inner)) this.number(inner.replace(/\[[@*]\]/g, ''));
    this.refuseQualifiers(inner.replace(/\$[({]\(?/g, ''));
    if (flags.includes('e')) for (const value of values.filter(isResolved)) this.followEmbedded(value);
    if (/[eP%#~]/.test(flags) || /^[=^]*~|\[.*[$`]/.test(inner))
      reportUnseenCode(this.context.shell, [printed, ...values].join(''), `the expansion ${text}`);
    else if (/::?=|^[=^]*\w+=/.test(inner)) this.context.shell.unknown(`the variable that ${text} sets`);
    this.noteFailure();
    return anyElements([printed, ...values, flags.includes('P') ? SECRET : '']);
  }

  private tooLong(text: string): string[] {
    this.context.shell.unknown(`a zsh expansion is longer than the limit of ${LONGEST_FORM} characters`, 'limit');
    return [derivedFrom(text) + WORDS];
  }

  /** Parentheses in a word whose qualifiers are not read. After `=` they hold a command. */
  private refuseQualifiers(text: string): void {
    const start = text.indexOf('(');
    if (start < 0) return;
    if (text.includes('=(') || /[+$`]|e[^\w\s|)]/.test(text.slice(start)))
      reportUnseenCode(this.context.shell, UNKNOWN, `a qualifier in ${text}`);
    else this.context.shell.unknown(`the pattern ${text}`);
  }

  /** Follows every substitution in a text, whatever quotes it stands in. */
  private followEmbedded(text: string): string {
    return /[$`]/.test(text) ? this.follow(`cat <<${TOKEN}\n${text}\n${TOKEN}`) : '';
  }

  private follow(source: string): string {
    const [shell, output] = [this.context.shell.deeper(), new Capture()];
    if (shell)
      this.context.interpreter.source(source, this.state, amended(this.context, { shell, output, locate: undefined }));
    return output.text;
  }

  /** `a${^list}b` is the whole word once for each element. */
  private forEachElement(word: Word, list: ParameterExpansionPart): string[] {
    const elements = this.braced(list, false).filter((piece) => piece !== BREAK);
    return elements.flatMap(({ text: value }) => {
      this.context.shell.analysis.budget.step();
      const element = { type: 'SingleQuoted', pos: list.pos, end: list.end, text: "''", value } as const;
      const parts = word.parts?.map((part) => (part === list ? element : part));
      return this.fieldsOf({ type: 'Word', pos: word.pos, end: word.end, text: word.text, value: word.value, parts });
    });
  }

  /** Parentheses at the end of a pattern hold alternatives or qualifiers. `e` and `+` run code for each match. */
  private qualified(word: Word, { operator, pattern, pos, end }: ExtendedGlobPart): string[] {
    if (word.text.length > LONGEST_FORM) return this.tooLong(word.text);
    const start = joined(this.parts(word.parts?.slice(0, -1) ?? [], true));
    const matched = (word.text.startsWith('~') ? this.withStartExpanded(start) : start) + operator;
    if (FILTERS.test(pattern)) return [matched];
    if (/^[\w.|-]*\|[\w.|-]*$/.test(pattern)) return pattern.split('|').map((each) => matched + each);
    const shell = at(this.context, { pos, end }).shell;
    if (FILTERS.test(pattern.replaceAll('D', ''))) return [matched, matched.replace(/[^/]*$/, '.$&')];
    if (/[e+$`]/.test(pattern)) reportUnseenCode(shell, UNKNOWN, `the glob qualifier (${pattern})`);
    for (const [, , code = ''] of pattern.matchAll(/(['"])(.*?)\1/gs))
      this.follow(code.replace(/^([^\w\s])(.*)\1$/s, '$2'));
    return [WORDS];
  }
}

/** A word's text without what its quotes and substitutions hold. */
function unquotedIn(word: Word): string {
  return partsOf(word)
    .map(({ type, text }) => (/^Literal|Glob$|^Brace/.test(type) ? text : '$'))
    .join('');
}

/** zsh drops the backslash of an escape that it does not know, and has others for control and meta keys. */
function decoded(source: string, inBash: string): string {
  const others: readonly string[] = source.replace(COMMON_ESCAPE, '').match(/\\./gs) ?? [];
  if (others.length === 0) return inBash;
  return others.some((each) => /[cCMxuU]/.test(each)) || source.includes('\\\\')
    ? UNKNOWN
    : inBash.replaceAll('\\', '');
}

/** A range in braces is expanded after parameters, and may run between any two characters. */
function withRange(field: string): string[] {
  const range = /\{([^{}]{1,64}?)\.\.([^{}]{1,64})\}/.exec(field);
  if (!range) return [field];
  const [whole, from = '', to = ''] = range;
  const [before, after] = [field.slice(0, range.index), field.slice(range.index + whole.length)];
  if (/\{.{1,64}\.\./s.test(after)) return [before + derivedFrom(field) + WORDS];
  if (new RegExp(`^(?:[\\d${TOKEN}]+ ){2}$`).test(`${from} ${to} `)) return [before + TOKEN + after];
  if (!isLiteral(from + to)) return [before + derivedFrom(from, to) + WORDS + after];
  if (from.length !== 1 || to.length !== 1) return [field];
  const [first, last] = [from.charCodeAt(0), to.charCodeAt(0)];
  const length = Math.abs(last - first) + 1;
  if (length > 128) return [before + WORDS + after];
  return Array.from({ length }, (_, step) => before + characterOf(first + step * Math.sign(last - first)) + after);
}
