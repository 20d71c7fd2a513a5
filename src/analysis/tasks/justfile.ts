import { posix } from 'node:path';
import { isLiteral, TOKEN, UNKNOWN } from '../../core/text/holes.ts';
import { quoted } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { environmentValue } from '../shells/environment.ts';
import { fileIn, followTaskFile } from './files.ts';
import { givenArguments, runScriptStep, runStep, runStepWith, shebangOf, withSettings } from './steps.ts';
import { followTask } from './unseen.ts';

interface Recipe {
  readonly parameters: readonly string[];
  readonly dependencies: string;
  readonly attributes: string;
  readonly body: string[];
}

type Values = ReadonlyMap<string, string>;

export const JUSTFILES = ['justfile', 'Justfile', '.justfile', 'JUSTFILE'];

const STRING =
  /'{3}(?:(?!'{3})[\s\S])*'{3}|"{3}(?:(?!"{3})[\s\S])*"{3}|`{3}(?:(?!`{3})[\s\S])*`{3}|'(?!'')[^']*'|(?<!\\)"(?!"")(?:\\.|[^"\\])*"|`(?!``)[^`]*`/
    .source;
/** A name with its arguments, a string, a name, or any other character. */
const TERM = new RegExp(`[\\w-]*\\((?:${STRING}|[^()'"\`]|\\([^()]*\\))*\\)|${STRING}|[\\w-]+|\\S`, 'g');
const PARAMETER = new RegExp(`[+*$]{0,2}[\\w-]+(?:\\s*=\\s*(?:${STRING}|[\\w-]*\\([^)]*\\)|[\\w-]+))?`, 'g');
const HEADER = new RegExp(`^@?([\\w-]+)(?![\\w-])((?:${STRING}|[^:'"\`])*):(?!=)(.*)$`);
/** A line, with any string or continuation that carries it on. */
const LINE = new RegExp(`^[ \\t].*(?:(?<=\\\\)\\n.*)*|^(?:#.*|${STRING}|\\\\\\n|.)+`, 'gm');

/** A justfile with what it imports. */
class Justfile {
  private readonly recipes = new Map<string, Recipe>();
  private readonly aliases = new Map<string, string>();
  private readonly modules = new Map<string, string | undefined>();
  private readonly settings = new Map<string, string>();
  private readonly expressions = new Map<string, string>();
  private readonly exported = new Set<string>();
  private readonly followed = new Set<string>();
  private readonly values: Map<string, string>;
  private readonly caller: Command;
  private task: Command;

  constructor(caller: Command, task: Command, overrides: Values) {
    this.caller = caller;
    this.task = task;
    this.values = new Map(overrides);
  }

