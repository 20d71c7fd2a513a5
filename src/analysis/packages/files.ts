import { posix } from 'node:path';
import type { Invocation } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Machine } from '../../core/machine.ts';
import { isResolved, showHoles } from '../../core/text/holes.ts';
import { MIB } from '../../core/text/units.ts';
import { memoised } from '../../core/util/memo.ts';
import { Exhausted } from '../engine/budget.ts';
import { parseToml } from '../formats/toml.ts';
import { parseYaml } from '../formats/yaml.ts';
import { parseJson } from './data.ts';

/** A change that the call makes to a file before the effect that is being looked up. */
export interface FileChange {
  readonly path: string;
  /** `undefined` deletes the file. */
  readonly content: string | undefined;
  readonly appends?: boolean;
  /** The index of its effect among the call's effects. */
  readonly index: number;
  readonly invocation: Invocation;
}

/** The changes to a path, in their order. */
export type Changes = (path: string) => readonly FileChange[];

/**
 * The files as a command will find them. A file that exists but cannot be read is recorded in `problems`, never
 * skipped.
 */
export class PackageFiles {
  /** Sentences that each name a file and a cause. */
  readonly problems = new Set<string>();
  /** The changes that have affected an answer so far. */
  readonly consulted = new Set<FileChange>();
  readonly #machine: Machine;
  readonly #changes: Changes;

  constructor(machine: Machine, changes: Changes = () => []) {
    this.#machine = machine;
    this.#changes = changes;
  }

  exists(path: string): boolean {
    const last = this.#changesOf(path).at(-1);
    return (last ? last.content : this.#machine.entry(path)) !== undefined;
  }

  /** The nearest of a folder and its parents that holds one of these files. */
  nearest(folder: string, ...names: readonly string[]): string | undefined {
    return withAncestors(folder).find((each) => names.some((name) => this.exists(posix.join(each, name))));
  }

  /** The names of a folder's files or of its subfolders. A link may be either. */
  names(folder: string, wanted: 'file' | 'directory'): string[] {
    const children = this.#machine.children(folder) ?? [];
    return children.filter(({ kind }) => kind === wanted || kind === 'link').map(({ name }) => name);
  }

  /** A file itself, or the first files below a folder, level by level. */
  below(path: string, most: number): string[] {
    const found = [path];
    for (const folder of found) {
      const children = this.#machine.children(folder)?.filter(({ name }) => !['.git', 'node_modules'].includes(name));
      found.push(...(children ?? []).slice(0, most - found.length).map(({ name }) => posix.join(folder, name)));
    }
    return found.filter((each) => !this.#machine.children(each));
  }

  /** Empty if there is no such file. */
  text(path: string): string {
    const changes = this.#changesOf(path);
    const base = changes.every(({ appends }) => appends) ? this.#stored(path) : '';
    const text = changes.reduce((before, { content = '', appends }) => (appends ? before + content : content), base);
    if (changes.length === 0 || isResolved(text)) return text;
    this.problems.add(`${path} is written by this call, with content that cannot be seen beforehand`);
    return showHoles(text);
  }

  sha256(path: string): string | undefined {
    return this.#machine.sha256(this.#changesOf(path).length > 0 ? { text: this.text(path) } : { path });
  }

  /** Accepts comments and trailing commas. */
  json(path: string): unknown {
    return this.#parse(path, 'JSON', parseJson);
  }

  // These two refer to their parsers only once there is text to parse, because referring to a deferred import loads it.

  toml(path: string): unknown {
    return this.#parse(path, 'TOML', (text) => parseToml(text));
  }

  readonly yaml = memoised((path): unknown => this.#parse(path, 'YAML', (text) => parseYaml(text)));

  #changesOf(path: string): readonly FileChange[] {
    const changes = this.#changes(path);
    for (const change of changes) this.consulted.add(change);
    return changes;
  }

  #stored(path: string): string {
    if (!this.#machine.entry(path)) return '';
    const text = this.#machine.readText(path, 'by-mark');
    if (text === undefined)
      this.problems.add(`${path} is not a readable file of at most ${LIMITS.payloadBytes / MIB} MiB`);
    return text ?? '';
  }

  #parse(path: string, format: string, parse: (text: string) => unknown): unknown {
    const text = this.text(path);
    try {
      return text.trim() ? parse(text) : undefined;
    } catch (error) {
      this.problems.add(
        error instanceof Exhausted ? `${path} is not read: ${error.message}` : `${path} is not valid ${format}`,
      );
      return undefined;
    }
  }
}

export function withAncestors(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...withAncestors(parent)];
}
