import { posix } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { derivedFrom, isResolved, UNKNOWN } from '../../core/text/holes.ts';
import { MIB } from '../../core/text/units.ts';
import { Cache } from '../../core/util/memo.ts';
import type { Analysis } from '../engine/analysis.ts';
import type { Command } from '../engine/command.ts';
import { followModule } from '../scripts/follow.ts';
import { mayAimElsewhere, mayBeCommand } from '../scripts/project-code.ts';
import { flatten } from './access.ts';
import { given } from './arguments.ts';
import { EmptiedFiles } from './emptied.ts';
import { bind, evaluate } from './evaluate.ts';
import { noteHarmfulCalls } from './harmful-calls.ts';
import { Heap } from './heap.ts';
import { invoke } from './invoke.ts';
import { INTRINSIC, type Language, PastLimit, type Run } from './language.ts';
import { isFollowed } from './modules.ts';
import type { Start } from './start.ts';
import { boundNames, type Node } from './tree.ts';
import {
  type Arguments,
  api,
  Cell,
  type Closure,
  DATA,
  LexicalScope,
  type Module,
  positional,
  type Region,
  texts,
  union,
  type Value,
  Variable,
} from './values.ts';

const MAX_PASSES = 12;
/**
 * Project code gets only two passes. Definite harm shows early, and later passes only widen growing values to holes.
 */
const PROJECT_PASSES = 2;
const MAX_MODULES = 60;
/** The limit on nodes and values visited. It keeps a large program from using up the time of the whole call. */
const MAX_WORK = 400_000;
/** The same for project code, in one run and all that it starts. */
const PROJECT_WORK = 100_000;
/** The limit on nested expressions, blocks and calls. The stack can hold this many, with or without the daemon. */
const MAX_DEPTH = 400;

export const TOO_LARGE = 'code that is too large to follow';

class TooMuchWork extends Error {}

interface Loaded {
  readonly tree: Node;
  readonly scope: LexicalScope;
}

interface Parsed {
  readonly tree: Node;
  readonly boundNames: ReadonlySet<string>;
}

/** Syntax trees, cached by path and content. A cached tree counts against the limits as if it were parsed again. */
const parsedFiles = new Cache<Parsed & { readonly tokens: number }>(2 * MIB);

/** What all the code of one call has used so far. */
class CodeUsage {
  tokens = 0;
  /** How many programs are being followed, one inside the other. */
  runs = 0;
  /** Whether the outermost of those is the agent's own code. */
  isTyped = false;
  /** The work spent on project code within the outermost. */
  work = 0;
}

function parse(analysis: Analysis, language: Language, source: string, path: string | undefined): Parsed {
  const usage = analysis.state(CodeUsage);
  const meter = (count: number): void => {
    usage.tokens += count;
    if (usage.tokens > LIMITS.codeTokens)
      throw new PastLimit(`its code is past the limit of ${LIMITS.codeTokens} tokens`);
    analysis.budget.items(count);
  };
  meter(0);
  const key = `${language.name} ${path} ${source}`;
  const known = parsedFiles.get(key);
  if (known) {
    meter(known.tokens);
    return known;
  }
  const before = usage.tokens;
  const tree = language.parse(source, path, meter);
  const parsed = { tree, boundNames: boundNames(tree), tokens: usage.tokens - before };
  if (path !== undefined) parsedFiles.set(key, parsed);
  return parsed;
}

/**
 * A shell loop starts the same code in every round, so it is parsed once. The heap tells places apart by their nodes, so
 * two files with the same text do not share a tree.
 */
class ParsedEntries extends Map<string, Parsed> {}

function parseEntry(analysis: Analysis, language: Language, source: string, path: string | undefined): Parsed {
  const entries = analysis.state(ParsedEntries);
  const key = `${language.name} ${path} ${source}`;
  const parsed = entries.get(key) ?? parse(analysis, language, source, path);
  entries.set(key, parsed);
  return parsed;
}

