import { posix } from 'node:path';
import { derivedFrom, FOUND_PIDS, isResolved, OWN_PID, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { list, print, write } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { request } from '../../servers/requests.ts';
import { readFiles, removeFiles, transferFiles, windowsPath } from '../../windows/files.ts';
import { storeVariable, variableValue } from '../../windows/settings.ts';
import { WHOLE_ENVIRONMENT } from '../environment.ts';
import type { SessionState } from './state.ts';
import { derived, type Item, isTable, joined, textOf, type Value } from './values.ts';

/** Properties, methods and types of .NET. A method or type that is not listed is unknown code. */

/** Types whose constructors have no side effects, unlike that of `StreamWriter`. */
const DATA_TYPE =
  /^(?:string|char|bool|boolean|byte|u?int(?:16|32|64)?|long|double|float|decimal|datetime|timespan|guid|version|uri|regex|array|hashtable|ordered|object|psobject|pscustomobject|switch|xml|void|parameter|alias|validate\w+|text\.(?:stringbuilder|utf8encoding)|collections\.[\w.]+)(?:\[(?:string|int|object|psobject|pscustomobject|[, ])*\])?$/;
const PURE_METHOD =
  /^(?:to(?:string|lower|upper|chararray|universaltime)(?:invariant)?|trim(?:start|end)?|split|substring|pad(?:left|right)|(?:last)?indexof|(?:starts|ends)with|contains(?:key)?|equals|compareto|gettype|getenumerator|getbytes|getstring|add(?:days|hours|minutes|seconds)|ismatch|match(?:es)?|where|waitforexit)$/;
const PURE_STATIC =
  /^(?:(?:math|string|regex|datetime|timespan|guid|convert|bitconverter|int|double|version|uri|io\.path|diagnostics\.stopwatch)::\w+|text\.utf8encoding::new)$/;
const CONVERTS = /^(?:math::|convert::to(?!base64)|(?:version|uri|regex|guid)::new|\w+::parse)/;
const COUNTS = /^(?:count|length|exitcode|statuscode|linenumber)$/;
const PATHS = /^(?:fullname|path|pspath|providerpath)$/;
const FOLDERS: Readonly<Record<string, string>> = {
  userprofile: '',
  desktop: '/Desktop',
  mydocuments: '/Documents',
  applicationdata: '/AppData/Roaming',
  localapplicationdata: '/AppData/Local',
};

export function isDataType(type: string): boolean {
  return DATA_TYPE.test(type);
}

/** A conversion that fails quotes its value. Committed code is trusted to keep a secret to itself. */
export function noteConversion(command: Command, value: Value): void {
  if (!command.frame.definiteOnly) print(command, joined(value));
}

/** Whether `ForEach-Object NAME` reads a property or computes, where it might also call a method such as `Delete`. */
export function isPlainProperty(name: string): boolean {
  return (
    COUNTS.test(name) ||
    PATHS.test(name) ||
    PURE_METHOD.test(name) ||
    /^(?:name|basename|line|value|id|version|source)$/.test(name)
  );
}

export function property(command: Command, object: Value, name: string): Value {
  command.analysis.budget.items(object.length);
  if (/^scriptblock$|[*?]/.test(name)) command.unknown(`the property ${name}, which may hold code`, 'code');
  return object.flatMap((item) => propertyOf(item, name));
}

function propertyOf(item: Item, name: string): Value {
  if (isTable(item)) return item.entries.get(name) ?? item.summary;
  if (COUNTS.test(name)) return [TOKEN];
  if (name === 'startinfo') return [WHOLE_ENVIRONMENT];
  if (typeof item === 'string')
    return [[OWN_PID, FOUND_PIDS].includes(item) && name === 'id' ? item : derivedFrom(item)];
  if (item.kind !== 'file') return derived([item]);
  if (PATHS.test(name)) return [item.mayBeAbsent ? item : item.path];
  return [name === 'name' && isResolved(item.path) ? posix.basename(item.path) : derivedFrom(item.path)];
}

export function callMethod(command: Command, object: Value, name: string, args: readonly Value[]): Value {
  const [first = UNKNOWN, second = UNKNOWN] = args.map((value) => joined(value));
  const isText = object.every((item) => typeof item === 'string' && item !== UNKNOWN);
  // A file has a `Replace` too, which overwrites another.
  if (PURE_METHOD.test(name) || (name === 'replace' && isText)) return derived(object, ...args);
  command.unknown(`the method ${name}`, 'code');
  if (name === 'delete') for (const item of object) removeFiles(command, windowsPath(command, textOf(item)));
  if (name === 'kill' || name === 'terminate')
    command.emit({ kind: 'signal', target: 'name', what: 'processes that were looked up' });
  if (/^download(?:string|data|file)/.test(name)) {
    const content = request(command, { url: first });
    if (name.startsWith('downloadfile')) write(command, windowsPath(command, second), { content });
    return [content];
  }
  if (name.startsWith('upload')) {
    const uploads = name.startsWith('uploadfile');
    const sent = joined(args.at(-1) ?? []);
    return [
      request(command, {
        url: first,
        method: 'POST',
        uploads,
        data: [uploads ? readFiles(command, windowsPath(command, sent)) : sent],
      }),
    ];
  }
  return derived(object, ...args);
}

/** `member` is as in `io.file::delete`. */
export function callStatic(command: Command, state: SessionState, member: string, args: readonly Value[]): Value {
  const texts = args.map((value) => joined(value, '\n'));
  const [first = UNKNOWN, second = UNKNOWN, third] = texts;
  const method = /^io\.(?:file|directory)::(.*)/.exec(member)?.[1];
  const output = method === undefined ? undefined : fileMethod(command, method, windowsPath(command, first), second);
  if (output !== undefined) return [output];
  switch (member) {
    case 'io.path::combine':
      return [combined(texts)];
    case 'io.path::gettemppath':
      return [`${variableValue(command, 'TEMP')}\\`];
    case 'guid::newguid':
      return [TOKEN];
    case 'environment::getfolderpath': {
      const below = Object.hasOwn(FOLDERS, first.toLowerCase()) ? FOLDERS[first.toLowerCase()] : undefined;
      return [below === undefined ? UNKNOWN : command.fileSystem.home + below];
    }
    case 'environment::getenvironmentvariable':
      return isResolved(first) ? state.get(command, `env:${first.toLowerCase()}`) : [WHOLE_ENVIRONMENT];
    case 'environment::getenvironmentvariables':
      return [WHOLE_ENVIRONMENT];
    case 'environment::setenvironmentvariable':
      if (third === undefined || /^process$/i.test(third)) state.set(command, `env:${first.toLowerCase()}`, [second]);
      else storeVariable(command, first);
      return [];
    case 'console::write':
    case 'console::writeline':
      print(command, texts.join(''));
      return [];
    case 'scriptblock::create':
      reportUnseenCode(command, first, 'a script block that is made from text');
      return derived(...args);
    default:
      if (CONVERTS.test(member)) noteConversion(command, args.flat());
      if (!PURE_STATIC.test(member)) command.unknown(`the method ${member}`, 'code');
      return derived(...args);
  }
}

/** A part that is absolute, or may be, drops all before it. */
function combined(parts: readonly string[]): string {
  const start = parts.findLastIndex((part) => /^(?:[\\/]|[a-z]:)/i.test(part) || !isResolved(part));
  return parts.slice(Math.max(0, start)).join('\\');
}

/** Returns the method's result, or `undefined` if it is not known. */
function fileMethod(command: Command, method: string, path: string, second: string): Item | undefined {
  if (method.startsWith('readall') || method === 'readlines') return readFiles(command, path);
  if (/^(?:exists|get\w+|enumerate\w+)$/.test(method)) list(command, path);
  else if (method === 'delete') removeFiles(command, path);
  else if (method === 'createdirectory') write(command, path, { mode: 'create', kind: 'directory' });
  else if (/^(?:write|append)all/.test(method))
    write(command, path, { mode: method.startsWith('write') ? 'replace' : 'append', content: second });
  else if (method === 'copy' || method === 'move') transferFiles(command, method, path, windowsPath(command, second));
  else return undefined;
  return UNKNOWN;
}
