import { isPattern, matchesText } from '../../../core/paths/glob.ts';
import {
  derivedFrom,
  FOUND_PIDS,
  isLiteral,
  isResolved,
  OWN_PID,
  SECRET,
  TOKEN,
  UNKNOWN,
  WORDS,
} from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { inherited } from '../environment.ts';
import type { ParameterOperation, Word } from './parse.ts';
import { type State, variableOf } from './state.ts';

const NUMBERS = new Set([
  '?',
  '$',
  'RANDOM',
  'SECONDS',
  'LINENO',
  'UID',
  'EUID',
  'BASHPID',
  'BASH_VERSINFO',
  'PIPESTATUS',
  'EPOCHSECONDS',
  'OSTYPE',
]);
/** Operations on a longer value are not worked out. */
const LONGEST_OPERAND = 512;

/** The values of a parameter: several for `$@` or an array. */
export function lookUp(name: string, state: State, shell: Command): readonly string[] {
  if (/^(?:[@*#]|\d+)$/.test(name)) return positional(name, state.parameters);
  const variable = variableOf(state, name);
  // Every command sets `_` anew.
  if (variable) return name === '_' ? [derivedFrom(...variable.values)] : variable.values;
  if (name === '!') return [OWN_PID];
  if (name === 'PPID') return [FOUND_PIDS];
  if (name === 'BASH_SOURCE') return [shell.frame.file ?? ''];
  if (NUMBERS.has(name)) return [TOKEN];
  const value = inherited(shell.with({ cwd: state.cwd }), name);
  // The environment's names are upper case; `$key` in a loop is no secret.
  return [value === SECRET && name !== name.toUpperCase() ? UNKNOWN : value];
}

/** A positional parameter. If `$0` has a hole, all are unknown; if the last may split into words, so are all after it. */
function positional(name: string, parameters: readonly string[]): readonly string[] {
  const isUnknown = !isResolved(parameters[0] ?? '');
  const isOpenEnded = isUnknown || parameters.some((parameter) => parameter.includes(WORDS));
  if (name === '@' || name === '*') return isUnknown ? [WORDS] : parameters.slice(1);
  if (name === '#') return [isOpenEnded || parameters.some(isPattern) ? TOKEN : String(parameters.length - 1)];
  return [elementOf(parameters, Number(name)) ?? (isOpenEnded ? UNKNOWN : '')];
}

/** An element of an array. After one that may expand to any number of words, positions are unknown. */
export function elementOf(values: readonly string[], index: number): string | undefined {
  const isPlaced = !values.slice(0, index + 1).some((value) => value.includes(WORDS));
  return isPlaced ? values[index] : derivedFrom(...values);
}

/** The result of `${value<operation>}`. `text` expands an operand. */
export function operate(value: string, operation: ParameterOperation, text: (word: Word) => string): string {
  const operands = operandsOf(operation).map(text);
  const [first = '', second] = operands;
  if (operation.type === 'Default') return withDefault(value, operation.operator, first);
  const isWorkable =
    isResolved(value) &&
    // A trimmed process id would name another process.
    !value.includes(OWN_PID) &&
    value.length <= LONGEST_OPERAND &&
    operands.every((operand) => isLiteral(operand) && operand.length <= LONGEST_OPERAND);
  const result = isWorkable ? workOut(value, operation, first, second) : undefined;
  return result ?? derivedFrom(value, ...operands);
}

function workOut(
  value: string,
  operation: ParameterOperation,
  first: string,
  second: string | undefined,
): string | undefined {
  if (isPattern(value)) return operation.type === 'Remove' ? trimPattern(value, operation.operator, first) : undefined;
  switch (operation.type) {
    case 'Remove':
      return trim(value, operation.operator, first);
    case 'Replace':
      return replace(value, operation.operator, first, second ?? '');
    case 'Slice':
      return slice(value, first, second);
    case 'CaseModification':
      if (first !== '' || operation.operator.length === 1) return undefined;
      return operation.operator === '^^' ? value.toUpperCase() : value.toLowerCase();
    default:
      return undefined;
  }
}

function slice(value: string, offset: string, length: string | undefined): string | undefined {
  if (!/^\d+$/.test(offset) || !/^\d+$/.test(length ?? '0')) return undefined;
  // Only a slice from its start is sure to leave something of a word.
  if (!isLiteral(value)) return value === TOKEN && offset === '0' && Number(length) > 0 ? TOKEN : undefined;
  return value.slice(Number(offset), length === undefined ? undefined : Number(offset) + Number(length));
}

/** Digits that bash reads as a decimal number. */
export function isPlainNumber(text: string): boolean {
  return /^(?:0|[1-9]\d*)$/.test(text);
}

/** Whether an operation can end in an error: a slice by anything but plain numbers, or `${x:?}` without a value. */
export function mayFail(operation: ParameterOperation, values: readonly string[]): boolean {
  if (operation.type === 'Slice') return !operandsOf(operation).every(({ text }) => isPlainNumber(text));
  const [value = ''] = values;
  return operation.type === 'Default' && operation.operator.endsWith('?') && (value === '' || !isResolved(value));
}

export function operandsOf(operation: ParameterOperation): Word[] {
  if (operation.type === 'Replace') return [operation.pattern, operation.replacement];
  if (operation.type === 'Slice') return operation.length ? [operation.offset, operation.length] : [operation.offset];
  return 'operand' in operation && operation.operand ? [operation.operand] : [];
}

function withDefault(value: string, operator: string, operand: string): string {
  if (operator.endsWith('?')) return value;
  const isSet = value !== '' && isResolved(value);
  if (operator.endsWith('+')) return isSet ? operand : value === '' && operator === ':+' ? '' : derivedFrom(operand);
  // A value that starts with a hole stands for any known default as well, and its known end is worth keeping.
  if (isSet || (value.startsWith(`${UNKNOWN}/`) && isResolved(operand))) return value;
  // Without the colon, an empty value counts as set.
  return value === '' && (operator.startsWith(':') || operand === '') ? operand : derivedFrom(value, operand);
}

function replace(value: string, operator: string, text: string, replacement: string): string | undefined {
  if (isPattern(text) || text === '' || replacement.includes('&')) return undefined;
  if (operator === '//') return value.replaceAll(text, () => replacement);
  return operator === '/' ? value.replace(text, () => replacement) : undefined;
}

/** Trims a glob, which stands for many values. Only a literal prefix or suffix can be removed, and not one that may be a whole name. */
function trimPattern(value: string, operator: string, end: string): string | undefined {
  if (isPattern(end)) return undefined;
  const left = trim(value, operator, end);
  // No wildcard matches a dot at the start of a name.
  const leavesName = operator.startsWith('%') ? /^\.[^/]*$/.test(end) : /^[\w/.]/.test(value) && value[0] !== end[0];
  return left !== value || leavesName ? left : undefined;
}

function trim(value: string, operator: string, pattern: string): string {
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  const fromStart = operator.startsWith('#');
  const part = (length: number): string => (fromStart ? value.slice(0, length) : value.slice(value.length - length));
  const cut =
    (operator.length === 2 ? lengths.reverse() : lengths).find((length) => matchesText(pattern, part(length))) ?? 0;
  return fromStart ? value.slice(cut) : value.slice(0, value.length - cut);
}
