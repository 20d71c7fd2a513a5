import { posix } from 'node:path';
import type { Command } from '../engine/command.ts';
import { contentsOf } from '../files/actions.ts';
import { at, entriesOf, parseJson, textAt } from '../packages/data.ts';
import { followTaskFile, listOf, nearestFile, parsed } from './files.ts';
import { withBinaries } from './package-json.ts';
import { runStep } from './steps.ts';

/** The task graphs of Turborepo and Nx. */

/** The task that an entry of `dependsOn` names, in whichever project. */
function taskOf(need: unknown): string {
  return (textAt(need, 'target') ?? String(need)).replace(/^\^/, '');
}

/** The named tasks and all that `turbo.json` or `nx.json` has them depend on. */
export function dependentTasks(command: Command, config: string, names: readonly string[]): Set<string> {
  const path = nearestFile(command, [config]);
  const settings =
    path === undefined
      ? []
      : contentsOf(command, path).map((text) => parsed(command.with({ file: path }), text, parseJson));
  const tasks = settings.flatMap((each) =>
    ['tasks', 'pipeline', 'targetDefaults'].flatMap((key) => entriesOf(at(each, key))),
  );
  const bare = (name: string): string => name.replace(/^.*#/, '');
  const found = new Set(names);
  for (const name of found) {
    const own = tasks.filter(([key]) => bare(key) === bare(name));
    for (const need of own.flatMap(([, task]) => [...listOf(at(task, 'dependsOn')), ...listOf(at(task, 'with'))]))
      found.add(taskOf(need));
  }
  return found;
}

/** Follows the commands of an Nx target in every `project.json`, and says whether there is such a target. */
export function followTargets(command: Command, name: string, followed = new Set<string>()): boolean {
  if (followed.has(name)) return false;
  followed.add(name);
  const { files } = command.fileSystem;
  const config = nearestFile(command, ['nx.json']);
  // Nx also runs without that file. Its root is then a guess, so a target found there may not be the one that runs.
  const top = command.fileSystem.rootOf(files.realPath(command.cwd)) ?? command.cwd;
  const root = command.in(config === undefined ? top : posix.dirname(config));
  const stored = files.walk(root.cwd, (child) => !child.name.startsWith('.'))?.map(({ path }) => path);
  if (!stored) command.unknown('the projects of a workspace that is too large to search', 'code');
  const paths = [...(stored ?? []), ...files.writesBelow(root.cwd).map(([path]) => path)];
  let found = false;
  const projects = paths.filter((each) => each.endsWith('/project.json'));
  for (const path of new Set(config === undefined ? projects : [config, ...projects])) {
    followTaskFile(root, path, (text, file) => {
      const project = parsed(file, text, parseJson);
      const target = at(project, 'targets', name) ?? at(project, 'targetDefaults', name);
      found ||= target !== undefined;
      const options = at(target, 'options');
      const fill = (line: string): string =>
        line
          .replaceAll('{workspaceRoot}', '.')
          .replaceAll('{projectRoot}', posix.relative(root.cwd, posix.dirname(path)) || '.');
      const task = withBinaries(file.in(fill(textAt(options, 'cwd') ?? '.')));
      for (const step of [at(target, 'command'), at(options, 'command'), at(options, 'commands')].flatMap(listOf))
        runStep(task, fill(textAt(step, 'command') ?? String(step)));
      for (const need of listOf(at(target, 'dependsOn'))) followTargets(command, taskOf(need), followed);
    });
  }
  return found && config !== undefined;
}
