import { isPattern } from '../../../core/paths/glob.ts';
import { expandHome } from '../../../core/paths/path.ts';
import { isEnvFile } from '../../../core/secrets/variables.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import { listIn } from '../../../core/util/memo.ts';
import type { Command } from '../../engine/command.ts';
import { fileIn, followTaskFile } from '../files.ts';
import { runStep } from '../steps.ts';
import { indexOutside, splitArguments } from './functions.ts';
import { type Definitions, type Expansions, escaped, Variables } from './variables.ts';

export interface Rule {
  readonly targets: readonly string[];
  /** The pattern of a static pattern rule. */
  readonly pattern: string | undefined;
  readonly prerequisites: readonly string[];
  readonly recipe: string[];
}

interface Assignment {
  readonly name: string;
  readonly operator: string;
  readonly text: string;
  readonly exported: boolean;
}

/** What the runs of one call of make share. */
interface Session {
  /** Chooses a result for a condition that cannot be settled beforehand. */
  decide(condition: string): boolean;
  /** What each `$(shell)` printed, so that it is followed once. */
  readonly printed: Map<string, string>;
}

/** The state of an open conditional: this branch counts, an earlier one did, or none has yet. */
type Branch = 'taken' | 'done' | 'waiting';

const ASSIGNMENT =
  /^((?:(?:override|export|private)\s+)*)((?:[^\s:=$]|\$[({][^\s=)}]*[)}])+?)\s*(:{1,3}=|[?+!]?=)\s*(.*)$/s;
