import { posix } from 'node:path';
import type { Command } from '../../engine/command.ts';
import { mayExist } from '../../languages/modules.ts';
import defer * as python from '../../languages/python/language.ts';
import { followTask, riskyWordIn, runUnseenTask } from '../../tasks/unseen.ts';
import type { EntryPoint } from '../toolchains/declared.ts';
import { runScript } from './start.ts';

/** Follows a program that the project declares as its own, with the command's arguments. */
export function runEntryPoint(command: Command, { folder, target, language }: EntryPoint): void {
  const { program, args } = command;
  const [module = '', main = ''] = target.split(':');
  const stem = module.replaceAll('.', '/');
  const places =
    language === 'python' ? ['', 'src/'].flatMap((top) => [`${top}${stem}.py`, `${top}${stem}/__init__.py`]) : [target];
  const file = places.map((place) => posix.join(folder, place)).find((path) => mayExist(command, path));
  if (file === undefined) return void runUnseenTask(command, program, args);
  command.runsProjectCode();
  if (language === 'javascript')
    return void command.run([/\.[cm]?[jt]sx?$/.test(file) ? 'node' : 'env', file, ...args]);
  const follow = (): string =>
    runScript(command, python.PYTHON, file, [file, ...args], { main: /^[\w.]+/.exec(main)?.[0] });
  followTask(command, riskyWordIn([program, ...args]) ?? program, follow);
}
