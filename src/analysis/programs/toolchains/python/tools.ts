import type { Flags } from '../../../../core/program.ts';
import type { Command } from '../../../engine/command.ts';
import { noteListening } from '../../addresses.ts';
import { parseOptions } from '../../options.ts';
import type { Program } from '../../program.ts';
import { readOptions } from '../../values.ts';
import { runPreferring } from '../installed.ts';
import { type Manager, managerHandler } from '../packaged.ts';
import { helpful, splitVerb, toolHandler } from '../tool.ts';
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
  if (address !== undefined) noteListening(command, address, verb);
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
  {
    names: ['coverage'],
    handler: helpful(coverage),
    examples: { allow: ['coverage run -m pytest', 'coverage report -m'], ask: ['coverage xml -o /etc/x'] },
  },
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