const HARMFUL_COMMAND =
  /["'`](?:git\W{1,4}push|(?:p?npm|yarn|cargo)\W{1,4}publish|twine\W{1,4}upload|(?:terraform|kubectl)\W{1,4}(?:apply|destroy|delete)|rm -\w+ [~/])/;

/** Whether code that was not analysed to its end contains the text of a harmful command. */
function mayHideHarm({ source }: Start): boolean {
  return HARMFUL_COMMAND.test(source);
}

/** Follows code to its effects, and returns what it prints. */
export function followCode(command: Command, language: Language, start: Start): string {
  // When a script's old and new text are compared, project code is analysed only if it is given a suspicious argument.
  const isSuspicious = (word: string): boolean => mayAimElsewhere(command, word) || mayBeCommand(word);
  if (
    command.frame.definiteOnly &&
    command.analysis.reading.changedScripts !== 'project' &&
    !given(start).some(isSuspicious)
  )
    return UNKNOWN;
  const project = command.analysis.state(CodeUsage);
  if (project.runs++ === 0) Object.assign(project, { work: 0, isTyped: !command.frame.definiteOnly });
  let run: Process | undefined;
  let printed = UNKNOWN;
  try {
    run = new Process(command, language, start);
    printed = run.toEnd();
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof TooMuchWork)) throw error;
    if (error instanceof PastLimit && !command.frame.definiteOnly) command.unknown(error.message, 'limit');
    // The agent's code must not be able to hide harm in the project code that it starts by using up the work limit
    // first.
    else
      command
        .with({ definiteOnly: command.frame.definiteOnly && !project.isTyped && !mayHideHarm(start) })
        .unknown(TOO_LARGE, 'code');
    run?.unread.add(UNKNOWN);
  }
  project.runs--;
  if (!start.alone && run?.unread.size !== 0) {
    const entry = start.path && posix.resolve(command.absolute(start.path));
    const imported = [...(run?.unread ?? [])].filter(isResolved);
    command.readChangedCode({ language: language.name, runs: 'entry', entry, imported, start });
  }
  return printed;
}

class Process implements Run {
  readonly language: Language;
  readonly start: Start;
  readonly main: Module;
  readonly heap = new Heap((item) => flatten(this, [item], { escapes: true }));
  readonly cwd = new Variable();
  readonly environment = new Map<string, string>();
  readonly searchPath = new Set<string>();
  readonly replacedArguments = new Cell();
  readonly spilled = new Cell();
  readonly unread = new Set<string>();
  readonly printed = new Set<string>();
  readonly functions = new Map<Closure, Map<string, Value>>();
  readonly running = new Set<Closure>();
  writes = 0;
  readonly emptied = new EmptiedFiles();
  hasReadFile = false;
  returned: Value[] = [];
  scope: LexicalScope;
  region: Region = { open: false, repeat: this };
  private readonly budget: { work: number };
  private readonly limit: number;
  private depth = 0;
  private readonly entry: Loaded;
  private readonly files = new Map<string, Loaded[]>();
  private readonly entered = new Map<Loaded, () => Value>();
  /** What could not be followed in this pass. Only those of the last pass count. */
  private readonly unknowns = new Map<string, () => void>();

  constructor(command: Command, language: Language, start: Start) {
    this.language = language;
    this.start = start;
    this.budget = command.frame.definiteOnly ? command.analysis.state(CodeUsage) : { work: 0 };
    this.limit = command.frame.definiteOnly && !start.alone ? PROJECT_WORK : MAX_WORK;
    const path = start.path && posix.resolve(command.absolute(start.path));
    const parsed = parseEntry(command.analysis, language, start.source, path);
    this.entry = this.moduleOf(command, start.source, path, parsed);
    this.scope = this.entry.scope;
    this.main = this.scope.module;
  }

  get command(): Command {
    return this.scope.module.command;
  }

  get isProjectCode(): boolean {
    return this.command.frame.definiteOnly;
  }

  get isCompared(): boolean {
    return this.command.analysis.reading.changedScripts !== 'project';
  }

  get isImported(): boolean {
    return this.isProjectCode && (this.scope.module !== this.main || this.start.alone !== undefined);
  }

  toEnd(): string {
    const passes = this.isProjectCode || this.isCompared ? PROJECT_PASSES : MAX_PASSES;
    do this.pass();
    while (!this.heap.isSettled && this.heap.pass < passes);
    for (const report of this.unknowns.values()) report();
    this.emptied.report();
    if (!this.heap.isSettled && !this.isCompared) this.command.unknown('code whose values do not settle', 'code');
    return derivedFrom(...this.printed);
  }

  spend(work: number): void {
    this.command.analysis.budget.items(work);
    this.budget.work += work;
    if (this.budget.work > this.limit) throw new TooMuchWork();
  }

  descend(levels: 1 | -1): void {
    this.depth += levels;
    if (this.depth > MAX_DEPTH) throw new PastLimit(`its code is nested past the limit of ${MAX_DEPTH} levels`);
  }

  evaluate(node: Node): Value {
    return evaluate(this, node);
  }

  bind(target: Node, value: Value): void {
    bind(this, target, value);
  }