  read(text: string, file: Command): void {
    let recipe: Recipe | undefined;
    let attributes = '';
    if (!file.frame.definiteOnly) this.task = this.task.with({ definiteOnly: false });
    for (const [line] of text.matchAll(LINE)) {
      file.analysis.budget.step();
      if (/^\s*$|^#/.test(line)) continue;
      if (/^\s/.test(line) && recipe) recipe.body.push(line);
      else if (line.startsWith('[')) attributes += line;
      else {
        recipe = this.declare(line, attributes, file);
        attributes = '';
      }
    }
  }

  private declare(line: string, attributes: string, file: Command): Recipe | undefined {
    const [, keyword, name, expression = ''] =
      /^(?:(set|alias|export)\s+)?([\w-]+)\s*(?::=\s*(.*)|$)/s.exec(line) ?? [];
    const [, directive, module, path] = /^(import|mod)\??\s+(?:([\w-]+)\s*)?(?:['"](.*)['"]\s*)?$/.exec(line) ?? [];
    if (directive === 'mod' && module) this.modules.set(module, path);
    else if (directive && path)
      this.include(posix.resolve(posix.dirname(file.absolute(file.frame.file ?? '')), path), file);
    else if (name !== undefined) {
      const table = keyword === 'set' ? this.settings : keyword === 'alias' ? this.aliases : this.expressions;
      table.set(name, expression.trim());
      if (keyword === 'export') this.exported.add(name);
    } else return this.addRecipe(line, attributes, file);
    return undefined;
  }

  private addRecipe(line: string, attributes: string, file: Command): Recipe | undefined {
    const [, title, parameters = '', dependencies = ''] = HEADER.exec(line.replaceAll('\\\n', ' ')) ?? [];
    if (title !== undefined) {
      // Recipes of one name for several systems count as one.
      const twin = this.recipes.get(title);
      const needs = `${twin?.dependencies ?? ''} ${dependencies.replace(/\s#.*/, '')}`;
      const recipe = {
        parameters: parameters.match(PARAMETER) ?? [],
        dependencies: needs,
        attributes,
        body: [...(twin?.body ?? [])],
      };
      this.recipes.set(title, recipe);
      return recipe;
    }
    file.unknown(`the line ${line} of a justfile`, 'code');
    return undefined;
  }

  private include(path: string, file: Command): void {
    const inner = file.deeper();
    if (inner) followTaskFile(inner, path, (text, imported) => this.read(text, imported));
  }

  /** Runs the recipes that the words name, each with as many arguments as it takes. */
  run(words: readonly string[]): void {
    for (const name of this.expressions.keys()) this.variable(name);
    const all = [...this.recipes];
    const [usual] = all.find(([, { attributes }]) => /\bdefault\b/.test(attributes)) ?? all[0] ?? [];
    const pending = words.length > 0 || usual === undefined ? [...words] : [usual];
    for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
      const name = this.aliases.get(word) ?? word;
      const recipe = this.recipes.get(name);
      const isOpen = !recipe || recipe.parameters.some((parameter) => /^[+*]/.test(parameter));
      const args = pending.splice(0, isOpen ? pending.length : recipe.parameters.length);
      if (args.length > 0) this.task = givenArguments(this.task, this.caller, args);
      followTask(this.caller, name, () => this.follow(name, args));
    }
  }

  private follow(name: string, args: readonly string[]): void {
    const key = [name, ...args].join('\0');
    if (this.followed.has(key)) return;
    this.followed.add(key);
    const recipe = this.recipes.get(name);
    if (!recipe) {
      this.delegate(name, args);
      return;
    }
    const locals = new Map<string, string>();
    const exported = new Set(this.exported);
    for (const [index, parameter] of recipe.parameters.entries()) {
      const [, marks = '', key = '', usual = "''"] = /^([+*$]*)([\w-]+)(?:\s*=\s*(.*))?/s.exec(parameter) ?? [];
      const given = /[+*]/.test(marks) ? args.slice(index).join(' ') : args[index];
      locals.set(key, given || this.evaluate(usual, locals));
      if (marks.includes('$')) exported.add(key);
    }
    for (const term of recipe.dependencies.replaceAll('::', '--in--').match(TERM) ?? []) {
      const [need = '', ...values] = term.replace(/^\((.*)\)$/s, '$1').match(TERM) ?? [];
      if (need !== '&')
        this.follow(
          need.replaceAll('--in--', '::'),
          values.map((value) => this.evaluate(value, locals)),
        );
    }
    const names = this.settings.has('export') ? [...this.expressions.keys(), ...locals.keys()] : [...exported];
    const settings = names.map((each) => [each, locals.get(each) ?? this.variable(each)] as const);
    this.perform(recipe, withSettings(this.folderFor(recipe), settings), locals, args);
  }

  private folderFor({ attributes }: Recipe): Command {
    if (attributes.includes('no-cd')) return this.task.in(this.caller.cwd);
    const own = /working-directory\s*[(:]\s*(['"].*?['"])/.exec(attributes)?.[1];
    return this.task.in(this.evaluate(own ?? this.settings.get('working-directory') ?? "'.'"));
  }

  private perform({ body, attributes }: Recipe, task: Command, locals: Values, args: readonly string[]): void {
    const indent = /^\s*/.exec(body[0] ?? '')?.[0] ?? '';
    const lines = body.map((line) =>
      line
        .replace(indent, '')
        .replace(/\{\{\{\{|\{\{((?:(?!\{\{).)*?)\}\}/gs, (_, inner?: string) =>
          inner === undefined ? '{{' : this.evaluate(inner, locals),
        ),
    );
    const strings = (text = ''): string[] =>
      (text.match(new RegExp(STRING, 'g')) ?? []).map((each) => this.evaluate(each));
    const script = /\bscript\b(\(.*?\))?/.exec(attributes);
    const interpreter =
      shebangOf(lines[0] ?? '') ?? (script ? strings(script[1] ?? this.settings.get('script-interpreter')) : undefined);
    if (interpreter === undefined) {
      for (const line of lines)
        runStepWith(task, strings(this.settings.get('shell')), line.replace(/^\s*[@-]{0,2}/, ''), args);
    } else runScriptStep(task, interpreter, lines.join('\n'), args);
  }

  /** A name that is no recipe here may lead into a module, or into a justfile elsewhere. */
  private delegate(name: string, args: readonly string[]): void {
    const [module = '', ...rest] = name.split('::');
    const typed = this.modules.get(module) ?? module;
    const candidates = [typed, `${typed}.just`, ...['mod.just', ...JUSTFILES].map((file) => `${typed}/${file}`)];
    const path = this.modules.has(module) ? fileIn(this.task, candidates) : undefined;
    if (path) this.caller.run(['just', '--justfile', path, ...rest, ...args]);
    else this.caller.unknown(`the recipe ${name}`, 'code');
  }

  private variable(name: string): string {
    if (!this.values.has(name)) {
      this.values.set(name, UNKNOWN);
      this.values.set(name, this.evaluate(this.expressions.get(name) ?? '?'));
    }
    return this.values.get(name) ?? UNKNOWN;
  }

  /** Strings, names and calls joined by `+` and `/` have a value. In anything else, commands are still followed. */
  private evaluate(expression: string, locals: Values = new Map()): string {
    this.task.analysis.budget.step(expression);
    const all: string[] = expression.match(TERM) ?? [];
    const terms = all.includes('#') ? all.slice(0, all.indexOf('#')) : all;
    const values = terms.map((term) => (term === '+' ? '' : term === '/' ? '/' : this.term(term, locals)));
    const isChain = terms.every((term, index) => index % 2 === 0 || term === '+' || term === '/');
    const value = isChain ? values.join('') : UNKNOWN;
    this.task.analysis.budget.text(value);
    return value;
  }

  private term(term: string, locals: Values): string {
    const [, mark, text = ''] = /^('''|"""|```|['"`])(.*)\1$/s.exec(term) ?? [];
    if (mark?.startsWith('`')) return runStep(this.task, text).trimEnd();
    if (mark?.startsWith('"'))
      return text.replace(/\\(.)/gs, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);
    if (mark) return text;
    const [, name, inner] = /^([\w-]*)\((.*)\)$/s.exec(term) ?? [];
    if (inner === undefined) return locals.get(term) ?? (this.expressions.has(term) ? this.variable(term) : UNKNOWN);
    const parts = (inner.match(TERM) ?? [])
      .map((each) => (each === ',' ? '\0' : each))
      .join(' ')
      .split('\0');
    return this.call(
      name ?? '',
      parts.map((part) => this.evaluate(part, locals)),
    );
  }

  private call(name: string, [first = '', ...rest]: readonly string[]): string {
    const { task, caller } = this;
    if (name === '') return first;
    if (name === 'quote') return quoted(first);
    if (name === 'shell') return runStep(task, first, rest).trimEnd();
    if (/^env(?:_var(?:_or_default)?)?$/.test(name))
      return task.frame.env.get(first) ?? (first === 'HOME' ? undefined : rest[0]) ?? environmentValue(task, first);
    if (/^(?:justfile|source)_dir(?:ectory)?$/.test(name)) return task.cwd;
    if (/^invocation_dir(?:ectory)?$/.test(name)) return caller.cwd;
    if (/^home_dir(?:ectory)?$/.test(name)) return environmentValue(task, 'HOME');
    if (name === 'just_executable') return 'just';
    if (name === 'justfile') return task.frame.file ?? UNKNOWN;
    return /^(?:os|os_family|arch|num_cpus|uuid)$/.test(name) ? TOKEN : UNKNOWN;
  }
}

interface JustRequest {
  readonly path: string;
  /** Default: the folder of the justfile. */
  readonly folder: string | undefined;
  readonly overrides: readonly (readonly [string, string])[];
  readonly words: readonly string[];
}

export function runJust(command: Command, { path, folder, overrides, words }: JustRequest): void {
  const absolute = command.in(path).cwd;
  followTaskFile(command, isLiteral(path) ? absolute : path, (text, file) => {
    const task = givenArguments(file, command, overrides.flat()).in(folder ?? posix.dirname(absolute));
    const justfile = new Justfile(command, task, new Map(overrides));
    task.runsProjectCode();
    justfile.read(text, file);
    justfile.run(words);
  });
}
