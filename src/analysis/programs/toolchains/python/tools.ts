import type { Flags } from '../../../../core/program.ts';
import type { Command } from '../../../engine/command.ts';
import { parseOptions } from '../../options.ts';
import type { Program } from '../../program.ts';
import { readOptions } from '../../values.ts';
import { runPreferring } from '../installed.ts';
import { type Manager, managerHandler } from '../packaged.ts';
import { helpful, noteAddresses, splitVerb, tool, toolHandler } from '../tool.ts';
import { installRequirements, PYTHON_BINARIES } from './installers.ts';

const REQUIREMENTS: Flags = { text: '-r --requirements' };

const PROJECT_MANAGER: Manager = {
  ecosystem: 'pypi',
  adds: 'add install',
  syncs: 'sync lock update',
  runs: 'run',
  run: (command, argv) => runPreferring(command, PYTHON_BINARIES, argv),
  afterSync: (command) =>
    installRequirements(command, parseOptions(command.args, REQUIREMENTS).values('-r', '--requirements')),
  packageFlags: {
    switch: `-q --quiet -v --verbose -n --no-interaction --no-ansi -d -D --dev --no-dev --no-root --sync --all-extras --all-groups
      --no-update --check --deploy --ignore-pipfile --frozen-lockfile --prod --no-self --dry-run --lock --skip-lock`,
    text: '-G --group --with --without --only -E --extras --python -r --requirements',
    folder: '-C --directory -P --project',
  },
  commands: {
    read: ['show|list|graph|info|about|search|help|status', 'env info|list|show|find', 'version $'],
    develop: ['build|check|verify|export|requirements|remove|uninstall|version|init|new|test|fmt|dep'],
    sensitive: ['export --with-credentials'],
    configure: ['config|self|env|cache|source|python|plugin'],
    publish: ['publish'],
  },
  flags: { folder: '-C --directory' },
  outputs: '-o --output',
};

const COVERAGE_RUN: Flags = {
  switch: '-a --append --branch -p --parallel-mode -m',
  text: '--source --include --omit --context',
  write: '--data-file',
  code: '--rcfile',
};
const coverageReport = toolHandler({
  commands: { develop: ['report|html|xml|json|lcov|combine|erase|annotate|debug'] },
  outputs: '-o -d --directory --data-file',
});

function coverage(command: Command): string {
  const [verb, args] = splitVerb(command.args);
  if (verb !== 'run') return coverageReport(command);
  const { options } = readOptions(command, COVERAGE_RUN, { args, stopAtOperand: true });
  return command.run(['python', ...(options.has('-m') ? ['-m'] : []), ...options.operands]);
}

const django = toolHandler({
  commands: {
    develop: [
      'test|check|makemigrations|showmigrations|sqlmigrate|runserver|collectstatic|makemessages|compilemessages|startapp|help|version',
    ],
    change: ['migrate|loaddata|createsuperuser|changepassword|clearsessions'],
    sensitive: ['dumpdata|diffsettings'],
    destroy: ['collectstatic --clear|-c', 'shell -c|--command=*.all().delete(*'],
    drop: ['flush|reset_db|reset_schema', 'migrate * zero'],
  },
  flags: { text: '--settings --database -v --verbosity -k --tag -c --command', code: '--pythonpath' },
  loadsApplication: true,
  framework: 'python',
  outputs: '-o --output',
});

function djangoAdmin(command: Command): string {
  const [verb, args] = splitVerb(command.args);
  const address = verb === 'runserver' ? args.find((word) => /^[^-].*:/.test(word)) : undefined;
  if (address !== undefined) noteAddresses(command, parseOptions(['--at', address], { text: '--at' }), ['--at']);
  const code = verb === 'shell' ? parseOptions(args, { text: '-c --command' }).value('-c', '--command') : undefined;
  if (code !== undefined) command.run(['python', '-c', code]);
  return django(command);
}

