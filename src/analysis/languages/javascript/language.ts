import { derivedFrom, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import * as data from '../behaviours/data.ts';
import { query } from '../behaviours/databases.ts';
import * as files from '../behaviours/files.ts';
import { send } from '../behaviours/network.ts';
import * as paths from '../behaviours/paths.ts';
import * as processes from '../behaviours/processes.ts';
import { type Behaviour, INTRINSIC, type Language, type Property, Table } from '../language.ts';
import { api, DATA, NULL, texts } from '../values.ts';
import * as js from './behaviours.ts';
import { load } from './imports.ts';
import { javaScriptComments, parseJavaScript } from './statements.ts';

const { READER, WRITER } = files;
const { URL_TYPE } = js;

/** Adds the `Sync` variant of each of these `fs` functions. */
const fs = (names: string): string => `fs.${names}|${names.replaceAll('|', 'Sync|')}Sync`;
const deno = (names: string): string => fs(names).replace('fs', 'Deno');

const FUNCTIONS = new Table<Behaviour>({
  ...data.INTRINSICS,
  [`${INTRINSIC.load} require`]: load,
  'module.createRequire': () => api('require'),
  'eval Function vm.runInThisContext|runInNewContext|runInContext|Script|compileFunction': processes.evaluateCode,

  'Number parseInt parseFloat Number.* Math.*': data.toNumber,
  'BigInt process.exit Deno.exit crypto.randomInt': data.quoting(data.toNumber),
  [`Boolean isNaN isFinite Date.now|parse|UTC Array.isArray Object.hasOwn|is
    performance.now process.hrtime|uptime Buffer.byteLength|isBuffer crypto.randomUUID path.isAbsolute clearTimeout clearInterval`]:
    data.measure,
  [`String ${URL_TYPE}.toString`]: data.asText,
  [`JSON.stringify Date Error TypeError RangeError SyntaxError String.fromCharCode|fromCodePoint|raw structuredClone atob btoa
    encodeURI encodeURIComponent decodeURI decodeURIComponent URLSearchParams URLSearchParams().get|getAll|has|keys|values|entries|toString
    Symbol TextEncoder Buffer.from util.inspect|format|isDeepStrictEqual|stripVTControlCharacters querystring.parse|stringify
    Dirent().isFile|isDirectory|isSymbolicLink ${READER}.setEncoding|resume|close|read ${WRITER}.close`]: data.derive,
  [`JSON.parse RegExp TextDecoder Intl.* ArrayBuffer Uint8Array Uint16Array Uint32Array Int32Array Float32Array Float64Array AbortSignal.timeout
    Buffer.concat|alloc util.styleText crypto.randomBytes
    zlib.gzipSync|gunzipSync|inflateSync|deflateSync|brotliCompressSync|brotliDecompressSync path.relative|extname|parse require.resolve
    os.platform|arch|type|release|cpus|totalmem|freemem|hostname|availableParallelism|loadavg|uptime|version|machine process.memoryUsage fs.close|closeSync
    <yaml>.parse|parseDocument|parseAllDocuments|stringify|load|loadAll|dump <semver>.*`]: data.quoting(data.derive),
  'crypto.createHash|createHmac': data.namedDigest,
  'Array Object.fromEntries|groupBy Promise.allSettled': data.compute,
  'util.parseArgs': data.parseArguments,
  'Object.freeze Promise.resolve|all util.promisify': data.same,
  'Object.keys|getOwnPropertyNames': data.keys,
  'Object.values': data.values,
  'Object.entries': data.entries,
  'Object.assign': data.merge,
  'Array.from Set': js.listFrom,
  'Map WeakMap': data.compute,
  Promise: js.promise,
  '<resolve>': js.resolve,
  'setTimeout setInterval setImmediate queueMicrotask process.nextTick': js.later,

  'console.log|info|debug|dir|table|group|groupEnd|time|timeEnd process.stdout.write': data.show,
  'console.error|warn|trace process.stderr.write': data.warn,
  'console.assert Promise.reject assert assert.*': data.fail,
  'readline.createInterface': js.lines,

  [`${fs('readFile|readJson')} ${deno('readFile|readTextFile')}`]: files.readFile,
  [`${fs('writeFile|outputFile')} ${deno('writeFile|writeTextFile')} Bun.write`]: files.writeFile('replace'),
  [fs('appendFile')]: files.writeFile('append'),
  [`${fs('open')} fs.createReadStream`]: files.open('r'),
  'fs.createWriteStream': files.open('w'),
  [`${WRITER}.write|end|writeFile`]: files.writeOpened,
  'fs.writeSync': js.writeDescriptor,
  [`${fs('exists|pathExists|stat|lstat|access|readlink|realpath')} ${deno('stat|lstat|readDir')}`]: files.inspect,
  [fs('readdir')]: js.readFolder,
  [fs('glob')]: files.glob,
  [fs('unlink')]: files.removeFile,
  [`${fs('rm|rmdir')} ${deno('remove')}`]: files.removeAsAsked,
  [`${fs('remove|emptyDir')} <rimraf> <rimraf>.sync|rimraf|rimrafSync`]: files.removeTree,
  [`${fs('mkdir|ensureDir')} ${deno('mkdir')}`]: files.makeFolder,
  [fs('mkdtemp')]: files.makeFolderAt((call) =>
    texts(...call.texts(0).map((prefix) => `${prefix}tmp.${paths.madeUp(call)}`)),
  ),
  [fs('utimes')]: files.touch,
  [fs('truncate')]: files.truncate,
  [`${fs('chmod|chown')} ${deno('chmod|chown')}`]: files.setAttributes,
  [`${fs('copyFile')} ${deno('copyFile')}`]: files.copyFile,
  [fs('cp|copy')]: files.copyTree,
  [`${fs('rename|move')} ${deno('rename')}`]: files.rename,
  [fs('symlink')]: files.symbolicLink,
  [fs('link')]: files.hardLink,
  'process.chdir Deno.chdir': files.changeFolder,

  'path.join|normalize': js.joinPath,
  'path.resolve': js.absolutePath,
  'path.dirname': paths.pathFrom(([path = UNKNOWN]) => paths.parentOf(path)),
  'path.basename': paths.pathFrom(([path = UNKNOWN, end]) => (end ? derivedFrom(path) : paths.nameOf(path))),
  'os.homedir': paths.home,
  'os.tmpdir': paths.tempFolder,
  'process.cwd Deno.cwd': paths.workingFolder,
  'URL url.URL': data.quoting(js.makeUrl),
  'url.fileURLToPath': paths.pathFrom(([url = UNKNOWN]) => url.replace(/^file:\/\//, '')),
  'url.pathToFileURL': paths.typed(
    URL_TYPE,
    paths.pathFrom(([path = UNKNOWN], command) => `file://${command.absolute(path)}`),
  ),

  'child_process.exec|execSync': processes.shell({ captures: true }),
  'child_process.spawn|spawnSync|execFile|execFileSync|fork': js.spawn,
  'process.kill Deno.kill': processes.signal,
  [`${INTRINSIC.environment}.get`]: processes.getVariable,
  [`${INTRINSIC.environment}.toObject process.report.getReport`]: processes.copyEnvironment,

  'fetch http.get https.get': send(),
});

const PROPERTIES = new Table<Property>({
  'process.env Deno.env Bun.env import.meta.env': processes.environment,
  'process.argv Bun.argv': (run) => run.heap.strings(run.start, run.start.argv),
  'Deno.args': (run) => run.heap.strings(run.start, run.start.argv.slice(2)),
  'process.stdin': files.standardInput,
  'process.execPath': () => texts('node'),
  'require.main import.meta.main': (run) => (run.isImported ? NULL : DATA),
  'process.pid': () => texts(TOKEN),
  'fs.promises': () => api('fs'),
  'path.posix': () => api('path'),
  'buffer.Buffer': () => api('Buffer'),
  'path.sep': () => texts('/'),
  'os.EOL': () => texts('\n'),
  '__filename import.meta.filename': paths.ownFile,
  '__dirname import.meta.dirname': (run) => texts(paths.ownFolder(run)),
  'import.meta.url': (run) => texts(`file://${run.scope.module.path ?? `${run.command.cwd}/-`}`),
  [`${URL_TYPE}.href Dirent().name`]: (_, subject = UNKNOWN) => texts(subject),
  [`${URL_TYPE}.pathname`]: (_, url = UNKNOWN) =>
    texts(url.startsWith('file:///') ? url.slice('file://'.length) : derivedFrom(url)),
  [`${URL_TYPE}.host|hostname|origin|port|protocol|search|hash`]: (_, url) => texts(derivedFrom(url)),
  [`${URL_TYPE}.searchParams`]: (_, url) => api('URLSearchParams()', derivedFrom(url)),
  [`NaN Infinity Math.PI|E Number.MAX_SAFE_INTEGER|EPSILON process.version|versions|platform|arch|release process.stdout.isTTY|columns
    ${READER}.isTTY fs.constants path.delimiter Deno.version`]: () => DATA,
});

const METHODS = new Table<Behaviour>({
  'push unshift add set': data.insert,
  'sort reverse': js.callingBack(data.rearrange),
  'splice fill': js.splice,
  'pop shift delete clear': data.take,
  'toSorted toReversed': js.callingBack(data.reorder),
  slice: data.slice,
  at: data.pick,
  map: data.mapEach,
  'filter forEach some every findIndex findLastIndex': data.filterEach,
  'find findLast': js.find,
  'reduce reduceRight': js.callingBack(data.compute),
  'concat flat flatMap': js.flattened,
  get: data.lookUp,
  'keys values entries': data.compute,
  join: data.join(0, 1),
  split: data.split,
  trim: data.trim,
  'toString valueOf': data.asText,
  'then catch finally': js.whenSettled,
  'on once': js.listen,
  'query execute $executeRawUnsafe $queryRawUnsafe': query,
  'includes has': data.includes,
  [`hasOwnProperty indexOf lastIndexOf startsWith endsWith test search localeCompare toFixed toPrecision isFile isDirectory isSymbolicLink
    getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds getTimezoneOffset getUTCFullYear getUTCMonth getUTCDate getUTCDay getUTCHours getUTCMinutes toISOString equals`]:
    data.measure,
  [`toLowerCase toUpperCase trimStart trimEnd padStart padEnd repeat replace replaceAll match matchAll exec substring substr charAt charCodeAt codePointAt
    normalize toLocaleString toLocaleDateString toLocaleTimeString toUTCString toJSON toJS format encode decode update digest subarray
    readUInt8 readUInt16BE readUInt16LE readUInt32BE readUInt32LE json text arrayBuffer setEncoding resume`]:
    data.derive,
});

export const JAVASCRIPT: Language = {
  name: 'javascript',
  parse: parseJavaScript,
  findComments: javaScriptComments,
  enter(run) {
    const { heap, scope } = run;
    const exports = [heap.collection(scope, 'record', new Map())];
    const module = heap.collection(scope, 'record', new Map([['exports', exports]]));
    for (const name of ['exports', '<exports>']) run.set(scope.variable(name), exports);
    run.set(scope.variable('module'), [module]);
    return () => {
      const [, ...replacements] = heap.read(heap.field(module, 'exports'));
      return replacements.length > 0 ? replacements : exports;
    };
  },
  functions: FUNCTIONS,
  properties: PROPERTIES,
  methods: METHODS,
  reflective: /^(?:constructor|prototype|__\w+__|caller|callee|mainModule)$/,
};
