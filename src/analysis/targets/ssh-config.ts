import { isPattern } from '../../core/paths/glob.ts';
import { expandHome } from '../../core/paths/path.ts';
import { matches, starPattern } from '../../core/text/wildcard.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { type Destination, flagValue, named, settingsIn } from './destination.ts';

const MAX_INCLUDE_DEPTH = 3;

/** A host as ssh is given it, with the one that the settings lead it to. */
export function sshDestination(command: Command, alias: string): Destination {
  const given = /^(?:ssh|scp|sftp)$/.test(command.program) ? flagValue(command.args, '-F') : undefined;
  const paths = given === undefined ? [`${command.fileSystem.home}/.ssh/config`, '/etc/ssh/ssh_config'] : [given];
  const [host] = paths.flatMap((path) => hostNamesIn(command, path, alias, 0));
  return named('host', alias, host?.replaceAll('%h', alias));
}

/** The `HostName`s that hold for an alias, in order. ssh takes the first. */
function hostNamesIn(command: Command, path: string, alias: string, depth: number): string[] {
  const found: string[] = [];
  let applies = true;
  for (const line of settingsIn(command, path).join('\n').split('\n')) {
    const [keyword, ...values] = splitWords(line.replace(/#.*|["=]/g, ' '));
    const name = keyword?.toLowerCase();
    if (name === 'host') applies = isSelected(alias, values);
    else if (name === 'match')
      applies = /^(?:original)?host$/i.test(values[0] ?? '') && isSelected(alias, values[1]?.split(',') ?? []);
    else if (applies && name === 'hostname') found.push(...values.slice(0, 1).map((host) => host.toLowerCase()));
    else if (applies && name === 'include' && depth < MAX_INCLUDE_DEPTH)
      for (const file of values.flatMap((value) => includedFiles(command, value)))
        found.push(...hostNamesIn(command, file, alias, depth + 1));
  }
  return found;
}

function includedFiles(command: Command, value: string): readonly string[] {
  const { home, files } = command.fileSystem;
  const path = command.in(`${home}/.ssh`).absolute(expandHome(value, home));
  return isPattern(path) ? (files.matches(path) ?? []) : [path];
}

function isSelected(alias: string, patterns: readonly string[]): boolean {
  const fits = (pattern: string): boolean => {
    const text = [...pattern.toLowerCase()];
    return matches(
      starPattern(text.join('')).map((element, index) => (text[index] === '?' ? () => true : element)),
      alias,
    );
  };
  return patterns.some(fits) && !patterns.some((pattern) => pattern.startsWith('!') && fits(pattern.slice(1)));
}