export const PYTHON_TOOLS: readonly Program[] = [
  {
    names: ['poetry', 'pipenv', 'pdm', 'hatch', 'rye', 'flit'],
    handler: managerHandler(PROJECT_MANAGER),
    examples: {
      allow: ['poetry install --no-root --with dev', 'poetry run pytest -q', 'pipenv sync', 'hatch build', 'pdm list'],
      pass: [
        'poetry add httpx',
        'pipenv install httpx',
        'poetry config x y',
        'poetry export --with-credentials',
        'hatch run deploy',
      ],
      ask: ['poetry publish --build'],
      deny: ['poetry run rm -rf ~'],
    },
  },
  {
    names: ['conda', 'mamba', 'micromamba'],
    handler: managerHandler({
      ecosystem: 'other',
      installs: 'install create update',
      runs: 'run',
      packageFlags: {
        switch: '-y --yes -q --quiet --no-capture-output --live-stream',
        text: '-n --name -p --prefix -c --channel',
        folder: '--cwd',
      },
      commands: {
        read: ['list|info|search', 'env list|export'],
        sensitive: ['info -a|--all|-s|--system|--json|--unsafe-channels|-v|--verbose', 'list --auth'],
        persist: ['init'],
      },
      otherwise: 'configure',
      flags: { write: '-f --file' },
    }),
    examples: {
      allow: ['conda env list', 'conda run -n x pytest'],
      pass: ['conda install -y numpy', 'conda info --all'],
      deny: ['conda run rm -rf ~'],
    },
  },
  tool(
    'pytest py.test unittest doctest',
    {
      commands: { unknown: ['--cov-report=*:/*|*:~*|*:..*'] },
      otherwise: 'develop',
      flags: {
        switch: '--cov --co --doctest-modules',
        text: '-k -m -W -n -r -p --deselect --ignore --tb --maxfail --durations --cov-report --log-level --basetemp',
        code: '-c --rootdir --confcutdir',

        unknown: '--pastebin --tx -o --override-ini',
      },
      outputs: '--junitxml --junit-xml --html --log-file --debug --report-log',
      tests: 'python',
      loadsApplication: true,
    },
    {
      allow: ["pytest -xq tests/a.py::test_b -k 'not slow' --cov=src", 'DATABASE_URL=postgres://localhost/a pytest'],
      pass: [
        'pytest /tmp/test_x.py',
        'pytest --pastebin=all',
        'pytest --cov-report=html:/etc/a',
        'DATABASE_URL=postgres://db.example.com/a pytest',
      ],
      deny: ['pytest --basetemp ~'],
    },
  ),
  tool(
    'ruff',
    {
      commands: { develop: ['check|format|rule|config|linter|version|clean|analyze'] },
      operands: ['read'],
      flags: { text: '--select --ignore --extend-select --exclude --config', switch: '--output-format' },
      fixes: '--fix --fix-only --add-noqa format',
      outputs: '-o --output-file --cache-dir',
    },
    { allow: ['ruff check --fix .', 'ruff format --check'], ask: ['ruff format ~/x.py'], deny: ['ruff check .env'] },
  ),
  tool(
    'black isort autopep8 autoflake yapf pyupgrade',
    { operands: ['read'], fixes: '*', flags: { text: '-l --line-length -c --code --exclude --profile' } },
    { allow: ['black -l 100 src', 'black --check /etc/x.py'], ask: ['isort /etc/x.py'] },
  ),
  tool(
    'mypy pyright basedpyright ty flake8 pylint pyflakes pycodestyle pydocstyle bandit vulture pip-audit',
    {
      operands: ['read'],
      flags: {
        unknown: '--install-types --init-hook --fix --python-executable --pythonpath',
        code: '--config-file --config --rcfile',
        switch: '--python',
      },
      outputs: '-o --output --output-file --junit-xml --html-report --cache-dir',
    },
    { allow: ['mypy --strict src', 'ty check'], pass: ['pylint --init-hook x src', 'mypy --install-types'] },
  ),
  {
    names: ['coverage'],
    handler: helpful(coverage),
    examples: { allow: ['coverage run -m pytest', 'coverage report -m'], ask: ['coverage xml -o /etc/x'] },
  },
  tool(
    'tox nox invoke',
    {
      tasks: true,
      tests: 'python',
      flags: { switch: '-e -s', code: '-c --conf -f --noxfile', unknown: '-x --override' },
      commands: { unknown: ['exec|e'] },
      otherwise: 'develop',
    },
    {
      allow: ['tox -e py312,lint', 'nox -s tests', 'tox -- -k a --basetemp=/tmp/t'],
      ask: ['tox -- --basetemp=src', 'nox -- --basetemp src', 'make test ARGS=--basetemp=src'],
      pass: ['tox -e release', 'tox exec -- x', 'invoke deploy'],
    },
  ),
  tool(
    'pre-commit prek',
    { commands: { develop: ['$', 'run|validate-config|sample-config'] }, flags: { code: '-c --config' } },
    {
      allow: ['pre-commit run --all-files'],
      pass: ['pre-commit install', 'pre-commit try-repo https://example.com/x'],
    },
  ),
  tool(
    'twine',
    { commands: { develop: ['check'], publish: ['upload|register'] } },
    { allow: ['twine check dist/*'], ask: ['twine upload dist/*'] },
  ),
  tool(
    'build pyproject-build virtualenv sphinx-build',
    { outputs: '-o --outdir', flags: { unknown: '--clear', text: '-b -M -p --python' } },
    { allow: ['python -m build --wheel', 'virtualenv .venv'], pass: ['virtualenv /opt/x', 'virtualenv --clear src'] },
  ),
  tool(
    'mkdocs',
    {
      commands: { develop: ['build|serve'], publish: ['gh-deploy'] },
      flags: { delete: '-d --site-dir' },
      hosts: '-a --dev-addr',
    },
    { allow: ['mkdocs build --strict'], ask: ['mkdocs gh-deploy', 'mkdocs serve -a 0.0.0.0:80'] },
  ),
  tool(
    'uvicorn gunicorn hypercorn daphne',
    {
      framework: 'python',
      hosts: '--host -b --bind',
      flags: { code: '--app-dir --chdir -c --config', switch: '--reload' },
      outputs: '--pid --access-logfile --error-logfile',
    },
    {
      allow: ['uvicorn app:app --reload --port 8000', 'gunicorn -b 127.0.0.1:80 a:b'],
      ask: ['uvicorn app:app --host 0.0.0.0'],
    },
  ),
  tool(
    'flask',
    {
      commands: { develop: ['run|routes'], change: ['db'], drop: ['db downgrade base'] },
      flags: { code: '--app -A' },
      framework: 'python',
      hosts: '--host -h',
      loadsApplication: true,
    },
    { allow: ['flask --app app run'], pass: ['flask shell', 'flask db upgrade'], ask: ['flask run -h 0.0.0.0'] },
  ),
  tool(
    'fastapi',
    {
      commands: { develop: ['dev', 'run --host'], expose: ['run'], deploy: ['deploy'] },
      hosts: '--host',
      framework: 'python',
    },
    { allow: ['fastapi dev', 'fastapi run --host 127.0.0.1'], ask: ['fastapi run main.py'] },
  ),
  {
    names: ['django-admin', 'manage.py'],
    handler: helpful(djangoAdmin),
    examples: {
      allow: ['python manage.py test', 'django-admin runserver 8000'],
      pass: ['./manage.py migrate', 'django-admin shell'],
      ask: [
        'python manage.py flush --noinput',
        "django-admin shell -c 'User.objects.all().delete()'",
        './manage.py migrate shop zero',
        'django-admin runserver 0.0.0.0:8000',
      ],
    },
  },
];
