import { posix } from 'node:path';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { at, parseJson } from '../../packages/data.ts';
import { followTaskFile, listOf, nearestFile, parsed } from '../../tasks/files.ts';
import { givenArguments, runWithArguments } from '../../tasks/steps.ts';
import { followTask, runUnseenTask } from '../../tasks/unseen.ts';
import { runUnreadFile, runUnreadInput, runUnreadSource } from '../interpreters/unread.ts';
import type { Line, LineHandlers } from '../program.ts';
import { runPreferring } from './installed.ts';

/** Follows scripts of `composer.json`, in which `@name` is another script and `A::b` is the project's PHP. */
function runComposerScripts(command: Command, names: readonly string[], args: readonly string[] = []): boolean {
  const path = nearestFile(command, ['composer.json']);
  let found = false;
  if (path === undefined) return found;
  followTaskFile(command, path, (text, file) => {
    const scripts = at(parsed(file, text, parseJson), 'scripts');
    const task = givenArguments(file, command, args).in(posix.dirname(path));
    const pending = new Set(names);
    for (const name of pending) {
      for (const line of listOf(at(scripts, name)).map(String)) {
        found = true;
        const callee = /^@(?!php |composer |putenv )(\S+)/.exec(line)?.[1];
        if (callee !== undefined) pending.add(callee);
        else if (/^[\w\\]+::\w+$/.test(line)) task.runsProjectCode(line);
        else runWithArguments(task, line.replace(/^@putenv/, 'export').replace(/^@/, ''), args);
      }
    }
  });
  return found;
}

/** Composer takes the start of one of its own commands for the command. */
const OWN_COMMANDS =
  splitWords(`archive browse bump clear-cache config create-project exec global init install reinstall
  remove require run-script self-update update`);
const INSTALL_EVENTS = ['install-cmd', 'update-cmd', 'autoload-dump'].flatMap((name) => [
  `pre-${name}`,
  `post-${name}`,
]);
const HARMLESS_SETTING =
  /^(?:memory_limit|xdebug\.mode|pcov\.enabled|error_reporting|display_errors|max_execution_time|zend\.assertions)=/;

function runScript({ command, words, options }: Line): void {
  const isNamed = /^run(?:-script)?$/.test(words[0] ?? '');
  const [name = '', ...args] = [...(isNamed ? [] : words), ...options.operands].filter((word) => word !== '--');
  if (name.startsWith('-') || (!isNamed && OWN_COMMANDS.some((each) => each.startsWith(name))))
    command.unknown(`the argument ${name} of composer`);
  followTask(command, name, () => runComposerScripts(command, [name], args) || runUnseenTask(command, name, args));
}

function php({ command, options }: Line): string | undefined {
  const [script, ...args] = [...options.values('-f'), ...options.operands];
  const setting = options.values('-d').find((each) => !HARMLESS_SETTING.test(each));
  if (setting !== undefined) command.unknown(`the setting ${setting} of php`);
  const source = options.value('-r');
  if (source !== undefined) return void runUnreadSource(command, source);
  if (script === undefined) {
    const readsCode = options.flags.every(({ name }) => name === '-d' || name === '-n' || name === '-t');
    return void (readsCode && runUnreadInput(command));
  }
  if (options.has('-l')) return [script, ...args].map((path) => read(command, path)).join('');
  const name = posix.basename(script, '.phar');
  const isTool = /^(?:artisan|composer)$/.test(name) || script.includes('vendor/bin/');
  if (!isTool && !script.endsWith('bin/console')) return void runUnreadFile(command, script, args);
  command.in(script).runsProjectCode(script);
  return command.run([...(isTool ? [] : ['symfony']), name, ...args]);
}

/** Sail hands the tools that it knows to the application's container, and the rest to Compose. */
function sail({ command }: Line): string {
  const [verb = 'ps', ...rest] = command.args;
  const tool = /^(?:artisan|art|a)$/.test(verb)
    ? ['artisan']
    : /^(?:test|tinker)$/.test(verb)
      ? ['artisan', verb]
      : [verb];
  const isCompose = /^(?:up|down|start|stop|restart|build|ps|logs|exec|run|rm)$/.test(verb);
  return command.run(['docker', 'compose', ...(isCompose ? [] : ['exec', 'app']), ...tool, ...rest]);
}

export const PHP: LineHandlers = {
  php,
  sail,
  script: runScript,
  events: ({ command }) => void runComposerScripts(command, INSTALL_EVENTS),
  exec: ({ command, options }) => runPreferring(command, 'vendor/bin', options.operands),
};
