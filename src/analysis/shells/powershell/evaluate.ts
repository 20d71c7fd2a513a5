import { isResolved, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { callMethod, callStatic, isDataType, noteConversion, property } from './members.ts';
import type { SessionState } from './state.ts';
import type { Node, Stage, Step } from './syntax.ts';
import { derived, interpolated, isNumber, joined, lines, present, type Table, textOf, type Value } from './values.ts';

type Of<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** What expressions need of the session. */
export interface Runner {
  pipeline(command: Command, stages: readonly Stage[]): Value;
  applyBlocks(command: Command, items: Value, input: Value | undefined): Value;
}

const MAX_ITEMS = 64;
/** Any other type may turn a value into another text, as `[char]126` does. */
const KEEPING_TYPE =
  /^(?:string|array|hashtable|ordered|pscustomobject|psobject|object|parameter|validate\w+)(?:\[\])?$/;
/** These turn their operands into numbers. */
const NUMERIC = /^(?:[-*/%]|\.\.|unary [-+]|-b(?:and|x?or)|-sh[lr])$/;
const HARMLESS_SETTING = /^(?:console::(?:output|input)encoding|net\.servicepointmanager::securityprotocol)$/;

/** Works out the values of expressions and statements, and reports what that does. */
export class Evaluator {
  private readonly state: SessionState;
  private readonly runner: Runner;

  constructor(state: SessionState, runner: Runner) {
    this.state = state;
    this.runner = runner;
  }

  statements(command: Command, body: readonly Node[]): Value {
    // An assignment has a value only in parentheses, where it is the whole group.
    return body.flatMap((node) => {
      const value = this.value(command, node);
      return node.kind === 'assignment' ? [] : value;
    });
  }

  value(command: Command, node: Node): Value {
    const value = this.compute(command, node);
    command.analysis.budget.step(value.map(textOf).join(' '));
    command.analysis.budget.items(value.length);
    return value;
  }

  /** Follows a loop's body with each item in a variable. */
  each(command: Command, name: string, items: Value, body: () => Value): Value {
    const { state } = this;
    const round = (item: Value[number]): Value => {
      if (name === '_') return state.binding(name, [item], () => state.maybe(body));
      state.set(command, name, [item]);
      return state.maybe(body);
    };
    const few = items.length > MAX_ITEMS || items.length === 0 ? derived(items) : items;
    return state.repeatedly(command, () => few.map(present).flatMap(round));
  }

  private compute(command: Command, node: Node): Value {
    const { state } = this;
    switch (node.kind) {
      case 'text':
        return [node.value];
      case 'template':
        return [node.parts.map((part) => interpolated(this.value(command, part))).join('')];
      case 'variable':
        return state.get(command, node.name);
      case 'type':
        return [UNKNOWN];
      case 'block':
        return [node];
      case 'group': {
        const [only, ...others] = node.body;
        const value = only && others.length === 0 ? this.value(command, only) : this.statements(command, node.body);
        return node.isArray ? asArray(value) : value;
      }
      case 'table':
        return [this.table(command, node)];
      case 'access':
        return this.access(command, node.object, node.steps);
      case 'cast':
        return this.cast(command, node);
      case 'operation':
        return this.operation(command, node);
      case 'assignment':
        return this.assignment(command, node);
      case 'pipeline':
        return this.runner.pipeline(command, node.stages);
      case 'branches':
        return uncertain(node.bodies.flatMap((body) => state.maybe(() => this.statements(command, body))));
      case 'loop': {
        const body = (): Value => this.statements(command, node.body);
        if (!node.over) return uncertain(state.repeatedly(command, body));
        return uncertain(this.each(command, node.variable ?? '_', this.value(command, node.over), body));
      }
      case 'function':
        state.define(node.name, node.block);
        return [];
    }
  }

  private table(command: Command, node: Of<'table'>): Table {
    const entries = new Map(
      node.entries.map(({ key, value }) => [
        joined(this.value(command, key)).toLowerCase(),
        this.value(command, value),
      ]),
    );
    return {
      kind: 'table',
      entries,
      summary: derived([...entries.keys()], [...entries.values()].flat()),
    };
  }

  private cast(command: Command, { type, operand }: Of<'cast'>): Value {
    const value = this.value(command, operand);
    checkCast(command, type, value);
    if (type === 'void') return [];
    if (type === 'bool' || (/^(?:u?int\d*|long)$/.test(type) && !joined(value).includes(SECRET))) return [TOKEN];
    if (type === 'string') return [joined(value)];
    if (!KEEPING_TYPE.test(type)) return derived(value);
    return /^array$|\]$/.test(type) ? asArray(value) : value;
  }

  private access(caller: Command, object: Node, steps: readonly Step[]): Value {
    const { state, runner } = this;
    return steps.reduce(
      (value, { name, args: nodes }, index) => {
        if (!nodes) return property(caller, value, name);
        const args = nodes.map((node) => runner.applyBlocks(caller, this.value(caller, node), value));
        if (name === '[]') return derived(value);
        if (name.startsWith('invoke')) runner.applyBlocks(caller, value, undefined);
        const isStatic = object.kind === 'type' && index === 0;
        const results = state
          .situate(caller)
          .flatMap((command) =>
            isStatic
              ? callStatic(command, state, `${object.name}::${name}`, args)
              : callMethod(command, value, name, args),
          );
        return [...new Set(results)];
      },
      this.value(caller, object),
    );
  }

  private operation(command: Command, { operators, operands }: Of<'operation'>): Value {
    const [first = [], ...rest] = operands.map((node, index) => {
      // After `-and`, `??` and the like, an operand may not be evaluated.
      const evaluate = (): Value => this.runner.applyBlocks(command, this.value(command, node), undefined);
      return index === 0 ? this.value(command, node) : this.state.maybe(evaluate);
    });
    const converts = operands.find(
      (node, index) => operators[index - 1] === '-as' && !(node.kind === 'type' && isDataType(node.name)),
    );
    if (converts) command.unknown('a conversion with -as', 'code');
    if (operators.some((operator) => operator.endsWith('match')))
      this.state.set(command, 'matches', derived(first, rest.flat()));
    const addsToNumber = operators[0] === '+' && first.length === 1 && first.every(isNumber);
    if (addsToNumber || operators.some((operator) => NUMERIC.test(operator)))
      noteConversion(command, [first, ...rest].flat());
    if (operators.every((operator) => operator === '+')) return rest.reduce(add, first);
    if (operators.every((operator) => /^(?:unary (?:!|-not)|-(?:and|x?or|is|isnot))$/.test(operator))) return [TOKEN];
    const isArithmetic = operators.every((operator) => /^(?:[-+*/%]|\.\.)$/.test(operator));
    if (isArithmetic && [first, ...rest].flat().every(isNumber)) return [TOKEN];
    const result = derived(first, rest.flat());
    return operators.every((operator) => operator.endsWith('replace')) ? lines(result) : result;
  }

  private assignment(command: Command, { target, operator, value: node }: Of<'assignment'>): Value {
    const given = this.value(command, node);
    if (operator === '=') this.assign(command, target, given);
    else {
      const before = this.value(command, target);
      const other = [...before, ...given].every(isNumber) ? [TOKEN] : derived(before, given);
      this.assign(command, target, operator === '+=' ? add(before, given) : other);
    }
    return operator === '=' ? given : derived(given);
  }

  assign(command: Command, target: Node, value: Value): void {
    if (target.kind === 'variable') this.state.set(command, target.name, value);
    else if (target.kind === 'group') for (const each of target.body) this.assign(command, each, derived(value));
    else if (target.kind === 'cast') {
      checkCast(command, target.type, value);
      this.assign(command, target.operand, target.type === 'string' && value.length === 1 ? value : derived(value));
    } else if (target.kind === 'access') this.assignMember(command, target, value);
    else command.unknown('an assignment to something that is no variable', 'syntax');
  }

  private assignMember(command: Command, { object, steps }: Of<'access'>, value: Value): void {
    const { name, args = [] } = steps.at(-1) ?? { name: UNKNOWN };
    if (object.kind === 'type' && HARMLESS_SETTING.test(`${object.name}::${name}`)) return;
    const key = name === '[]' ? joined(this.statements(command, args)).toLowerCase() : name;
    const [owner, ...others] = this.access(command, object, steps.slice(0, -1));
    const isTable = typeof owner === 'object' && owner.kind === 'table' && others.length === 0 && steps.length === 1;
    if (isTable && isResolved(key)) {
      owner.entries.set(key, derived(value, owner.entries.get(key)));
      owner.summary = derived(owner.summary, value);
    } else {
      command.unknown(`setting the member ${key}`, 'code');
      if (object.kind === 'variable') this.state.set(command, object.name, derived(value, this.value(command, object)));
    }
  }
}

function checkCast(command: Command, type: string, value: Value): void {
  if (!isDataType(type)) command.unknown(`an object of the type ${type}`, 'code');
  if (type !== 'void' && type !== 'bool' && !KEEPING_TYPE.test(type)) noteConversion(command, value);
}

/** `+` joins texts, adds numbers and extends arrays. */
function add(left: Value, right: Value): Value {
  const [only, ...others] = left;
  if (only === undefined || others.length > 0 || left.isArray) return asArray([...left, ...right]);
  if (isNumber(only) && right.every(isNumber)) return [TOKEN];
  const isText = typeof only === 'string' || only.kind === 'file';
  return isText && right.every((item) => typeof item === 'string')
    ? [interpolated(left) + joined(right)]
    : derived(left, right);
}

/** The output of parts that may not all run: each item is possible, and so is the lack of it. */
function uncertain(output: Value): Value {
  return output.length > 0 ? [...output, UNKNOWN] : output;
}

function asArray(items: Value): Value {
  return Object.assign([...items], { isArray: true });
}
