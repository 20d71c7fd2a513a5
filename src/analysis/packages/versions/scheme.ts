/** A set of versions, as a requirement states it. */
export interface Constraint {
  allows(version: string): boolean;
  /** The versions at which `allows` can start to hold, or stop holding and later start again. */
  readonly bounds: readonly string[];
}

/** A registry's rules for versions. */
export interface Scheme {
  readonly lowest: string;
  /** A single version in the form that the other methods take; `undefined` if the text is not one. */
  version(text: string): string | undefined;
  compare(a: string, b: string): number;
  /** Versions so close above this one that no release is expected between. */
  justAbove(version: string): string[];
  /** `undefined` if the text is no constraint, as with a tag or a commit. */
  constraint(text: string): Constraint | undefined;
}
