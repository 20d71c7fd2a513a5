/** How an interpreter was started. */
export interface Start {
  readonly source: string;
  /** The script's path, as typed; `undefined` for inline code. */
  readonly path?: string | undefined;
  /** The arguments as the code sees them. */
  readonly argv: readonly string[];
  /** The value of the code is printed. */
  readonly printsResult?: boolean;
  /**
   * The file is read by itself, as a module or a test that other code loads. `loaded` is what loading it and running its
   * tests does; `whole` also takes each of its functions to be called.
   */
  readonly alone?: 'loaded' | 'whole';
  /** A module to analyse even though project code imports it. */
  readonly alsoFollows?: string | undefined;
}

/** How a command comes to load the modules of a project. */
export interface Loading {
  readonly language: 'javascript' | 'python';
  /** An entry file or inline code, a test runner, or a framework that finds the application's modules by itself. */
  readonly runs: 'entry' | 'tests' | 'framework';
  readonly entry?: string | undefined;
  /** Files that are seen to be loaded. */
  readonly imported?: readonly string[];
  /** How the entry file was started. */
  readonly start?: Start;
}
