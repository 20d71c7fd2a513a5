import { posix } from 'node:path';
import { LIMITS } from '../../../core/limits.ts';
import { isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { print, write } from '../../files/actions.ts';
import { followFile, followSource } from '../../scripts/follow.ts';
import { expandVariables, splitLine } from '../../windows/command-line.ts';
import type { Given } from './cmdlet.ts';
import { filePath } from './cmdlets/drives.ts';
import { Evaluator, type Runner } from './evaluate.ts';
import { findCmdlet, runCmdlet, runNative, wordsOf } from './invoke.ts';
import { parsePowerShell } from './parse.ts';
import { SessionState } from './state.ts';
import type { Argument, Block, Node, Stage } from './syntax.ts';
import { derived, heldBy, type Item, isBlock, isTable, joined, TRUE, textOf, type Value } from './values.ts';

/** The redirections that take the output, and not some other stream. */
const OUTPUT = /^[1*]?>/;

/** Follows the command of a PowerShell call. Each effect points at the part of it that is the cause. */
export function followTypedPowerShell(command: Command, source: string): void {
  print(command, joined(new Session(command, true).source(command, source, [])));
}

/** Follows PowerShell source in a new session, and returns what it prints. `words` are a script's arguments. */
export function followPowerShell(command: Command, source: string, words: readonly string[] = []): string {
  const args = words.map(
    (word): Given => (/^-[a-z]\w*$/i.test(word) ? { name: word.slice(1), value: undefined } : { value: [word] }),
  );
  const input = command.stdin === undefined ? undefined : [command.stdin];
  return `${joined(new Session(command, false).source(command, source, args, input), '\n')}\n`;
}

/** Runs pipelines, functions and scripts. */
class Session implements Runner {
  private readonly state: SessionState;
  private readonly evaluator: Evaluator;
  /** Whether the outermost source is the call's own text. */
  private readonly isTyped: boolean;

  constructor(command: Command, isTyped: boolean) {
    this.state = new SessionState(command);
    this.evaluator = new Evaluator(this.state, this);
    this.isTyped = isTyped;
  }

  source(command: Command, source: string, args: readonly Given[], input?: Value): Value {
    const { script, error, tooDeep, comments } = parsePowerShell(source, command.analysis.budget);
    command.noteSource(source, () => comments);
    if (tooDeep) command.unknown(`it nests deeper than the limit of ${LIMITS.nesting} levels`, 'limit');
    else if (error !== undefined)
      command.unknown(`PowerShell that cannot be read: ${error}`, command.frame.definiteOnly ? 'code' : 'syntax');
    const { file } = command.frame;
    const folder = file === undefined ? UNKNOWN : posix.dirname(command.absolute(file));
    return this.state.binding('psscriptroot', [folder], () => this.enter(command, script, args, input));
  }

  pipeline(caller: Command, stages: readonly Stage[]): Value {
    let flowing: Value | undefined;
    for (const stage of stages) {
      const command = this.isTyped && caller.frame.depth === 0 ? caller.with({ span: stage.span }) : caller;
      const head = this.evaluator.value(command, stage.head);
      flowing = this.redirect(command, stage, stage.args ? this.call(command, head, stage.args, flowing) : head);
    }
    return flowing ?? [];
  }

  /** Follows the script blocks among some items once for each piped item, and puts their output in their place. */
  applyBlocks(command: Command, items: Value, input: Value | undefined): Value {
    return items.flatMap((item): Value => {
      if (isBlock(item))
        return this.evaluator.each(command, '_', input?.length ? input : [UNKNOWN], () =>
          this.block(command, item, []),
        );
      // A calculated property is a table that holds a block.
      const held = heldBy(item).filter(isBlock);
      return held.length > 0 ? derived([item], this.applyBlocks(command, held, input)) : [item];
    });
  }

  private redirect(caller: Command, { redirections }: Stage, output: Value): Value {
    for (const { operator, target } of redirections) {
      const content = OUTPUT.test(operator) ? `${joined(output, '\n')}\n` : UNKNOWN;
      const mode = operator.endsWith('>>') ? 'append' : 'replace';
      for (const path of this.evaluator.value(caller, target))
        for (const command of this.state.situate(caller))
          write(command, filePath(command, textOf(path)), { mode, content });
    }
    return redirections.some(({ operator }) => OUTPUT.test(operator)) ? [] : output;
  }

  private call(command: Command, head: Value, nodes: readonly Argument[], input: Value | undefined): Value {
    const args = nodes.flatMap((node) => this.argument(command, node));
    return head.flatMap((callee) => {
      if (isBlock(callee)) return this.block(command, callee, args, input);
      const name = textOf(callee);
      const definitions = this.state.definitions(name.toLowerCase());
      const output = definitions.filter(isBlock).flatMap((block) => this.block(command, block, args, input));
      const found = findCmdlet(command, name, args);
      // An alias wins over a function of its name.
      if (definitions.every(isBlock) && !found) return output;
      const places = this.state.situate(command).slice(0, found?.cmdlet.moves ? 1 : undefined);
      const outputs = places.flatMap((each) => this.named(each, name, args, input));
      return [...output, ...(places.length > 1 ? new Set(outputs) : outputs)];
    });
  }

  private named(caller: Command, typed: string, args: readonly Given[], input: Value | undefined): Value {
    const found = findCmdlet(caller, typed, args);
    if (!found) return this.external(caller, typed, args, input);
    const { cmdlet, name } = found;
    const command = caller.child(name, wordsOf(args));
    const blockOutput: Item[] = [];
    const computed = args.map((given): Given => {
      if (!given.value) return given;
      if (!cmdlet.runsBlocks) return { ...given, value: this.applyBlocks(command, given.value, input) };
      for (const item of this.applyBlocks(command, given.value.filter(isBlock), input)) blockOutput.push(item);
      return { ...given, value: given.value.filter((item) => !isBlock(item)) };
    });
    const follow = (source: string): Value => [
      followSource(command, source, (text, inner) => this.script(inner, text, [])),
    ];
    return runCmdlet({ command, state: this.state, input, blockOutput, follow }, cmdlet, computed);
  }

  private external(command: Command, typed: string, args: readonly Given[], input: Value | undefined): Value {
    if (/\.ps1$/i.test(typed)) {
      const path = filePath(command, typed);
      return [
        followFile(
          command.child(path, wordsOf(args)),
          path,
          (text, inner) => this.script(inner, text, args, input),
          'by-mark',
        ),
      ];
    }
    // What is unknown may run the blocks that it is given. Another PowerShell gets them as source.
    if (!/(?:powershell|pwsh)(?:\.exe)?$/i.test(typed))
      for (const { value = [] } of args) this.applyBlocks(command, value, input);
    return runNative(command, typed, args, input);
  }

  private script(command: Command, source: string, args: readonly Given[], input?: Value): string {
    const output = this.state.maybe(() => this.source(command, source, args, input));
    return joined(this.applyBlocks(command, output, undefined), '\n');
  }

  private argument(command: Command, node: Argument): Given[] {
    if (node.kind === 'verbatim')
      return [{ value: splitLine(expandVariables(this.state.situate(command)[0] ?? command, node.text)) }];
    if (node.kind === 'parameter')
      return [{ name: node.name, value: node.value && this.evaluator.value(command, node.value) }];
    const value = this.evaluator.value(command, node.value);
    if (node.kind === 'value') return [{ value }];
    return value.flatMap((item): Given[] => {
      if (isTable(item)) return [...item.entries].map(([name, held]) => ({ name, value: held }));
      if (!isResolved(textOf(item))) command.unknown('arguments that are splatted from an unknown value');
      return [{ value: [item] }];
    });
  }

  private block(caller: Command, block: Block, args: readonly Given[], input?: Value): Value {
    const command = caller.deeper();
    return command ? this.state.maybe(() => this.enter(command, block, args, input)) : [UNKNOWN];
  }

  /** Binds the arguments of a script or function, and follows its body. */
  private enter(
    command: Command,
    { parameters, body }: Block,
    args: readonly Given[],
    input: Value | undefined,
  ): Value {
    const unnamed = args.flatMap(({ name, value }) => (name === undefined ? [value] : []));
    const isPositional = unnamed.length === args.length;
    const all = args.flatMap(({ value }) => value ?? [TRUE]);
    const placed = parameters.filter((parameter) => !declared(parameter).isSwitch);
    for (const parameter of parameters) {
      const { name, fallback } = declared(parameter);
      const byDefault = fallback ? this.evaluator.value(command, fallback) : [UNKNOWN];
      const at = args.findIndex((given) => given.name?.toLowerCase() === name);
      const byName =
        at < 0 ? undefined : (args[at]?.value ?? (args[at + 1]?.name === undefined ? args[at + 1]?.value : undefined));
      const value =
        isPositional && !input
          ? (unnamed[placed.indexOf(parameter)] ?? byDefault)
          : (byName ?? derived(all, byDefault, input));
      this.evaluator.assign(command, parameter.kind === 'assignment' ? parameter.target : parameter, value);
    }
    const { state, evaluator } = this;
    const rest = isPositional && parameters.length === 0 ? all : derived(all);
    const run = (): Value => evaluator.statements(command, body);
    return state.binding('args', rest, () =>
      state.binding('input', input ?? [UNKNOWN], () => (input ? state.binding('_', derived(input), run) : run())),
    );
  }
}

function declared(node: Node): { name: string; fallback?: Node; isSwitch?: boolean } {
  if (node.kind === 'assignment') return { ...declared(node.target), fallback: node.value };
  if (node.kind === 'cast') return { isSwitch: node.type === 'switch', ...declared(node.operand) };
  return { name: node.kind === 'variable' ? node.name : UNKNOWN };
}
