import { isResolved, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { resolveApi } from '../access.ts';
import * as data from '../behaviours/data.ts';
import { query } from '../behaviours/databases.ts';
import * as files from '../behaviours/files.ts';
import { send } from '../behaviours/network.ts';
import * as paths from '../behaviours/paths.ts';
import * as processes from '../behaviours/processes.ts';
import { type Behaviour, INTRINSIC, type Language, type Property, Table } from '../language.ts';
import { api, Cell, type Collection, DATA, texts, union } from '../values.ts';
import * as python from './behaviours.ts';
import { extendSearch, load } from './imports.ts';
import { parsePython, pythonComments } from './statements.ts';

const { PATH } = python;
const { READER, WRITER } = files;
const ENVIRON = INTRINSIC.environment;
const asPath = (behaviour: Behaviour): Behaviour => paths.typed(PATH, behaviour);
const absolute = paths.pathFrom(([path = UNKNOWN], command) => command.absolute(path));

const FUNCTIONS = new Table<Behaviour>({
  ...data.INTRINSICS,
  [INTRINSIC.load]: load,
  '__import__ importlib.import_module': python.dynamicImport,
  'eval exec': processes.evaluateCode,
  // Compiled code is represented by its source, and a CSV writer by the file that it writes to.
  'compile csv.writer|DictWriter': data.same,
  'pickle.load|loads marshal.load|loads yaml.load|unsafe_load': processes.deserialise,
  'breakpoint globals locals vars setattr delattr help super memoryview': data.notFollowed,
  getattr: python.attribute,

  'int float': data.quoting(data.toNumber),
  'round abs ord int.from_bytes': data.toNumber,
  'len bool hash id isinstance issubclass hasattr callable time.time|time_ns|monotonic|perf_counter|sleep os.getpid|getppid|getuid|cpu_count uuid.uuid4|uuid1':
    data.measure,
  range: (call) => call.run.heap.list(call.site, texts(TOKEN)),
  'str os.fspath': data.asText,
  [`repr ascii bytes bytearray any all dir slice json.load|loads|dumps|JSONDecoder|JSONDecodeError json.decoder.JSONDecodeError
    re.compile|search|match|fullmatch|findall|finditer|sub|subn|split|escape|error fnmatch.fnmatch|fnmatchcase|filter glob.escape
    textwrap.dedent|indent|fill|wrap|shorten pprint.pformat html.escape|unescape shlex.quote|join copy.deepcopy
    base64.b64encode|b64decode|urlsafe_b64encode|urlsafe_b64decode|b32encode|b32decode binascii.hexlify|unhexlify|crc32 bytes.fromhex
    urllib.parse.quote|quote_plus|unquote|unquote_plus|urlencode|urlparse|urlsplit|urlunparse|urljoin|parse_qs|parse_qsl
    str.lower|upper|strip|split|maketrans|isdigit|casefold
    ${READER}.read|readline|readlines|seek|tell|close|isatty|reconfigure|truncate|write|writelines ${WRITER}.read|readline|readlines|close|flush|tell`]:
    data.derive,
  [`format chr hex oct bin pow divmod complex tomllib.load|loads|TOMLDecodeError tomli.load|loads toml.loads collections.namedtuple
    yaml.safe_load|safe_load_all|YAMLError csv.reader|DictReader|field_size_limit plistlib.load|loads
    math.* cmath.* statistics.mean|median|mode|stdev|pstdev|variance|quantiles|fmean decimal.Decimal fractions.Fraction
    datetime.datetime|date|time|timedelta|timezone datetime.datetime.* datetime.date.* zoneinfo.ZoneInfo calendar.timegm|monthrange
    time.strftime|strptime|gmtime|localtime|mktime|ctime string.Template|capwords
    codecs.encode|decode struct.pack|unpack|unpack_from|calcsize zlib.compress|decompress|crc32 gzip.compress|decompress unicodedata.* colorsys.*
    urllib.error.HTTPError|URLError ipaddress.ip_address|ip_network difflib.unified_diff|ndiff|context_diff|SequenceMatcher|get_close_matches
    ast.parse|literal_eval|dump|walk|unparse|get_docstring|iter_child_nodes xml.etree.ElementTree.fromstring|tostring
    secrets.token_hex|token_urlsafe|token_bytes os.urandom|uname|get_terminal_size uuid.UUID|uuid5 platform.system|machine|platform|release|python_version|mac_ver|python_implementation|processor|architecture|node|uname socket.gethostname
    os.path.splitext|split|relpath|commonpath|commonprefix|isabs|splitdrive shutil.which|disk_usage|get_terminal_size sysconfig.get_path|get_paths|get_config_var
    site.getsitepackages importlib.metadata.version traceback.format_exc|print_exc sys.exc_info|getsizeof|setrecursionlimit warnings.filterwarnings|simplefilter
    sys.stdout.flush|isatty|reconfigure sys.stderr.flush|isatty|reconfigure contextlib.suppress dataclasses.asdict
    ${PATH}.relative_to|is_absolute|is_relative_to|match|as_uri
    subprocess.CalledProcessError|TimeoutExpired Exception BaseException ValueError TypeError KeyError IndexError RuntimeError OSError IOError SystemExit
    AssertionError AttributeError ImportError ModuleNotFoundError FileNotFoundError FileExistsError PermissionError NotImplementedError StopIteration
    KeyboardInterrupt UnicodeDecodeError SyntaxError TimeoutError ZeroDivisionError`]: data.quoting(data.derive),
  'hashlib.md5|sha1|sha224|sha256|sha384|sha512|blake2b|blake2s hmac.new': data.digest,
  'hashlib.new': data.namedDigest,
  [`object sum min max copy.copy itertools.* functools.reduce|cmp_to_key operator.itemgetter|add|mul dict.fromkeys heapq.heappop|nlargest|nsmallest
    collections.Counter|defaultdict|OrderedDict|deque bisect.bisect|bisect_left|bisect_right io.StringIO|BytesIO dataclasses.field
    random.random|randint|randrange|choice|choices|sample|shuffle|seed|uniform|gauss argparse.RawDescriptionHelpFormatter|RawTextHelpFormatter`]:
    data.compute,
  'heapq.heappush bisect.insort': data.keep,
  'argparse.ArgumentParser': python.argumentParser,
  type: (call) => (call.args.positional.length === 1 ? DATA : data.notFollowed(call)),
  'list tuple set frozenset sorted reversed iter': data.reorder,
  next: data.pick,
  'map filter': python.mapOver,
  enumerate: python.enumerate,
  zip: python.zip,
  dict: python.dictionary,
  'staticmethod classmethod property dataclasses.dataclass functools.cache|lru_cache|wraps|cached_property':
    python.decorate,
  'shlex.split': python.splitWords,

  print: python.print,
  'pprint.pprint|pp sys.stdout.write|writelines|writerow|writerows|writeheader sys.stdout.buffer.write': data.show,
  'exit quit sys.exit sys.stderr.write warnings.warn logging.debug|info|warning|error|exception': data.warn,
  input: python.prompt,
  'json.dump yaml.dump|safe_dump': python.dump,

  [`open io.open codecs.open gzip.open bz2.open lzma.open ${PATH}.open`]: files.open('r'),
  [`${PATH}.read_text|read_bytes xml.etree.ElementTree.parse toml.load`]: files.readFile,
  [`${PATH}.write_text|write_bytes`]: files.writeFile('replace'),
  [`${WRITER}.write|writelines`]: files.writeOpened,
  [`${WRITER}.writerow|writerows|writeheader`]: files.writeRow,
  'py_compile.compile': python.checkSyntax,
  [`os.stat|lstat|access|readlink os.path.exists|lexists|isfile|isdir|islink|getsize|getmtime|getctime|samefile
    ${PATH}.exists|is_file|is_dir|is_symlink|stat|lstat|readlink|samefile`]: files.inspect,
  'os.listdir': files.listFolder,
  'os.walk': python.walk,
  'glob.glob|iglob': files.glob,
  [`${PATH}.glob|iterdir`]: python.globBelow(''),
  [`${PATH}.rglob`]: python.globBelow('**/'),
  [`os.remove|unlink|rmdir|removedirs ${PATH}.unlink|rmdir`]: files.removeFile,
  'shutil.rmtree': files.removeTree,
  [`os.mkdir|makedirs ${PATH}.mkdir`]: files.makeFolder,
  [`os.utime ${PATH}.touch`]: files.touch,
  'os.truncate': files.truncate,
  [`${WRITER}.truncate`]: files.truncateOpened,
  [`${WRITER}.seek`]: files.seek,
  [`os.chmod|chown shutil.chown ${PATH}.chmod|lchmod`]: files.setAttributes,
  'shutil.copy|copy2|copyfile': files.copyFile,
  'shutil.copytree': files.copyTree,
  'shutil.unpack_archive': files.unpackInto(1),
  'shutil.move': files.moveInto,
  [`os.rename|renames|replace ${PATH}.rename|replace`]: files.rename,
  'os.symlink': files.symbolicLink,
  'os.link': files.hardLink,
  [`${PATH}.symlink_to`]: files.linkTo,
  'os.chdir': files.changeFolder,

  'os.path.join': python.joinPath,
  'os.path.abspath': paths.pathFrom(([path = UNKNOWN], command) => paths.normalised(command.absolute(path))),
  'os.path.realpath': absolute,
  'os.path.normpath': paths.pathFrom(([path = UNKNOWN]) => paths.normalised(path)),
  'os.path.dirname': paths.pathFrom(([path = UNKNOWN]) =>
    isResolved(path)
      ? path.replace(/(?<=.)\/[^/]*$|[^/]*$/, (last) => (last.includes('**') ? UNKNOWN : ''))
      : paths.parentOf(path),
  ),
  'os.path.basename': paths.pathFrom(([path = UNKNOWN]) => (path.endsWith('/') ? '' : paths.nameOf(path))),
  'os.path.expanduser': paths.expandUser,
  'os.path.expandvars': paths.expandVariables,
  'os.getcwd': paths.workingFolder,
  'tempfile.gettempdir': paths.tempFolder,
  'tempfile.mkdtemp|TemporaryDirectory': files.makeFolderAt(paths.tempPath),
  [`pathlib.Path|PurePath|PosixPath|PurePosixPath ${PATH}.joinpath`]: asPath(python.joinPath),
  'pathlib.Path.home': asPath(paths.home),
  'pathlib.Path.cwd': asPath(paths.workingFolder),
  [`${PATH}.resolve|absolute`]: asPath(absolute),
  [`${PATH}.expanduser`]: asPath(paths.expandUser),
  [`${PATH}.with_name`]: asPath(
    paths.pathFrom(([path = UNKNOWN, name = UNKNOWN]) => `${python.parentOf(path)}/${name}`),
  ),
  [`${PATH}.with_suffix`]: asPath(
    paths.pathFrom(([path = UNKNOWN, suffix = UNKNOWN]) => path.replace(/(?<=[^/])\.\w+$/, '') + suffix),
  ),
  [`${PATH}.as_posix`]: data.asText,

  '<dotenv>.dotenv_values <keyring>.get_password|get_credential': python.fetchSecret,
  'os.system asyncio.create_subprocess_shell': processes.shell({ captures: false }),
  'os.popen subprocess.getoutput|getstatusoutput': processes.shell({ captures: true }),
  'subprocess.run|call|check_call|Popen pty.spawn': python.subprocess(false),
  'subprocess.check_output': python.subprocess(true),
  'os.execv|execvp|execl|execlp': python.replaceProcess,
  '<pip>.main <pip>._internal.main <pip>._internal.main.main <pip>._internal.cli.main.main': python.runPip,
  'runpy.run_module|run_path|_run_module_as_main': python.runAsProgram,
  'os.kill|killpg': processes.signal,
  [`os.getenv ${ENVIRON}.get|pop`]: processes.getVariable,
  [`os.putenv ${ENVIRON}.setdefault`]: processes.putVariable,
  [`${ENVIRON}.copy`]: processes.copyEnvironment,
  [`${ENVIRON}.items`]: (call) => data.rows(call, [DATA, texts(SECRET)]),
  [`${ENVIRON}.values`]: () => texts(SECRET),
  [`${ENVIRON}.keys`]: () => DATA,
  'sys.path.insert|append|extend': extendSearch,

  'urllib.request.urlopen': send(),
  'urllib.request.Request': python.prepareRequest,
  'urllib.request.urlretrieve': python.download,
  'requests.get|head httpx.get|head': send(),
  'requests.post|put|patch httpx.post|put|patch': send('POST'),
  'requests.delete httpx.delete': send('DELETE'),
  'requests.request httpx.request': send('GET', 1),
});

const PROPERTIES = new Table<Property>({
  'os.environ': processes.environment,
  'os.sep os.path.sep': () => texts('/'),
  'sys.stdin': files.standardInput,
  'sys.executable': () => texts('python3'),
  'sys.argv': (run) => union(run.heap.strings(run.start, run.start.argv), run.heap.read(run.replacedArguments)),
  'posixpath ntpath': (run) => resolveApi(run, 'os.path'),
  __name__: (run) => (run.isImported ? texts('module') : DATA),
  __file__: paths.ownFile,
  [`${PATH}.parent`]: (_, path = UNKNOWN) => api(PATH, python.parentOf(path)),
  [`${PATH}.parents`]: (run, path = UNKNOWN) => {
    const parents = [python.parentOf(path)];
    for (const parent of parents) if (paths.parentOf(parent) !== parent) parents.push(paths.parentOf(parent));
    return run.heap.tuple(
      run.start,
      parents.map((parent) => api(PATH, parent)),
    );
  },
  [`${PATH}.name`]: (_, path = UNKNOWN) => texts(paths.nameOf(path)),
  [`${READER}.buffer`]: (_, content) => api(READER, content),
  [`${WRITER}.name`]: (_, path = UNKNOWN) => texts(path),
  [`__doc__ NotImplemented ${PATH}.stem|suffix|suffixes|parts ${READER}.name os.name|linesep|pathsep|R_OK|W_OK|X_OK errno.* stat.*
    sys.version|version_info|platform|maxsize|prefix|base_prefix|byteorder|implementation sys.stdout.encoding subprocess.PIPE|STDOUT|DEVNULL signal.SIGTERM|SIGKILL|SIGINT
    re.I|M|S|X|A|IGNORECASE|MULTILINE|DOTALL|VERBOSE|ASCII|UNICODE string.ascii_letters|ascii_lowercase|ascii_uppercase|digits|hexdigits|punctuation|printable|whitespace
    datetime.UTC datetime.timezone.utc enum.Enum|IntEnum|StrEnum typing.Any|Optional|Union|List|Dict|Set|Tuple|Callable|Iterable|Iterator|Sequence|Mapping|TYPE_CHECKING
    ast.FunctionDef|AsyncFunctionDef|ClassDef|Import|ImportFrom|Call|Name|Attribute|Assign|Constant`]: () => DATA,
  'os.devnull': () => texts('/dev/null'),
});

const METHODS = new Table<Behaviour>({
  'append add insert appendleft setdefault': data.insert,
  'extend update': data.merge,
  'sort reverse discard clear': data.rearrange,
  remove: data.quoting(data.rearrange, 1),
  'pop popleft popitem': data.quoting(data.take, 1),
  get: data.lookUp,
  keys: data.keys,
  values: data.values,
  items: data.entries,
  join: data.join(1, 0),
  split: data.split,
  strip: data.trim,
  format: python.format,
  replace: python.replace,
  'encode decode': data.asText,
  'startswith endswith count find rfind rindex isdigit isalpha isalnum isspace isupper islower isnumeric isascii isidentifier issubset issuperset isdisjoint':
    data.measure,
  index: data.quoting(data.measure, 1),
  [`lower upper title capitalize casefold swapcase lstrip rstrip rsplit splitlines partition rpartition ljust rjust center zfill expandtabs translate removeprefix
    removesuffix hex hexdigest digest to_bytes bit_length is_integer group groups groupdict start end span search match fullmatch findall finditer sub subn
    readline readlines close seek tell json getvalue getcode raise_for_status iter_lines wait poll check_returncode raw_decode ratio get_opcodes
    isoformat strftime timestamp total_seconds astimezone date time weekday substitute safe_substitute getroot iter itertext findtext relative_to as_posix`]:
    data.derive,
  [`most_common elements total union intersection difference symmetric_difference add_subparsers
    add_mutually_exclusive_group add_argument_group print_help`]: data.compute,
  'add_argument set_defaults': data.keep,
  parse_args: data.parseArguments,
  'execute executemany executescript': query,
  read: python.readMethod,
  extractall: files.unpackInto(1),
  add_parser: python.argumentParser,
  // With an argument, `communicate` sends input to a process and `copy` is `Path.copy`. Neither is followed.
  'communicate copy': (call) =>
    call.args.positional.length + call.args.named.size > 1 || call.args.more
      ? data.notFollowed(call)
      : data.compute(call),
});

const PATH_METHODS =
  /^(?:open|read_text|read_bytes|write_text|write_bytes|unlink|rmdir|mkdir|touch|l?chmod|rename|symlink_to|exists|is_file|is_dir|stat|resolve|r?glob|iterdir)$/;

export const PYTHON: Language = {
  name: 'python',
  parse: parsePython,
  findComments: pythonComments,
  enter({ heap, scope }) {
    const module = heap.at(
      scope,
      '',
      (id): Collection => ({ kind: 'record', id, fields: scope.variables, rest: new Cell() }),
    );
    return () => [module];
  },
  functions: FUNCTIONS,
  properties: PROPERTIES,
  methods: METHODS,
  reflective:
    /^(?:__(?!(?:name|version|doc|file)__$)\w+__|(?:gi|cr|ag|tb)_frame|f_(?:globals|builtins|locals|back)|hardlink_to)$/,
  assumed: (member) => (PATH_METHODS.test(member) ? `${PATH}.${member}` : undefined),
};
