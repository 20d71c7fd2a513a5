import type { Child, Entry, Machine, Repository } from '../../core/machine.ts';
import { isLiteral, REPLACEMENT, UNKNOWN, withoutHoles, withoutHolesIn } from '../../core/text/holes.ts';
import { perObject } from '../../core/util/memo.ts';

/** A link whose target cannot be determined. A path that leads through it is unresolved. */
export const UNKNOWN_LINK: Entry = { kind: 'link', target: `/${UNKNOWN}` };

/**
 * The machine as analysis sees it: no file's text or name, link target, archive member or answer of git holds a hole.
 * A file whose name has a hole's character in it is listed, and found again, under the name with U+FFFD in its place.
 */
export function machineWithoutHoles(machine: Machine): Machine {
  const namesOnDisk = (folder: string, name: string): string[] =>
    (name.includes(REPLACEMENT) ? (machine.children(folder || '/') ?? []) : [])
      .map((child) => child.name)
      .filter((each) => withoutHoles(each) === name);
  const onDisk = (path: string): string =>
    path.includes(REPLACEMENT)
      ? path.split('/').reduce((folder, name) => `${folder}/${namesOnDisk(folder, name)[0] ?? name}`)
      : path;
  const isAmbiguous = (path: string): boolean => {
    const slash = path.lastIndexOf('/');
    return (
      path.includes(REPLACEMENT, slash) && namesOnDisk(onDisk(path.slice(0, slash)), path.slice(slash + 1)).length > 1
    );
  };

  // Lists are long and asked for often, so each is checked once.
  const list = perObject((items: readonly unknown[]) => withoutHolesIn(items));
  const convert = <Value>(value: Value): Value =>
    Array.isArray(value) ? (list(value) as Value) : withoutHolesIn(value);
  const repository = perObject((original: Repository) => {
    const members = Object.entries(original).map(([name, member]) => [
      name,
      typeof member === 'function' ? (...args: unknown[]) => convert(member(...args)) : convert(member),
    ]);
    return Object.fromEntries(members) as Repository;
  });
  const hasLiteralName = ({ name }: Child): boolean => isLiteral(name);

  return {
    ...machine,
    entry: (path) => (isAmbiguous(path) ? UNKNOWN_LINK : convert(machine.entry(onDisk(path)))),
    children(folder) {
      const children = machine.children(onDisk(folder));
      return children?.every(hasLiteralName) ? children : convert(children);
    },
    readText: (path, encoding) => convert(machine.readText(onDisk(path), encoding)),
    isCompiled: (path) => machine.isCompiled(onDisk(path)),
    members: (path, format) => convert(machine.members?.(onDisk(path), format)),
    repository(path) {
      const original = machine.repository(onDisk(path));
      return original && repository(original);
    },
  };
}
