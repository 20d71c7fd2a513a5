import { posix } from 'node:path';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { LIMITS } from '../../model/limits.ts';
import type { Machine } from '../../model/machine.ts';

/** The files of a project, as an installer will find them. What exists and cannot be read is noted, never passed over. */
export class Files {
  /** Sentences that each name a file and a cause. */
  readonly problems = new Set<string>();
  readonly #machine: Machine;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  exists(path: string): boolean {
    return this.#machine.entry(path) !== undefined;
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

  /** Empty if there is no such file. */
  text(path: string): string {
    if (!this.exists(path)) return '';
    const text = this.#machine.readText(path);
    if (text === undefined)
      this.problems.add(`${path} is not a readable file of at most ${LIMITS.payloadBytes / 2 ** 20} MiB`);
    return text ?? '';
  }

  /** Comments and trailing commas are taken. */
  json(path: string): unknown {
    return this.#parse(path, 'JSON', parseJson);
  }

  toml(path: string): unknown {
    return this.#parse(path, 'TOML', parseToml);
  }

  yaml(path: string): unknown {
    return this.#parse(path, 'YAML', parseYaml);
  }

  #parse(path: string, format: string, parse: (text: string) => unknown): unknown {
    const text = this.text(path);
    try {
      return text.trim() ? parse(text) : undefined;
    } catch {
      this.problems.add(`${path} is not valid ${format}`);
      return undefined;
    }
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const errors: ParseError[] = [];
    const value = parseJsonc(text, errors, { allowTrailingComma: true });
    if (errors.length > 0) throw error;
    return value;
  }
}

export function withAncestors(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...withAncestors(parent)];
}
