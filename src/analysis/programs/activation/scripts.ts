import { posix } from 'node:path';
import type { Target } from '../../../core/effect.ts';
import { isPattern } from '../../../core/paths/glob.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf } from '../../files/actions.ts';
import { type Follow, followSource } from '../../scripts/follow.ts';
import { isStockActivation } from './virtualenv.ts';

/** The scripts that a shell sources to use a version manager or a virtual environment. */

const CONDA = '\\.?(?:(?:ana|mini)?conda\\d?|miniforge\\d?|mambaforge|micromamba)';
const CONDA_SCRIPT = '(?:etc/profile\\.d/(?:conda|(?:micro)?mamba)\\.sh|bin/activate)';
const IN_HOME = new RegExp(
  `^(?:(?:\\.config/|\\.)nvm/nvm\\.sh|\\.(?:cargo|local/bin|deno|rye|ghcup|elan)/env|\\.asdf/asdf\\.sh|\\.sdkman/bin/sdkman-init\\.sh|\\.rvm/scripts/rvm|\\.gvm/scripts/gvm|\\.nix-profile/etc/profile\\.d/nix\\.sh|(?:opt/)?${CONDA}/${CONDA_SCRIPT})$`,
);
const ELSEWHERE = new RegExp(
  `^(?:/opt/homebrew|/usr/local|/home/linuxbrew/\\.linuxbrew|/usr/share)/(?:[\\w.@-]+/)*(?:nvm|asdf|chruby)\\.sh$|^/usr/local/cargo/env$|^/(?:opt|usr/local)/(?:(?:homebrew/)?Caskroom/\\w+/base|${CONDA})/${CONDA_SCRIPT}$`,
);
/** A manager's script of up to this size is still checked for obvious harm. Larger ones are whole programs. */
const SMALL_SCRIPT = 2048;
/** System programs that no package would install. */
const SYSTEM_PROGRAM =
  /^(?:(?:ba|z)?sh|ls|cat|cp|mv|rm|mkdir|grep|sed|awk|find|head|tail|env|git|gh|make|curl|ssh|sudo|which)$/;

/** Whether the call has written nothing at or below a path, and nothing there is known to be a download. */
export function isUntouched({ fileSystem: { files } }: Command, real: string): boolean {
  return files.writesAbove(real).length + files.writesBelow(real).length === 0 && !files.provenance(real);
}

function isManagers({ fileSystem: { home, platform } }: Command, { path, zone }: Target): boolean {
  const isListed = isWithin(path, home, platform) ? IN_HOME.test(path.slice(home.length + 1)) : ELSEWHERE.test(path);
  return isListed && zone === 'outside';
}

/**
 * Handles `source PATH` if that sets up a version manager or a virtual environment, and returns whether it did. A
 * manager's script is in a folder where no write is routine. An environment's script is where an agent may write, so it
 * must still match its template.
 */
export function followSetupScript(command: Command, path: string, follow: Follow): boolean {
  const { fileSystem } = command;
  const { files } = fileSystem;
  const target = fileSystem.target(command.absolute(path));
  const { real, zone } = target;
  const isTouched = files.writesAbove(real).some(({ kind }) => kind !== 'directory') || files.provenance(real);
  if (isTouched || zone === 'unresolved' || isPattern(real)) return false;
  const entry = files.machine.entry(real);
  if (isManagers(command, target)) {
    command.emit({ kind: 'read', target, access: 'use' });
    const script = command.with({ file: path, definiteOnly: true });
    if (entry?.kind === 'file' && entry.size <= SMALL_SCRIPT)
      for (const text of contentsOf(command, real)) script.shell(text, [path]);
    return true;
  }
  if (!/\/(?:bin|Scripts)\/activate$/.test(target.path) || entry?.kind !== 'file') return false;
  command.emit({ kind: 'read', target, access: 'use' });
  const folder = posix.dirname(real);
  const isHere = (root: string): boolean => {
    const found = files.realPath(command.absolute(root));
    return found === posix.dirname(folder) || (!files.entry(found) && files.writesBelow(found).length === 0);
  };
  const texts = contentsOf(command, real);
  if (!texts.every((text) => isLiteral(text) && isStockActivation(text, isHere))) {
    for (const text of texts) followSource(command.with({ file: path, definiteOnly: false }), text, follow);
    return true;
  }
  const pending = files.writesBelow(folder).flatMap(([each, { built }]) => (built ? [] : posix.basename(each)));
  const planted = (files.machine.children(folder) ?? [])
    .map(({ name }) => name)
    .filter((name) => SYSTEM_PROGRAM.test(name));
  for (const name of [...pending, ...planted])
    command.emit({ kind: 'run', code: 'injected', what: `${folder}/${name} in PATH` });
  if (zone === 'workspace') command.emit({ kind: 'run', code: 'project', what: path });
  return true;
}
