/** One file of a patch in the `*** Begin Patch` format, which Codex, Copilot CLI and OpenCode share. */
interface PatchedFile {
  readonly action: 'Add' | 'Update' | 'Delete';
  readonly path: string;
  readonly movedTo?: string;
  /** The lines that each hunk replaces, and those that it leaves. An added file has one. */
  readonly hunks: readonly { readonly before: string; readonly after: string }[];
}

/**
 * A file header. Hosts differ in how much white space they accept around one, so this matches whatever any of them
 * accepts.
 */
const HEADER = /^\*\*\* (?:(Add|Update|Delete) File|Move to):(.*)$/s;

export function readPatch(patch: string): PatchedFile[] {
  const files: (Pick<PatchedFile, 'action' | 'path'> & { movedTo?: string; hunks: string[][] })[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path] = HEADER.exec(trimmed(line)) ?? [];
    const file = files.at(-1);
    if (path === undefined) {
      if (line.startsWith('@@')) file?.hunks.push([]);
      else file?.hunks.at(-1)?.push(line);
    } else if (!action && file && file.movedTo === undefined) file.movedTo = trimmed(path);
    else files.push({ action: (action ?? 'Add') as PatchedFile['action'], path: trimmed(path), hunks: [[]] });
  }
  return files.map(({ hunks, ...file }) => ({
    ...file,
    hunks: hunks
      .filter(({ length }) => length > 0)
      .map((lines) => ({ before: side(lines, '-'), after: side(lines, '+') })),
  }));
}

/** Trims a line. Codex also counts U+0085 (next line) as white space. */
function trimmed(line: string): string {
  const spaced = line.replaceAll('\u0085', ' ');
  return line.slice(spaced.length - spaced.trimStart().length, spaced.trimEnd().length);
}

function side(lines: readonly string[], sign: '-' | '+'): string {
  return lines
    .flatMap((line) => (line.startsWith(sign) || line.startsWith(' ') ? [`${line.slice(1)}\n`] : []))
    .join('');
}
