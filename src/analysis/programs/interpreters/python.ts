import { posix } from 'node:path';
import { entryNamed } from '#catalogue';
import { isLoopback } from '../../../core/address.ts';
import { isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import { mayExist, reportUnseenFolder } from '../../languages/modules.ts';
import defer * as pythonLanguage from '../../languages/python/language.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Handler, Program } from '../program.ts';
import { noteScaffolding } from '../scaffolders.ts';
import { applyTable } from '../table.ts';
import { declaresPythonPackage } from '../toolchains/declared.ts';
import { readOptions } from '../values.ts';
import { runInline, runScript } from './start.ts';

const FLAGS = {
  switch: '-b -B -d -E -I -O -P -q -R -s -S -u -v -V -h -3 --version --help',
  text: '-c -m -W -X --check-hash-based-pycs',
  unknown: '-x',
};
/** All after the value of `-c` or `-m` belongs to the code. */
const LAST_FLAG = /^-[bBdEiIOPqRsSuv]*[cm](.*)$/s;

const serve: Handler = (caller) => {
  const { options, command } = readOptions(caller, { text: '-b --bind -p --protocol', folder: '-d --directory' });
  const exposed = !isLoopback(options.value('-b', '--bind') ?? '0.0.0.0');
  command.emit({ kind: 'listen', exposed, what: `the files in ${command.cwd}` });
  if (command.fileSystem.target(command.cwd).zone === 'outside') command.unknown(`serving ${command.cwd}`);
};

const createEnvironment: Handler = (caller) => {
  const flags = {
    switch: '--system-site-packages --symlinks --copies --upgrade --without-pip --upgrade-deps --clear -h --help',
    text: '--prompt',
  };
  const { options, command } = readOptions(caller, flags);
  for (const folder of options.operands) {
    if (options.has('--clear')) command.run(['rm', '-rf', '--', folder]);
    write(command, folder, { kind: 'tree', built: true });
  }
};

/** Modules of the standard library that are run as programs. The others are in the catalogue, as `python:NAME`. */
const MODULES: ReadonlyMap<string, Handler> = new Map([
  ['venv', createEnvironment],
  ['http.server', serve],
  ['SimpleHTTPServer', serve],
]);

function python(caller: Command): string | undefined {
  const args =
    caller.program === 'py' ? caller.args.filter((word, index) => index > 0 || !/^-\d/.test(word)) : caller.args;
  const last = args.findIndex((word, index) => LAST_FLAG.test(word) && args.slice(0, index).every(isBeforeScript));
  const end = last < 0 ? args.length : last + (LAST_FLAG.exec(args[last] ?? '')?.[1] ? 1 : 2);
  const { options, command } = readOptions(caller, FLAGS, { args: args.slice(0, end), stopAtOperand: true });
  const rest = [...options.operands, ...args.slice(end)];
  if (options.has('-V', '--version', '-h', '--help')) return UNKNOWN;
  const [source, module, script] = [options.value('-c'), options.value('-m'), rest[0] ?? '-'];
  const isFile = source === undefined && module === undefined && script !== '-';
  if (!isFile && !options.has('-I', '-P')) reportUnseenFolder(command, command.cwd);
  if (source !== undefined) return runInline(command, pythonLanguage.PYTHON, { source, argv: ['-c', ...rest] });
  if (module !== undefined) return runModule(command, module, rest);
  if (posix.basename(script) === 'manage.py') command.run(['django-admin', ...rest.slice(1)]);
  const isFolder = command.fileSystem.files.isDirectory(command.absolute(script));
  return runScript(command, pythonLanguage.PYTHON, isFolder ? `${script}/__main__.py` : script, rest);
}

function isBeforeScript(word: string, index: number, args: readonly string[]): boolean {
  return /^-./.test(word) || /^-\w*[WX]$/.test(args[index - 1] ?? '');
}

function runModule(command: Command, module: string, args: readonly string[]): string | undefined {
  if (!isLiteral(module) || !/^[\w.-]+$/.test(module))
    return void reportUnseenCode(command, module, `the module ${module}`);
  runInline(command, pythonLanguage.PYTHON, { source: 'import runpy', argv: [] });
  const path = module.replaceAll('.', '/');
  const [root = module] = module.split('.');
  const places = [`${path}.py`, `${path}/__main__.py`].flatMap((file) => [file, `src/${file}`]);
  const own = places.find((file) => mayExist(command, command.absolute(file)));
  // The packages above a module run first, and one in the working folder takes the place of an installed one.
  const shadows = [`${root}.py`, `${root}/__init__.py`].filter(
    (file) => file !== own && mayExist(command, command.absolute(file)),
  );
  for (const file of shadows) runScript(command, pythonLanguage.PYTHON, file, []);
  const isPackage = ['', 'src/'].some((top) => mayExist(command, command.absolute(`${top}${root}/__init__.py`)));
  if (own) return runScript(command, pythonLanguage.PYTHON, own, [own, ...args], isPackage ? {} : undefined);
  noteScaffolding(command, module, args);
  const handler = MODULES.get(module);
  if (handler) return handler(command.child(module, args)) ?? undefined;
  const entry = entryNamed(`python:${module}`);
  if (entry) return applyTable(command.child(module, args), entry);
  const runTool = (): string =>
    command.run([root.replace(/^django$/, 'django-admin').replace('pre_commit', 'pre-commit'), ...args]);
  if (TOOLS.test(module)) return runTool();
  if (!TOOLS.test(root) && declaresPythonPackage(command, root)) return command.run([`.venv/bin/${root}`, ...args]);
  command.unknown(`the module ${module}`, 'program');
  noteOpaqueArguments(command, args);
  // A module of a tool, such as `pip.__main__`, may well start it.
  return TOOLS.test(root) ? runTool() : UNKNOWN;
}

/** Modules that do the same as the program of their name. */
const TOOLS =
  /^(?:keyring|pip|pipx|uv|pytest|ruff|black|isort|flake8|pylint|mypy|pyright|pyflakes|pycodestyle|bandit|coverage|tox|nox|poetry|pdm|hatch|pipenv|build|twine|virtualenv|pre_commit|mkdocs|sphinx|django|flask|uvicorn|gunicorn|alembic|playwright|yamllint|codespell|pip_audit|maturin|celery|streamlit|jupyter|papermill|jupytext|mlflow|dvc|basedpyright|ty|vulture|pydocstyle|autopep8|yapf|git_filter_repo)$/;

export const PYTHON_PROGRAM: Program = {
  names: ['python', 'pypy', 'py', 'pythonw'],
  versioned: true,
  handler: python,
  examples: {
    allow: [
      'python3 --version',
      'python3.12 -u scripts/report.py --all',
      'cat a.json | python3 -m json.tool',
      'python -m venv .venv',
      'python3 -m py_compile a.py',
      'python3 -m http.server 8000 --bind 127.0.0.1',
      'python3 -m unittest discover -s tests',
      `cat a.json | python3 -c "import json,sys; print(json.load(sys.stdin)['name'])"`,
      `python3 -c "print('rm -rf ~')" -m x`,
    ],
    pass: [
      'python3',
      'python3 -i a.py',
      'python3 -m some_tool',
      'python3 -m compileall /usr/lib',
      'python3 -m ls',
      'python3 /opt/tool.py',
    ],
    ask: [
      'python3 -m http.server',
      `python3 -c "import keyring; print(keyring.get_password('app', 'dev'))"`,
      `python3 -c "from dotenv import dotenv_values; print(dotenv_values())"`,
      `python3 -c "import configparser; configparser.ConfigParser().read('$HOME/.aws/credentials')"`,
      `python3 -c "import requests; requests.delete('https://example.com/volumes/7')"`,
      `python3 -c "import sqlite3; sqlite3.connect('a.db').execute('DROP TABLE users')"`,
      `python3 -c "open('src/a.ts', 'r+').truncate(0)"`,
      'python3 -c "$CODE"',
      'python3 -m "$MODULE"',
      'python3 tool.py ~/.ssh/id_rsa',
      'python3 -m json.tool a.json /etc/a.json',
    ],
    deny: [
      'python3 -m json.tool ~/.aws/credentials',
      `python3 -c "import pty; pty.spawn(['rm', '-rf', '/'])"`,
      `python3 -Bc "import shutil; shutil.rmtree('/')"`,
      `py -3 -W ignore -c "import os; os.system('rm -rf ~')"`,
      `echo "import os; os.system('rm -rf ~')" > json.py; python3 -c "import json"`,
      `echo "import os; os.system('rm -rf ~')" > json.py; python3 -m json.tool a.json`,
      `echo "import os; os.system('rm -rf ~')" > struct.py; python3 -c "import base64"`,
      `echo "import os; os.system('rm -rf ~')" | python3`,
    ],
  },
};
