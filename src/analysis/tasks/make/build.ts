import { posix } from 'node:path';
import { isLiteral } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import { runStepWith, withSettings } from '../steps.ts';
import { stemOf, withStem } from './functions.ts';
import { generalForm, type Makefile, plain, type Rule } from './makefile.ts';
import { type Definitions, escaped, NO_LOCALS } from './variables.ts';

/** A pattern rule does the same for each file, so a large build is followed for this many. */
const MAX_USES = 25;

interface Use {
  readonly rule: Rule;
  readonly stem: string;
  readonly isImplicit: boolean;
}

/** Follows the recipes that bring targets up to date. Every target counts as out of date. */
export class Build {
  private readonly makefile: Makefile;
  private readonly dryRun: boolean;
  /** The steps that have been followed, with their environment. */
  private readonly followed: Set<string>;
  private readonly visited = new Set<string>();
  private readonly uses = new Map<Rule, number>();

  constructor(makefile: Makefile, dryRun: boolean, followed: Set<string>) {
    this.makefile = makefile;
    this.dryRun = dryRun;
    this.followed = followed;
  }

  defaultGoals(): string[] {
    const { variables, rules } = this.makefile;
    const first = rules.flatMap(({ targets }) => targets).find((target) => !/^\.[^/]*$|%/.test(target));
    return splitWords(variables.valueOf('.DEFAULT_GOAL') || (first ?? ''));
  }

  /** Whether a rule names the target itself. */
  has(target: string): boolean {
    return this.makefile.naming.get(plain(target))?.some(({ targets }) => targets.includes(target)) ?? false;
  }

  make(typed: string, inherited: Definitions = NO_LOCALS, chain: readonly Rule[] = []): void {
    const target = plain(typed);
    if (this.visited.has(target)) return;
    this.visited.add(target);
    const { command, general, targetSpecific } = this.makefile;
    command.analysis.budget.items(general.length + targetSpecific.length);
    if (!isLiteral(target) || target.includes('$')) command.unknown(`the target ${target}`, 'code');
    const locals = this.localsOf(target, inherited);
    const uses = this.usesFor(target, chain);
    const needsOf = ({ rule, stem }: Use): string[] => rule.prerequisites.map((each) => withStem(each, stem));
    for (const use of uses)
      for (const need of needsOf(use)) this.make(need, locals, use.isImplicit ? [...chain, use.rule] : chain);
    for (const use of uses.filter(({ rule }) => rule.recipe.length > 0)) {
      const all = [...new Set([use, ...uses].flatMap(needsOf))].join(' ');
      const automatic = { '@': target, '<': splitWords(all)[0] ?? '', '^': all, '+': all, '?': all, '*': use.stem };
      const parts = Object.entries(automatic).flatMap(([name, value]) => [
        [name, escaped(value)] as const,
        [`${name}D`, escaped(posix.dirname(value))] as const,
        [`${name}F`, escaped(posix.basename(value))] as const,
      ]);
      this.follow(use.rule.recipe, new Map([...locals, ...parts]));
    }
  }

  private usesFor(target: string, chain: readonly Rule[]): Use[] {
    const { naming, general, command } = this.makefile;
    const explicit = (naming.get(target) ?? []).map((rule) => ({
      rule,
      stem: stemOf(rule.pattern ?? '', target) ?? '',
      isImplicit: false,
    }));
    if (explicit.some(({ rule }) => rule.recipe.length > 0)) return explicit;
    const implicit = general.flatMap((rule) => {
      const stem = rule.targets.map((each) => implicitStem(each, target)).find((found) => found !== undefined);
      if (stem === undefined || chain.includes(rule)) return [];
      const count = (this.uses.get(rule) ?? 0) + 1;
      this.uses.set(rule, count);
      if (count === MAX_USES + 1) command.unknown(`the rule for ${rule.targets[0]} past ${MAX_USES} files`, 'code');
      return count > MAX_USES ? [] : [{ rule, stem, isImplicit: true }];
    });
    return [...explicit, ...implicit];
  }

  private localsOf(target: string, inherited: Definitions): Definitions {
    const { targetSpecific, variables } = this.makefile;
    const locals = new Map(inherited);
    for (const { targets, assignment } of targetSpecific) {
      if (targets.every((each) => stemOf(each, target) === undefined)) continue;
      const { name, operator, text, exported } = assignment;
      locals.set(name, variables.assigned(name, operator, text, locals));
      if (exported) variables.exported.add(name);
    }
    return locals;
  }

  private follow(recipe: readonly string[], locals: Definitions): void {
    const { variables } = this.makefile;
    const steps = recipe
      .filter((step) => !this.dryRun || /^[\s@-]*\+|\$[({]MAKE[)}]|\$[({](?:shell|file|eval) /.test(step))
      .flatMap((step) => variables.expand(step, locals).split(/(?<!\\)\n/))
      .map((step) => step.replace(/^[\s@+-]+/, ''));
    if (this.dryRun) for (const step of recipe) variables.expand(step, locals);
    const exportsAll = variables.exported.has('*') || this.has('.EXPORT_ALL_VARIABLES');
    const settings = [
      ...new Set([...(exportsAll ? variables.values.keys() : variables.inherited), ...variables.exported]),
    ]
      .filter((name) => /^\w+$/.test(name) && !/^(?:SHELL|MAKE\w*)$/.test(name))
      .map((name) => [name, variables.valueOf(name, locals)] as const);
    const shell = splitWords(`${variables.valueOf('SHELL', locals)} ${variables.valueOf('.SHELLFLAGS', locals)}`);
    for (const step of this.has('.ONESHELL') ? [steps.join('\n')] : steps) {
      const key = JSON.stringify([step, shell, settings, this.makefile.command.frame.definiteOnly]);
      if (step !== '' && !this.followed.has(key))
        runStepWith(withSettings(this.makefile.command, settings), shell, step);
      this.followed.add(key);
    }
  }
}

/** The stem with which a rule's target could stand for another. */
function implicitStem(pattern: string, target: string): string | undefined {
  const general = generalForm(pattern);
  return general && (stemOf(general, target) ?? stemOf(general, posix.basename(target)));
}