const DEFINE = /^(?:(?:override|export)\s+)*define\s+(\S+?)\s*(:{1,3}=|[?+!]?=)?$/;
const PLAIN_SETTINGS = /^(?:[ \t]*(?:#.*|(?:export )?\w+ ?=[^$\n]*)?(?:\n|$))*$/;

/** The rules and variables of a makefile and of those that it includes, with every condition settled one way. */
export class Makefile implements Expansions {
  readonly rules: Rule[] = [];
  /** The rules by each target that they name, in its plain form. */
  readonly naming = new Map<string, Rule[]>();
  /** The rules that may make a target which they do not name. */
  readonly general: Rule[] = [];
  /** The assignments that hold for one target and what it needs. */
  readonly targetSpecific: { readonly targets: readonly string[]; readonly assignment: Assignment }[] = [];
  readonly files: string[] = [];
  readonly variables: Variables;
  /** The command for recipes. It keeps `definiteOnly` as long as every file that has set a variable or a recipe is unchanged. */
  command: Command;
  private readonly session: Session;
  private readonly overrides: Map<string, string>;
  private reading: Command;
  private rule: Rule | undefined;

  constructor(command: Command, overrides: Definitions, session: Session) {
    this.command = command;
    this.reading = command;
    this.session = session;
    this.overrides = new Map(overrides);
    this.variables = new Variables(this, this.overrides);
  }

  shell(source: string): string {
    const command = this.command.with({
      definiteOnly: this.command.frame.definiteOnly && this.reading.frame.definiteOnly,
    });
    const printed = this.session.printed.get(source) ?? runStep(command, source);
    this.session.printed.set(source, printed);
    return printed.trim().replaceAll('\n', ' ');
  }

  /** Reads the text of a file, as the given command found it. */
  readFile(path: string, text: string, file: Command): void {
    // Its values may be secret, and as plain settings they are no different from an inherited environment.
    if (isEnvFile(path) && PLAIN_SETTINGS.test(text)) return;
    const outer = this.reading;
    this.reading = file;
    this.files.push(path);
    this.variables.set('MAKEFILE_LIST', escaped(this.files.join(' ')));
    this.read(text);
    this.reading = outer;
  }

  read(text: string): void {
    const lines = text.split(/(?<!\\)\n/).reverse();
    const branches: Branch[] = [];
    for (let raw = lines.pop(); raw !== undefined; raw = lines.pop()) {
      this.command.analysis.budget.step();
      const isLive = isCounted(branches);
      if (this.rule && raw.startsWith(this.variables.values.get('.RECIPEPREFIX')?.charAt(0) || '\t')) {
        if (isLive) this.addStep(raw.slice(1));
        continue;
      }
      const line = withoutComment(raw.replace(/ ?\\\n\s*/g, ' ')).trim();
      const [, name, operator = '='] = DEFINE.exec(line) ?? [];
      const body = name === undefined ? '' : takeDefinition(lines);
      if (this.branch(line, branches) || !isLive || line === '') continue;
      if (name === undefined) this.statement(line, raw);
      else this.assign({ name, operator, text: body, exported: false });
    }
  }

  private branch(line: string, branches: Branch[]): boolean {
    const [whole, word, test, rest = ''] = /^(?:(else|endif)(?:\s+|$))?(?:(ifn?(?:eq|def))\b(.*))?$/s.exec(line) ?? [];
    if (!whole) return false;
    const before = word === undefined ? 'waiting' : branches.pop();
    if (word === 'endif') return true;
    const isOpen = before === 'waiting' && isCounted(branches);
    if (!isOpen) branches.push('done');
    else branches.push(test === undefined || this.holds(test, rest.trim()) ? 'taken' : 'waiting');
    return true;
  }

  private holds(test: string, operand: string): boolean {
    const { variables } = this;
    const isDefinition = test.endsWith('def');
    const sides = operand.startsWith('(')
      ? splitArguments(operand.slice(1, -1))
      : (operand.match(/"[^"]*"|'[^']*'/g) ?? []).map((side) => side.slice(1, -1));
    const values = isDefinition
      ? [variables.textOf(variables.expand(operand))]
      : sides.map((side) => variables.expand(side).trim());
    const [left, right] = values;
    const isSettled = values.every((value) => value !== undefined && isLiteral(value));
    const result = isSettled ? (isDefinition ? left !== '' : left === right) : this.session.decide(operand);
    return result !== test.startsWith('ifn');
  }

  private statement(line: string, raw: string): void {
    this.rule = undefined;
    const assignment = parseAssignment(line);
    const [, directive, rest = ''] =
      /^([-s]?include|export|unexport|undefine|vpath|-?load)(?:\s+(.*))?$/s.exec(line) ?? [];
    const names = (): string[] => splitWords(this.variables.expand(rest));
    if (assignment) this.assign(assignment, /^(?:export\s+)?override\s/.test(line));
    else if (directive === undefined) this.declare(line, raw);
    else if (directive.endsWith('include')) for (const path of names()) this.include(path);
    else if (directive === 'export')
      for (const name of rest === '' ? ['*'] : names()) this.variables.exported.add(name);
    else if (directive === 'undefine') for (const name of names()) this.variables.set(name, '');
    else if (directive.endsWith('load')) this.reading.unknown(`the directive ${line}`, 'code');
  }

  private assign({ name: typed, operator, text, exported }: Assignment, overrides = false): void {
    const name = this.variables.expand(typed);
    this.distrust();
    if (!isLiteral(name)) this.command.unknown(`the variable that ${typed} names`, 'code');
    (overrides ? this.overrides : this.variables).set(name, this.variables.assigned(name, operator, text));
    if (exported) this.variables.exported.add(name);
  }

  include(typed: string): void {
    const path = expandHome(typed, this.command.fileSystem.home);
    const inner = this.reading.deeper();
    if (!isLiteral(path)) this.reading.unknown(`the makefile ${path}`, 'code');
    else if (inner && (isPattern(path) || fileIn(inner, [path])))
      followTaskFile(inner, path, (text, file) => this.readFile(path, text, file));
    // Make first brings each of its own files up to date.
    if (!this.files.includes(path)) this.files.push(path);
  }

  private declare(line: string, raw: string): void {
    const { variables } = this;
    const colon = indexOutside(line, ':');
    if (colon < 0) {
      const text = variables.expand(line).trim();
      if (text !== '' && text !== line && isLiteral(text) && !text.includes('$')) this.read(text);
      else if (text !== '') this.reading.unknown(`the line ${line} of a makefile`, 'code');
      return;
    }
    const targets = splitWords(variables.expand(line.slice(0, colon).replace(/&$/, '')));
    const rest = line.slice(colon + 1).replace(/^:/, '');
    const semicolon = indexOutside(rest, ';');
    const head = semicolon < 0 ? rest : rest.slice(0, semicolon);
    const assignment = parseAssignment(head.trim()) && parseAssignment(rest.trim());
    if (assignment) {
      this.distrust();
      this.targetSpecific.push({ targets, assignment });
      return;
    }
    const [needs = '', pattern] = variables.expand(head).split(':').reverse();
    const prerequisites = splitWords(needs.replace('|', ' '));
    this.rule = { targets, pattern: pattern?.trim(), prerequisites, recipe: [] };
    this.rules.push(this.rule);
    for (const target of new Set(targets.map(plain))) listIn(this.naming, target, this.rule);
    if (targets.some((target) => generalForm(target) !== undefined)) this.general.push(this.rule);
    if (semicolon >= 0) this.addStep(raw.slice(indexOutside(raw, ';') + 1));
  }

  private addStep(step: string): void {
    this.distrust();
    this.rule?.recipe.push(step);
  }

  private distrust(): void {
    if (!this.reading.frame.definiteOnly) this.command = this.command.with({ definiteOnly: false });
  }
}

export function plain(target: string): string {
  return target.replace(/^(?:\.\/)+/, '');
}

/** The pattern that a target stands for, as does an old suffix rule such as `.c.o`. The empty text stands for any name. */
export function generalForm(target: string): string | undefined {
  if (target === '.DEFAULT' || !isLiteral(target)) return '';
  const general = target.replace(/^\.\w+(\.\w+)$/, '%$1');
  return general.includes('%') ? general : undefined;
}

function isCounted(branches: readonly Branch[]): boolean {
  return branches.every((branch) => branch === 'taken');
}

function parseAssignment(line: string): Assignment | undefined {
  const [, prefix = '', name, operator = '=', text = ''] = (line.includes('=') && ASSIGNMENT.exec(line)) || [];
  return name === undefined ? undefined : { name, operator, text, exported: prefix.includes('export') };
}

function withoutComment(line: string): string {
  let hash = indexOutside(line, '#');
  while (hash > 0 && line.charAt(hash - 1) === '\\') hash = indexOutside(line, '#', hash + 1);
  return (hash < 0 ? line : line.slice(0, hash)).replaceAll('\\#', '#');
}

/** Takes the lines up to the matching `endef` off the end of the list. */
function takeDefinition(lines: string[]): string {
  const body: string[] = [];
  let depth = 1;
  for (let line = lines.pop(); line !== undefined; line = lines.pop()) {
    if (DEFINE.test(line.trim())) depth++;
    if (/^\s*endef\b/.test(line) && --depth === 0) break;
    body.push(line);
  }
  return body.join('\n');
}