  invoke(callee: Value, args: Arguments, site: object): Value {
    return invoke(this, callee, args, site);
  }

  noteWrite(): void {
    this.writes++;
    if (this.region.repeat !== this) this.heap.isSettled = false;
  }

  unknown(what: string): Value {
    const { command } = this;
    // When old and new text are compared, each occurrence is kept, because a new line may do the same as an old one.
    this.unknowns.set(`${this.isCompared ? this.unknowns.size : command.frame.file} ${what}`, () =>
      command.unknown(what, 'code'),
    );
    return DATA;
  }

  branch<Result>(work: () => Result, { repeats = false, scope = this.scope } = {}): Result {
    const outer = { region: this.region, scope: this.scope };
    this.region = { open: true, repeat: repeats ? {} : outer.region.repeat };
    this.scope = scope;
    const result = work();
    this.region.open = false;
    this.region = outer.region;
    this.scope = outer.scope;
    return result;
  }

  get(variable: Variable): Value {
    return variable.certainIn(this.region) ?? this.heap.read(variable);
  }

  set(variable: Variable, value: Value): void {
    this.heap.add(variable, value);
    variable.latest = { value, region: this.region };
    if (!variable.isSurelySet) variable.home = this.region;
  }

  share(variable: Variable, value: Value): void {
    if (!variable.shared) this.heap.isSettled = false;
    variable.shared = true;
    this.heap.add(variable, value);
  }

  load(path: string): Value {
    const { files } = this.command.fileSystem;
    const version = `${path} ${files.pendingWrite(files.realPath(path))?.contents.length}`;
    const modules = this.files.get(version) ?? this.open(path, version);
    return modules.length > 0 ? union(...modules.map((module) => this.enter(module))) : api(INTRINSIC.project);
  }

  evaluateText(source: string, site: object): void {
    const isHandedIn = this.start.argv.includes(source);
    const command = (isHandedIn ? this.command.with({ definiteOnly: false }) : this.command).deeper();
    if (command)
      this.enter(
        this.heap.at(site, source, () =>
          this.moduleOf(
            command,
            source,
            this.scope.module.path,
            parse(command.analysis, this.language, source, undefined),
          ),
        ),
      );
  }

  private pass(): void {
    this.heap.beginPass();
    for (const each of [this.functions, this.entered, this.unknowns]) each.clear();
    this.branch(() => {
      this.set(this.cwd, texts(this.main.command.cwd));
      this.enter(this.entry);
      // The runtime may call functions that the code never calls itself. In project code, only those that are seen to
      // be used count.
      for (const [closure, results] of this.functions) {
        if (results.size === 0 && this.mayBeCalled(closure))
          this.invoke([closure], { ...positional(), more: DATA }, closure);
      }
    });
  }

  private mayBeCalled({ scope: { module } }: Closure): boolean {
    return !module.command.frame.definiteOnly || this.start.alone === 'whole';
  }

  private enter(module: Loaded): Value {
    const known = this.entered.get(module);
    if (known) return known();
    const outer = this.scope;
    this.scope = module.scope;
    const exported = this.language.enter(this);
    this.entered.set(module, exported);
    const result = this.evaluate(module.tree);
    if (module === this.entry && this.start.printsResult) this.printed.add(flatten(this, result));
    this.scope = outer;
    this.region.isLeft = false;
    return exported();
  }

  private open(path: string, version: string): Loaded[] {
    const modules: Loaded[] = [];
    this.files.set(version, modules);
    if (!isFollowed(this, path)) {
      this.unread.add(path);
      this.command.with({ definiteOnly: true }).unknown(`the module ${path}, which is not read`, 'code');
      return modules;
    }
    if (this.files.size - this.unread.size > MAX_MODULES) throw new TooMuchWork();
    const read = (source: string, script: Command): undefined => void modules.push(this.moduleOf(script, source, path));
    try {
      followModule(this.command, path, read);
    } catch (error) {
      // A size limit counts as just too much work here, so that a few long modules are treated like many short ones.
      throw error instanceof PastLimit ? new TooMuchWork() : error;
    }
    return modules;
  }

  private moduleOf(
    command: Command,
    source: string,
    path: string | undefined,
    parsed = parse(command.analysis, this.language, source, path),
  ): Loaded {
    command.noteSource(source, this.language.findComments);
    if (!command.frame.definiteOnly) noteHarmfulCalls(command, source);
    return { tree: parsed.tree, scope: new LexicalScope({ command, path, boundNames: parsed.boundNames }) };
  }
}
