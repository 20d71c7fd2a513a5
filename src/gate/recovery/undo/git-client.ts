import { execFile } from 'node:child_process';
import { relative, sep } from 'node:path';
import { MIB } from '../../../core/text/units.ts';
import { entriesOf, filesIn, type GitEntry, gitLaunch } from '../../../platform/git.ts';
import { type WorkTree, workTreeAt } from '../../../platform/work-tree.ts';
import { asText, fromBytes, isGarbled, toBytes } from './names.ts';

interface Run {
  readonly input?: string | Buffer;
  readonly maxBytes?: number;
  readonly env?: Readonly<Record<string, string>>;
}

const OUTPUT_BYTES = 64 * MIB;
/** Git matches each file against each name, so past this many it is quicker to ask about all. */
const MAX_NAMES = 100;

export class TooLarge extends Error {}

/** Runs git in one work tree, for saving and restoring: asynchronously, with input and output as bytes. */
export class GitClient {
  readonly root: string;
  readonly tree: WorkTree | undefined;
  /** The names that listings are limited to; none for the whole work tree. */
  readonly pathspecs: readonly string[];
  private readonly home: string;
  private readonly signal: AbortSignal | undefined;
  private readonly listings = new Map<string | undefined, Promise<ReadonlyMap<string, GitEntry>>>();
  private conflicts?: Promise<ReadonlySet<string>>;

  /** With `paths`, only those and what is below them can be looked up. */
  constructor(home: string, root: string, signal?: AbortSignal, paths: readonly string[] = []) {
    this.home = home;
    this.root = root;
    this.tree = workTreeAt(root);
    this.signal = signal;
    const names = paths.map((path) => this.nameOf(path));
    // An argument cannot hold a name that is not UTF-8.
    const canName = names.length <= MAX_NAMES && names.every((name) => name !== '' && !isGarbled(asText(name)));
    this.pathspecs = canName ? names : [];
  }

  /** Rejects with git's own complaint, or with `TooLarge`. */
  run(args: readonly string[], { input, maxBytes = OUTPUT_BYTES, env }: Run = {}): Promise<Buffer> {
    const launch = this.tree && gitLaunch(this.home, this.tree, args);
    if (!launch) return Promise.reject(new Error(`git finds no repository at ${this.root}`));
    const options = { ...launch.options, env: { ...launch.options.env, ...env }, signal: this.signal };
    return new Promise((resolve, reject) => {
      const child = execFile(
        launch.program,
        launch.args,
        { ...options, encoding: 'buffer', maxBuffer: maxBytes },
        (error, stdout, stderr) => {
          if (!error) resolve(stdout);
          else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
            reject(new TooLarge('the output of git is too large'));
          else reject(new Error(`git ${args[0]} failed: ${String(stderr).trim().split('\n')[0]}`));
        },
      );
      // A git that stops reading has failed, and says so by its status.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  async lines(args: readonly string[], run?: Run): Promise<string[]> {
    return (await this.run(args, run)).toString().split('\n').filter(Boolean);
  }

  succeeds(args: readonly string[]): Promise<boolean> {
    return this.run(args).then(
      () => true,
      () => false,
    );
  }

  /** The full name of the branch that is checked out, or else `HEAD`. */
  async head(): Promise<string> {
    return (await this.lines(['symbolic-ref', '--quiet', 'HEAD']).catch(() => []))[0] ?? 'HEAD';
  }

  /** The id of what a revision names, if it names something. */
  async resolve(revision: string): Promise<string | undefined> {
    if (/^[-^]/.test(revision)) return undefined;
    return (await this.lines(['rev-parse', '--verify', '--quiet', revision]).catch(() => []))[0];
  }

  /** A path as git names it. */
  nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, '/');
  }

  /** What a revision has at a path; with none given, what the index had when it was first asked. */
  async entry(path: string, revision?: string): Promise<GitEntry | undefined> {
    return (await this.files(revision)).get(this.nameOf(path));
  }

  /** All such entries, by name. */
  files(revision?: string): Promise<ReadonlyMap<string, GitEntry>> {
    const listing = this.listings.get(revision) ?? this.list(revision);
    this.listings.set(revision, listing);
    return listing;
  }

  /** Puts entries into the index. One with the mode `0` is taken out. */
  async setEntries(files: readonly { path: string; entry: GitEntry }[], env?: Run['env']): Promise<void> {
    const lines = files.map(({ path, entry }) => `${entry.mode} ${entry.id}\t${this.nameOf(path)}\0`);
    await this.run(['update-index', '-z', '--index-info'], { input: toBytes(lines.join('')), env });
  }

  /** Whether the index had a conflict at a path when it was first asked. */
  async hasConflict(path: string): Promise<boolean> {
    this.conflicts ??= this.run(['ls-files', '--unmerged', '-z']).then(
      (output) => new Set(entriesOf(fromBytes(output)).map((line) => line.slice(line.indexOf('\t') + 1))),
    );
    return (await this.conflicts).has(this.nameOf(path));
  }

  private async list(revision: string | undefined): Promise<ReadonlyMap<string, GitEntry>> {
    if (revision === undefined)
      return filesIn('index', fromBytes(await this.run(['ls-files', '--stage', '-z', '--', ...this.pathspecs])));
    if (revision.startsWith('-')) return new Map();
    // A revision that cannot be read, such as `HEAD` before the first commit, holds nothing.
    const output = await this.run(['ls-tree', '-r', '-z', revision, '--', ...this.pathspecs]).catch(() => undefined);
    return filesIn('tree', output ? fromBytes(output) : '');
  }
}
