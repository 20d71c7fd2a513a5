import { posix } from 'node:path';
import { isWithin } from '../../core/paths/path.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { MIB } from '../../core/text/units.ts';
import { memoised } from '../../core/util/memo.ts';
import {
  type FileKind,
  folderKind,
  type HomeFacts,
  isImage,
  isPublicFolder,
  isSettings,
  isSource,
  kindElsewhere,
  kindInHome,
  suggestsLogin,
} from './file-kinds.ts';
import { namesInHome } from './roles.ts';
import { holdsToken, type TextKind } from './token-text.ts';
import type { FileSystemView } from './view.ts';

/** What a program such as `grep -r` searches many files for. */
export interface SearchQuery {
  /** The regular expressions whose lines it prints. Left out if it takes everything. */
  readonly patterns?: readonly string[] | undefined;
  /** It looks for no secret, so source files are not worth opening. */
  readonly skipsCode?: boolean;
}

interface Inspection {
  /** The first few files that hold a token. */
  readonly tokens: readonly string[];
  /** Whether a file is personal, or lies in a home and could not be inspected. */
  readonly isPersonal: boolean;
}

interface Opened {
  readonly text: string;
  readonly isBinary: boolean;
  readonly hasToken: boolean;
}

/** What one call opens. Logins, other settings and the rest each have this much, so that none crowds out another. */
const BUDGET = { files: 2000, bytes: 8 * MIB };
const FILE_BYTES = 4 * MIB;
const MAX_TOKENS = 20;

/** Looks into the files outside the workspace that one call reads. */
export class Inspector {
  private readonly fileSystem: FileSystemView;
  private readonly left = memoised(() => ({ ...BUDGET }));
  private readonly opened = new Map<string, Opened>();
  private readonly namesOf = memoised((folder) => namesInHome(folder, this.fileSystem.home));
  private readonly rootOf: (folder: string) => ReturnType<HomeFacts['root']> = memoised((folder) => {
    const depth = this.namesOf(folder)?.length;
    if (!depth) return undefined;
    const kind = folderKind(
      this.fileSystem.files.machine.children(folder)?.map(({ name }) => name.toLowerCase()) ?? [],
    );
    // A stray manifest does not make a project of all documents.
    const isStray = depth === 1 && /\/(?:documents|desktop|downloads)$/i.test(folder);
    return kind && !isStray ? { kind, depth } : this.rootOf(posix.dirname(folder));
  });

  constructor(fileSystem: FileSystemView) {
    this.fileSystem = fileSystem;
  }

  /** Whether all that lies below a folder is public. */
  isPublic(folder: string): boolean {
    return isPublicFolder(folder, this.namesOf(folder));
  }

  inspectAll(paths: readonly string[], query?: SearchQuery): Inspection {
    const tokens: string[] = [];
    let isPersonal = false;
    for (const path of paths) {
      const found = this.inspect(path, query);
      if (found === 'token' && tokens.push(path) === MAX_TOKENS) break;
      isPersonal ||= found === 'personal';
    }
    // Past the limit there may be further tokens, which count even if git ignores all the files found so far.
    return { tokens, isPersonal: isPersonal || tokens.length === MAX_TOKENS };
  }

  private inspect(path: string, query: SearchQuery | undefined): 'token' | 'personal' | undefined {
    const { workspace, platform } = this.fileSystem;
    const folder = posix.dirname(path);
    const name = posix.basename(path).toLowerCase();
    const names = this.namesOf(folder);
    if (this.isPublic(folder)) return undefined;
    const kind = names
      ? kindInHome([...names, name], { root: () => this.rootOf(folder), isVisible: this.fileSystem.seesHome })
      : kindElsewhere(path, name);
    if (kind === 'code' && (isImage(name) || (query?.skipsCode && isSource(name)))) return undefined;
    const file = this.open(path, kind, suggestsLogin(name) && !isSource(name));
    if (file === 'absent') return undefined;
    const isShown = (text: string): boolean => query?.patterns?.some((pattern) => mayMatch(pattern, text)) ?? true;
    if (file?.hasToken && isShown(file.text)) return 'token';
    // A search for lines prints none of a binary file.
    const isUnseen = !file || (file.isBinary && !query?.patterns);
    return (kind === 'personal' || (isUnseen && names)) && !isWithin(path, workspace, platform)
      ? 'personal'
      : undefined;
  }

  /** `undefined` if the file cannot be inspected. */
  private open(path: string, kind: FileKind, isLogin: boolean): Opened | 'absent' | undefined {
    const { files, seesHome } = this.fileSystem;
    const left = this.left(isLogin ? 'login' : kind);
    if (this.opened.has(path) || left.files === 0) return this.opened.get(path);
    const entry = files.machine.entry(path);
    // In a home that cannot be looked at, the name is all that there is to go by.
    if (!entry) return !seesHome && (kind === 'personal' || (kind === 'settings' && isLogin)) ? undefined : 'absent';
    if (entry.kind === 'directory') return 'absent';
    if (entry.kind !== 'file' || entry.size > Math.min(FILE_BYTES, left.bytes)) return undefined;
    left.files--;
    left.bytes -= entry.size;
    const whole = files.machine.readText(path);
    if (whole === undefined) return undefined;
    // Without its NULs, UTF-16 reads like ASCII.
    const text = whole.replaceAll('\0', '');
    const isBinary = text.length < whole.length;
    const hasToken = holdsToken(text, isBinary ? 'code' : textKind(path, kind), isLogin);
    return this.opened.set(path, { text, isBinary, hasToken }).get(path);
  }
}

function textKind(path: string, kind: FileKind): TextKind {
  if (kind === 'settings') return kind;
  return isSettings(posix.basename(path).toLowerCase()) ? 'config' : 'code';
}

/** What in a regular expression, of any dialect, does not stand for itself. */
const SYNTAX = /\[[^\]]*\]+|\\?.(?:\\?[*?]|\\?\{[^}]*\})|\\.|[.^$+()]/gs;

/** Whether a regular expression could match in a text: one of its alternatives has all its plain parts there. */
function mayMatch(pattern: string, text: string): boolean {
  if (!isLiteral(pattern) || /\)\\?[*?{]|\(\?|\\[xpPu\d]|\[[^\]]{0,200}[|\\]|[^\]]{200}/.test(pattern)) return true;
  const folded = text.toLowerCase();
  return pattern
    .toLowerCase()
    .split(/\\?\||\n/)
    .some((alternative) => alternative.split(SYNTAX).every((part) => folded.includes(part)));
}
