import type { Command } from '../engine/command.ts';
import { Cell, type Value } from './values.ts';

/** One source text under analysis. */
export interface Module {
  /** The command that its effects belong to, which knows whether the text is committed. */
  readonly command: Command;
  /** Absolute; `undefined` for code that stands in the call. */
  readonly path: string | undefined;
  readonly boundNames: ReadonlySet<string>;
}

/** One visit to code that may or may not run. While it is open, all that it has passed through has surely run. */
export interface Region {
  open: boolean;
  /** The code has surely returned, thrown or exited, so the rest of the region does not run. */
  isLeft?: boolean;
  /** The nearest loop or function around it. Code that comes later in one of those may have run before. */
  readonly repeat: object;
}

export class Variable extends Cell {
  latest: { readonly value: Value; readonly region: Region } | undefined;
  /** The outermost region that has set it. */
  home: Region | undefined;
  /** It is set from elsewhere, at times that cannot be told. */
  shared = false;

  get isSurelySet(): boolean {
    return this.home?.open ?? false;
  }

  /** The value of the latest assignment, if no other can reach code in the region. */
  certainIn(region: Region): Value | undefined {
    const { latest } = this;
    return !this.shared && latest?.region.open && latest.region.repeat === region.repeat ? latest.value : undefined;
  }
}

export class Scope {
  readonly variables = new Map<string, Variable>();
  readonly module: Module;
  private readonly parent: Scope | undefined;
  private readonly isClass: boolean;

  constructor(module: Module, parent?: Scope, isClass = false) {
    this.module = module;
    this.parent = parent;
    this.isClass = isClass;
  }

  variable(name: string): Variable {
    const variable = this.variables.get(name) ?? new Variable();
    this.variables.set(name, variable);
    return variable;
  }

  /** The variables that a name may mean here, from the innermost to the first that is surely set. */
  candidates(name: string): Variable[] {
    const found: Variable[] = [];
    for (let scope: Scope | undefined = this; scope && !found.at(-1)?.isSurelySet; scope = scope.parent) {
      if (scope === this || !scope.isClass || name === 'this') found.push(scope.variable(name));
    }
    return found;
  }
}
