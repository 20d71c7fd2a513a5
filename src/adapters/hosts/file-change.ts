import { chmodSync, constants, copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { applyEdits, type FormattingOptions, modify } from 'jsonc-parser';
import { followLinks, inspectTarget, PRIVATE_FILE, writeAtomically } from '../../platform/files.ts';
import { readSettingsText, withoutMark } from './settings-file.ts';

/** A change to a host's settings, to be shown and then made. Absent text means that there is no file. */
export interface FileChange {
  readonly file: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** Whether every user must be able to read the file. */
  readonly isShared: boolean;
}

const SHARED_FILE = 0o644;
const SHARED_FOLDER = 0o755;
const PERMISSIONS = 0o777;

/** Sets or, with `undefined`, removes one value of a JSON text, and leaves the rest as it was written. */
export function withValue(text: string, path: readonly string[], value: unknown): string {
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
  const formattingOptions: FormattingOptions = { insertSpaces: indent.startsWith(' '), tabSize: indent.length };
  return applyEdits(text, modify(text, [...path], value, { formattingOptions }));
}

export function isEmptyObject(text: string): boolean {
  return /^\s*\{\s*\}\s*$/.test(text);
}

/** Makes a change in one step, through a link if the file is one. Gives the path of the backup, if there was a file. */
export function applyChange({ file, before, after, isShared }: FileChange): string | undefined {
  if (readSettingsText(file) !== withoutMark(before))
    throw new Error(`${file} was changed meanwhile. Run the command again.`);
  const backup = before === undefined ? undefined : backUp(file);
  if (after === undefined) rmSync(file);
  else write(followLinks(file), after, isShared);
  return backup;
}

function backUp(file: string): string {
  const backup = `${file}.${new Date().toISOString().replace(/[-:.]/g, '')}.bak`;
  copyFileSync(file, backup, constants.COPYFILE_EXCL);
  return backup;
}

function write(file: string, text: string, isShared: boolean): void {
  const mode = isShared ? SHARED_FILE : (inspectTarget(file)?.mode ?? PRIVATE_FILE) & PERMISSIONS;
  if (isShared) makeSharedFolder(dirname(file));
  writeAtomically(file, text, mode);
  chmodSync(file, mode);
}

/** An administrator's umask must not hide a managed hook from the users. */
function makeSharedFolder(folder: string): void {
  if (inspectTarget(folder)) return;
  makeSharedFolder(dirname(folder));
  mkdirSync(folder);
  chmodSync(folder, SHARED_FOLDER);
}
