import { isPattern } from '../../../core/paths/glob.ts';
import { derivedFrom, isLiteral, isResolved, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import { Bindings } from '../../../core/util/bindings.ts';
import type { Command } from '../../engine/command.ts';
import type { ShellKind } from '../../engine/reading.ts';
import { print } from '../../files/actions.ts';
import defer * as zshDialect from '../zsh/dialect.ts';
import { isInfallible } from './arithmetic.ts';
import { setVariable } from './assign.ts';
import { runTraps } from './builtins.ts';
import { shellComments } from './comments.ts';
import { matchesCase, statusOfExpression, takesKnownPath } from './conditions.ts';
import type { Dialect } from './context.ts';
import { amended, at, Capture, type Context, commandIn, type Interpreter, type Output, TERMINAL } from './context.ts';
import { Expander } from './expand.ts';
import { afterCondition, afterLine, afterLoop, afterRound, proceed, type Run, repeat, unroll } from './flow.ts';
import { testOfEmptyValue } from './guards.ts';
import { lookUp } from './parameters.ts';
import {
  type AndOr,
  type ArithmeticFor,
  type Case,
  type For,
  type If,
  linesOf,
  type Pipeline,
  parseShell,
  type Runnable,
  type Select,
  type Statement,
  type SyntaxNode,
  type While,
  type Word,
} from './parse.ts';
import { noteInputFile, pipeTracker } from './pipes.ts';
import { inCall, inScript, type Locator } from './positions.ts';
import { redirected } from './redirect.ts';
import { isSameInZsh } from './same-in-zsh.ts';
import { runSimpleCommand } from './simple-command.ts';
import { ends, join, merge, type Outcome, type State } from './state.ts';
import { withTracing } from './tracing.ts';

/**
 * Follows a shell program without running it. Every branch is taken, and where the shell could be in several states,
 * what comes next is followed from each.
 */

const interpreter: Interpreter = {
  node: runNode,
  source: runSource,
  subshell: (node, state, context) => inSubshell(state, context, running(node)),
};

/** Follows the command of the call itself, whose output the agent sees. */
export function followTypedShell(caller: Command, source: string): void {
  const zsh = dialectOf(caller, 'host', source);
  start(caller, source, newState(caller, [zsh ? 'zsh' : 'bash'], []), TERMINAL, inCall, zsh);
  // A background job may open a script after a later command has rewritten it.
  if (caller.fileSystem.files.rewrites > 0) for (const job of caller.analysis.jobs.splice(0)) job();
}

/** Follows a new shell, and returns what it prints. */
export function followShell(
  caller: Command,
  source: string,
  parameters: readonly string[],
  kind: ShellKind = 'sh',
  flags: readonly string[] = [],
): string {
  const output = new Capture();
  start(
    caller,
    source,
    newState(caller, parameters, flags),
    output,
    inScript(caller, source),
    dialectOf(caller, kind, source),
  );
  return output.text;
}

function dialectOf({ analysis }: Command, kind: ShellKind, source: string): Dialect | undefined {
  if (kind !== 'sh' && !isSameInZsh(source)) analysis.alternatives.shells.add(kind);
  return analysis.reading.zsh.includes(kind) ? zshDialect.ZSH : undefined;
}

function newState(shell: Command, parameters: readonly string[], flags: readonly string[]): State {
  const state: State = {
    cwd: shell.cwd,
    folders: undefined,
    variables: Bindings.empty(),
    env: shell.frame.env,
    parameters,
    functions: Bindings.empty(),
    locals: Bindings.empty(),
    fixed: Bindings.empty(),
    traps: [],
    exitsOnError: false,
    traces: false,
    verbose: false,
    joins: undefined,
  };
  return withTracing(state, [...(state.env.get('SHELLOPTS')?.split(':') ?? []), ...flags]);
}

function start(
  shell: Command,
  source: string,
  state: State,
  output: Output,
  locate: Locator | undefined,
  zsh: Dialect | undefined,
): void {
  const context = {
    shell,
    output,
    certain: true,
    locate,
    tested: false,
    assigning: false,
    calling: [],
    looping: false,
    outerLocals: [],
    prefixed: [],
    failures: [],
    interpreter,
    zsh,
  };
  finish(runSource(source, state, context), [], context);
}

function runSource(source: string, state: State, context: Context): Outcome[] {
  context.shell.noteSource(source, shellComments);
  if (context.zsh) return runZshSource(source, state, context, context.zsh);
  const { script, error, excess } = parseShell(source);
  if (excess) context.shell.unknown(excess, 'limit');
  if (error !== undefined) context.shell.unknown(`the shell code does not parse (${error})`, 'syntax');
  return linesOf(script, source).reduce(
    (outcomes, line) => afterLine(runList(line, outcomes, context)),
    ends(state, 'ok'),
  );
}

/** After an error zsh gives up the whole text, and not only the line. */
function runZshSource(source: string, state: State, context: Context, zsh: Dialect): Outcome[] {
  const { script, keepsPositions } = zsh.parse(source, context);
  const inner = amended(context, { locate: keepsPositions ? context.locate : undefined });
  return afterLine(runList(script.commands, ends(state, 'ok'), inner));
}

/** Follows the traps that a shell has set by the time that it ends. */
function finish(outcomes: readonly Outcome[], inheritedTraps: readonly string[], context: Context): void {
  const trapping = outcomes.filter(({ state: { traps } }) => traps !== inheritedTraps && traps.length > 0);
  if (trapping.length === 0) return;
  for (const state of new Set(trapping.map((outcome) => outcome.state)))
    runTraps(commandIn(state, context), state, context);
}

function inSubshell(state: State, context: Context, run: Run): Outcome[] {
  finish(run(state, amended(context, { looping: false })), state.traps, context);
  return ends(state);
}

function runNode(node: Runnable, state: State, context: Context): Outcome[] {
  const { shell, failures } = context;
  shell.analysis.budget.step();
  const earlier = failures.length;
  const recording = shell.analysis.effects.record();
  const outcomes = runByKind(node, state, context);
  if (node.type === 'Command') noteInputFile(node, recording, state, shell);
  if (failures.length === earlier) return outcomes;
  return merge([...outcomes, ...ends(failures.splice(earlier).reduce(join, state), 'either', 'abandon')]);
}

function runByKind(node: Runnable, state: State, context: Context): Outcome[] {
  const guarded = (node.type === 'Command' || node.type === 'TestCommand') && testOfEmptyValue(node, state, context);
  if (guarded) return guarded;
  switch (node.type) {
    case 'Command':
      return runSimpleCommand(node, state, context);
    case 'Script':
    case 'CompoundList':
      return runList(node.commands, ends(state, 'ok'), context);
    case 'Statement':
      return runStatement(node, state, context);
    case 'AndOr':
      return runAndOr(node, state, context);
    case 'Pipeline':
      return runPipeline(node, state, context);
    case 'Redirected':
      return redirected(node.redirects, state, context, (inner) => runNode(node.command, state, inner));
    case 'BraceGroup':
      return runNode(node.body, state, context);
    case 'Subshell':
      return inSubshell(state, context, running(node.body));
    case 'Coproc':
      if (node.name) context.shell.unknown(`the variables of the coprocess ${node.name.value}`);
      return inSubshell(state, context, running(node.body));
    case 'If':
      return runIf([node, ...node.elif], node.else, state, context);
    case 'Case':
      return runCase(node, state, context);
    case 'For':
    case 'Select':
      return runFor(node, state, context);
    case 'While':
      return runWhile(node, state, context);
    case 'ArithmeticFor':
      return runArithmeticFor(node, state, context);
    case 'ArithmeticCommand':
    case 'TestCommand': {
      const after = evaluated([node.expression], state, at(context, node));
      // An error leaves any of its assignments unmade.
      if (node.type === 'ArithmeticCommand') return ends(isInfallible(node.body) ? after : join(state, after));
      const expand = (word: Word): string => Expander.of(state, context).text(word);
      return ends(join(state, after), takesKnownPath(context) ? statusOfExpression(node.expression, expand) : 'either');
    }
    case 'Function': {
      if (node.name.value.startsWith('command_not_found_handle'))
        runNode(node.body, { ...state, parameters: [UNKNOWN] }, context);
      const defined = { ...state, functions: state.functions.with(node.name.value, [node]) };
      return ends(context.zsh?.afterDefinition(node, defined, at(context, node)) ?? defined, 'ok');
    }
  }
}

function running(node: Runnable): Run {
  return (state, context) => runNode(node, state, context);
}

function evaluated(expressions: readonly (SyntaxNode | undefined)[], state: State, context: Context): State {
  const expander = Expander.of(state, context);
  for (const expression of expressions) expander.evaluate(expression);
  return expander.state;
}

function runList(statements: readonly Statement[], start: Outcome[], context: Context): Outcome[] {
  return statements.reduce((outcomes, statement) => proceed(outcomes, 'either', context, running(statement)), start);
}

function runStatement({ command, background }: Statement, state: State, context: Context): Outcome[] {
  if (background) {
    const job = (): Outcome[] => inSubshell(state, amended(context, { certain: false }), running(command));
    context.shell.analysis.jobs.push(job);
    return job();
  }
  const outcomes = runNode(command, state, context);
  if (!state.exitsOnError || context.tested || command.type !== 'Command') return outcomes;
  // A function may have turned `set -e` off.
  return outcomes.map((outcome) =>
    outcome.status === 'failed' && outcome.state.exitsOnError ? { ...outcome, jump: 'exit' } : outcome,
  );
}

function runAndOr({ commands, operators }: AndOr, state: State, context: Context): Outcome[] {
  const before = context.shell.frame.succeeded;
  let succeeded = before;
  return commands.reduce((outcomes, command, index) => {
    const when = index === 0 ? 'either' : operators[index - 1] === '&&' ? 'ok' : 'failed';
    if (when === 'failed') succeeded = before;
    const inner = amended(context, {
      shell: context.shell.with({ succeeded }),
      tested: context.tested || index < operators.length,
    });
    if (when !== 'failed' && context.locate === inCall && command.type === 'Command')
      succeeded = { span: { start: command.pos, end: command.end }, earlier: succeeded };
    return proceed(outcomes, when, inner, running(command));
  }, ends(state));
}

function runPipeline({ commands, prefixes }: Pipeline, state: State, context: Context): Outcome[] {
  const [only] = commands;
  if (only && commands.length === 1) {
    const negated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
    const opposite = { ok: 'failed', failed: 'ok', either: 'either' } as const;
    return runNode(only, state, amended(context, { tested: true })).map((outcome) =>
      negated ? { ...outcome, status: opposite[outcome.status] } : outcome,
    );
  }
  let { stdin } = context.shell;
  let last: Outcome[] = [];
  const upstream = context.shell.analysis.effects.record();
  const notePipe = pipeTracker(context.shell.analysis, state);
  for (const [index, command] of commands.entries()) {
    const capture = new Capture();
    const { output, certain } = index < commands.length - 1 ? { output: capture, certain: true } : context;
    const pipeline = command.type === 'Command' ? upstream : undefined;
    last = runNode(
      context.zsh?.piped(command, index > 0, index < commands.length - 1) ?? command,
      state,
      amended(context, {
        output,
        certain,
        pipeline,
        looping: false,
        shell: context.shell.with({ stdin, upstream }),
      }),
    );
    notePipe(command);
    finish(last, state.traps, context);
    stdin = capture.text;
  }
  // zsh runs the last command of a pipeline in the current shell.
  return context.zsh ? merge(last.flatMap((outcome) => ends(outcome.state, 'either', outcome.jump))) : ends(state);
}

function runIf(
  branches: readonly Pick<If, 'clause' | 'then'>[],
  otherwise: If['else'],
  state: State,
  context: Context,
): Outcome[] {
  const uncertain = amended(context, { certain: false });
  const done: Outcome[] = [];
  let waiting = ends(state);
  for (const { clause, then } of branches) {
    const tested = proceed(waiting, 'either', amended(uncertain, { tested: true }), running(clause));
    const passing = tested.filter(({ status }) => status !== 'failed');
    done.push(
      ...proceed(passing.length > 0 || takesKnownPath(context) ? passing : tested, 'either', uncertain, running(then)),
    );
    const failing = tested.filter(({ status }) => status !== 'ok');
    waiting = failing.length > 0 || takesKnownPath(context) ? failing : tested;
  }
  const rest = otherwise
    ? proceed(waiting, 'either', uncertain, running(otherwise))
    : waiting.map((outcome) => ({ ...outcome, status: 'ok' as const }));
  return merge([...done, ...rest]);
}

function runCase(node: Case, state: State, context: Context): Outcome[] {
  const expander = Expander.of(state, at(context, node));
  const subject = expander.text(node.word);
  const done: Outcome[] = [];
  let falling: Outcome[] = [];
  for (const { pattern, body, terminator } of node.items) {
    const untried = expander.state;
    const patterns = pattern.map((word) => expander.text(word));
    expander.state = join(untried, expander.state);
    const entering = [...ends(expander.state), ...falling];
    // `./task.sh build` does not run the script's `deploy` branch.
    const matches = patterns.map((text) => matchesCase(subject, text));
    const isOther =
      context.shell.frame.file !== undefined && entering.length === 1 && matches.every((each) => each === false);
    const outcomes = isOther ? [] : proceed(entering, 'either', amended(context, { certain: false }), running(body));
    done.push(...outcomes);
    falling = terminator === ';&' || terminator === ';;&' ? outcomes : [];
    const isTaken = matches.includes(true) || pattern.some(({ text }) => text === '*');
    if (isTaken && falling.length === 0 && takesKnownPath(context)) return merge(done);
  }
  return merge([...done, ...ends(expander.state)]);
}

function runFor(node: For | Select, state: State, context: Context): Outcome[] {
  const here = at(context, node);
  const expander = Expander.of(state, here);
  const listed = node.wordlist?.flatMap((word) => expander.fields(word)) ?? lookUp('@', state, context.shell);
  // `select` keeps the line that it reads, and gives an empty item for one that is not on its menu.
  const items = node.type === 'Select' ? [...listed, ''] : listed;
  if (node.type === 'Select') print(here.shell, listed.join(' '));
  const start =
    node.type === 'Select'
      ? setVariable(expander.state, here, 'REPLY', derivedFrom(context.shell.stdin))
      : expander.state;
  const looping = amended(context, { looping: true });
  const rounds = (items.length > 0 ? items : [UNKNOWN]).reduce((outcomes, item) => {
    const round: Run = (before, inner) =>
      runNode(node.body, setVariable(before, here, node.name.value, item.replaceAll(WORDS, UNKNOWN)), inner);
    const isOne = node.type === 'For' && isLiteral(item) && !isPattern(item);
    return afterRound(
      proceed(outcomes, 'either', looping, isOne ? round : (before, inner) => repeat(before, inner, round)),
    );
  }, ends(start));
  return afterLoop(rounds);
}

function runArithmeticFor(node: ArithmeticFor, state: State, context: Context): Outcome[] {
  const here = at(context, node);
  // An error ends the loop, and leaves any of the assignments unmade.
  const advance: Run = (before) => {
    const after = evaluated([node.update, node.test], before, here);
    return [...ends(after), ...ends(join(before, after), 'either', 'break')];
  };
  const start = evaluated([node.initialize, node.test], state, here);
  const outcomes = repeat(start, context, (before, inner) =>
    proceed(afterRound(runNode(node.body, before, inner)), 'either', inner, advance),
  );
  return merge([...outcomes, ...ends(join(state, start))]);
}

function runWhile({ kind, clause, body }: While, state: State, context: Context): Outcome[] {
  const round: Run = (before, inner) => {
    const tested = runNode(clause, before, amended(inner, { tested: true }));
    return proceed(afterCondition(tested, kind === 'until' ? 'ok' : 'failed'), 'either', inner, running(body));
  };
  const { stdin } = context.shell;
  const first = clause.commands[0]?.command;
  const readsLines =
    first?.type === 'Command' && first.name?.value === 'read' && stdin !== undefined && isResolved(stdin);
  const lines = readsLines ? [...new Set(stdin.replace(/[\n\0]$/, '').split(/[\n\0]/))] : [];
  if (lines.length === 0)
    return takesKnownPath(context) ? unroll(state, context, round) : repeat(state, context, round);
  const eachLine: Run = (before, inner) =>
    lines.flatMap((line) => round(before, amended(inner, { shell: inner.shell.with({ stdin: line }) })));
  return repeat(state, context, (before, inner) => merge(eachLine(before, inner)));
}
