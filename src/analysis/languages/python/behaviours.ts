import { FETCHED, isLiteral, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { elementsOf, flatten, memberOf, noteQuoted, resolveApi, textsOf } from '../access.ts';
import { compute, derive, elements, input, notFollowed, rows, show, split, warn } from '../behaviours/data.ts';
import { foldersOf, namesIn, readFile, rename, writeTo } from '../behaviours/files.ts';
import { send } from '../behaviours/network.ts';
import { parentOf as folderOf, nameOf, pathFrom } from '../behaviours/paths.ts';
import { commandLines, launch } from '../behaviours/processes.ts';
import { type Behaviour, type Call, INTRINSIC } from '../language.ts';
import { resolvePath } from '../operators.ts';
import { api, combinations, DATA, type Item, isNull, NULL, texts, union, type Value } from '../values.ts';

/** Behaviours that only Python's library has. */

export const PATH = 'pathlib.Path()';

export const joinPath = pathFrom((parts) => resolvePath(parts) || '.');

/** The parent of a `Path`, in which a `.` is no part of its own. */
export function parentOf(path: string): string {
  return folderOf(path.replace(/\/\.(?=\/|$)/g, '/').replace(/\/{2,}/g, '/'));
}

export const prompt: Behaviour = (call) => {
  warn(call);
  return input(call);
};

/** `py_compile.compile(file)`, whose errors quote the file. */
export const checkSyntax: Behaviour = (call) => (call.argument(1, 'cfile') ? notFollowed(call) : readFile(call));

function writeInto(call: Call, file: Value, content: string): Value {
  const { run } = call;
  const write = (item: Item): Value =>
    item.kind === 'api' ? memberOf(run, item, 'write') : run.unknown(`the file that ${call.name} writes to`);
  return call.invoke(file.flatMap(write), texts(content));
}

export const print: Behaviour = (call) => {
  const file = call.args.named.get('file')?.filter((item) => !isNull(item));
  if (!file?.length) return show(call);
  return writeInto(call, file, flatten(call.run, union(...call.args.positional, call.option('sep', 'end') ?? [])));
};

/** `json.dump(value, file)`. */
export const dump: Behaviour = (call) => {
  const file = call.argument(1, 'fp', 'stream');
  const content = flatten(call.run, union(call.argument(0, 'obj', 'data') ?? [], call.option('default', 'cls') ?? []));
  return file ? writeInto(call, file, content) : texts(content);
};

function isKept(output: Item): boolean {
  return output.kind !== 'api' || !output.name.startsWith('sys.');
}

export function subprocess(captures: boolean): Behaviour {
  return (call) => {
    const lines = commandLines(call, call.argument(0, 'args') ?? DATA);
    const isCaptured = captures || call.mayBe('capture_output') || (call.option('stdout')?.every(isKept) ?? false);
    if (call.args.positional.length > 1) call.run.unknown(`the settings of ${call.name}`);
    const isSure = call.option('shell')?.every((item) => item.kind === 'constant' && item.text === 'true');
    // A shell takes only the first word of a list for its script.
    const scripts = lines.map((line) => line.slice(0, 1));
    return union(
      call.mayBe('shell') ? launch(call, { lines: scripts, shell: true, captures: isCaptured }) : [],
      isSure ? [] : launch(call, { lines, shell: false, captures: isCaptured }),
    );
  };
}

/** `os.execvp(program, arguments)`. */
export const replaceProcess: Behaviour = (call) => {
  const listed = call.name.includes('execl')
    ? call.run.heap.tuple(call.site, call.args.positional.slice(1))
    : (call.argument(1) ?? DATA);
  const lines = call
    .texts(0)
    .flatMap((program) => commandLines(call, listed).map((line) => [program, ...line.slice(1)]));
  return launch(call, { lines, shell: false, captures: false });
};

/** What may follow the program's name in `sys.argv`. */
function ownArguments(call: Call): string[][] {
  return commandLines(call, resolveApi(call.run, 'sys.argv')).map((line) => line.slice(1));
}

/** `runpy.run_module(name)` and `run_path(file)`. That code shares the interpreter, so it is not fully followed. */
export const runAsProgram: Behaviour = (call) => {
  const start = call.name.endsWith('path') ? ['python3'] : ['python3', '-m'];
  const lines = call
    .texts(0, 'mod_name', 'path_name')
    .flatMap((name) => ownArguments(call).map((tail) => [...start, name, ...tail]));
  launch(call, { lines, shell: false, captures: false });
  return notFollowed(call);
};

/** `pip.main(arguments)`, which without any takes the script's own. */
export const runPip: Behaviour = (call) => {
  const given = call.argument(0, 'args');
  const tails = given ? commandLines(call, given) : ownArguments(call);
  return launch(call, { lines: tails.map((tail) => ['pip', ...tail]), shell: false, captures: false });
};

export const splitWords: Behaviour = (call) =>
  call.texts(0).some((text) => /['"\\]/.test(text)) ? derive(call) : split(call);

export const download: Behaviour = (call) => {
  call.invoke(api('urllib.request.urlopen'), call.argument(0, 'url') ?? DATA);
  writeTo(call, call.texts(1, 'filename'), FETCHED);
  return DATA;
};

/** Creating a request object counts as sending it, so `urlopen` has nothing more to report. */
export const prepareRequest: Behaviour = (call) => {
  send()(call);
  return call.texts(0, 'url').flatMap((url) => api('urllib.request.Request()', url));
};

export function globBelow(prefix: string): Behaviour {
  return (call) => {
    const patterns = call.name.endsWith('iterdir') ? ['*'] : call.texts(1, 'pattern');
    const found = combinations([call.texts(0), patterns]).flatMap(([folder = UNKNOWN, pattern]) =>
      namesIn(call, [folder], prefix + pattern).flatMap((name) => api(PATH, `${folder}/${name}`)),
    );
    return call.run.heap.list(call.site, found);
  };
}

export const walk: Behaviour = (call) => {
  const tops = foldersOf(call);
  const names = call.run.heap.list(
    call.run.heap.at(call.site, 'names', Object),
    texts(...namesIn(call, tops, '**/*').map(nameOf)),
  );
  return rows(call, [texts(...tops.map((top) => `${top}/**`)), names, names]);
};

/** `map(f, items)` and `filter(f, items)`. */
export const mapOver: Behaviour = (call) => {
  const columns = call.args.positional.slice(1).map((_, index) => elements(call, index + 1));
  const callee = call.argument(0) ?? DATA;
  const results = callee.some(isNull) && callee.length === 1 ? DATA : call.invoke(callee, ...columns);
  if (call.args.more) compute(call);
  return call.run.heap.list(call.site, call.name === 'map' ? results : (columns[0] ?? DATA));
};

export const enumerate: Behaviour = (call) => rows(call, [texts(TOKEN), elements(call)]);

export const zip: Behaviour = (call) =>
  call.args.more
    ? compute(call)
    : rows(
        call,
        call.args.positional.map((column) => elementsOf(call.run, column)),
      );

export const dictionary: Behaviour = (call) => {
  const { heap } = call.run;
  const others = union(...call.args.positional, call.args.more ?? []);
  const rest = others.length > 0 ? texts(flatten(call.run, others, { escapes: true })) : [];
  return [heap.collection(call.site, 'record', call.args.named, rest)];
};

/** A decorator that leaves a definition as it is, with or without settings of its own. */
export const decorate: Behaviour = (call) =>
  call.name !== 'functools.wraps' && call.argument(0)?.some(({ kind }) => kind === 'function' || kind === 'class')
    ? (call.argument(0) ?? NULL)
    : api('staticmethod');

export const argumentParser: Behaviour = (call) =>
  call.option('fromfile_prefix_chars') ? notFollowed(call) : compute(call);

export const attribute: Behaviour = (call) => {
  const found = (call.argument(0) ?? []).flatMap((item) =>
    call.texts(1).map((name) => (isLiteral(name) ? memberOf(call.run, item, name) : call.run.unknown('getattr'))),
  );
  return union(...found, call.argument(2) ?? []);
};

export const format: Behaviour = (call) => {
  // A nested field, as in `{0:{1}}`, becomes a format specification, and an error would quote it.
  if (call.texts(0).some((template) => /\{\w*(?:!\w)?:[^{}]*\{/.test(template))) noteQuoted(call.run, [call.derived()]);
  const filled = combinations(call.args.positional.map((value) => textsOf(call.run, value))).map(
    ([template = '', ...parts]) =>
      /[{}]/.test(template.replaceAll('{}', '')) || !isLiteral(template) || call.args.more
        ? call.derived()
        : template.replaceAll('{}', () => parts.shift() ?? UNKNOWN),
  );
  return texts(...filled);
};

/** `replace` with one argument is `Path.replace`, which moves a file. With more, it is the string method. */
export const replace: Behaviour = (call) => {
  const moves = call.args.named.has('target') || (call.args.positional.length < 3 && call.args.named.size === 0);
  return moves ? rename(call) : derive(call);
};

export const fetchSecret: Behaviour = (call) => {
  notFollowed(call);
  return texts(SECRET);
};

/** A stream's `read` takes a size. If it is given a path, it is the `read` of a configuration parser. */
export const readMethod: Behaviour = (call) => {
  const paths = call.argument(1)?.filter((item) => item.kind === 'text' && /[./]/.test(item.text)) ?? [];
  return paths.length > 0 ? call.invoke(api('the method read'), paths) : derive(call);
};

export const dynamicImport: Behaviour = (call) => {
  const names = call.texts(0, 'name');
  const loaded = call.invoke(api(INTRINSIC.load), texts(...names));
  if (call.args.positional.length + call.args.named.size > 1) call.run.unknown(`the settings of ${call.name}`);
  if (call.name !== '__import__') return loaded;
  return call.invoke(api(INTRINSIC.load), texts(...names.map((name) => name.replace(/\..*/, ''))));
};
