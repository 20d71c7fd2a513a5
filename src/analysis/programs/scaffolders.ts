import type { Flags } from '../../core/program.ts';
import { isResolved } from '../../core/text/holes.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { overwrite } from '../files/actions.ts';
import { type Options, parseOptions } from './options.ts';

/**
 * Programs that fill a project from a template, an archive or a service, and so may replace or empty what is there. This only adds
 * to what else is known of each.
 */

interface Scaffolder {
  /** Each list is separated by spaces. */
  readonly names: string;
  /** The first operands, of which any may be `a|b`. */
  readonly verb?: string;
  /** It replaces nothing without one of these flags. */
  readonly force?: string;
  /** Flags whose value is what it writes. */
  readonly output?: string;
  /** Else the operand that is, counted from the verb on. */
  readonly operand?: number;
  /** Else those of these paths that exist. Default: the working folder. */
  readonly paths?: string;
  /** Flags other than `--cwd` that set the working folder. */
  readonly folder?: string;
}

const FORCE = '-f --force';
const OVERWRITE = `${FORCE} --overwrite`;
const SHADCN = 'shadcn shadcn-ui shadcn-vue shadcn-svelte';
const THEME = 'components.json app src styles tailwind.config.*';
const COMPONENTS = 'components src/components app/components packages/ui lib src/lib app/lib hooks src/hooks';

const SCAFFOLDERS: readonly Scaffolder[] = [
  { names: 'degit tiged giget', force: `${FORCE} --force-clean --forceClean`, output: '--dir', operand: 1 },
  { names: 'cookiecutter', force: '-f --overwrite-if-exists', output: '-o --output-dir' },
  { names: 'cruft', verb: 'create', force: '-f --overwrite-if-exists', output: '--output-dir' },
  { names: 'copier', verb: 'copy', force: `${OVERWRITE} -w`, operand: 1 },
  { names: 'copier', verb: 'recopy', operand: 0 },
  { names: 'yo plop', force: FORCE, output: '--dest' },
  { names: 'rails', verb: 'new', force: FORCE, operand: 0 },
  { names: 'rails', verb: 'generate|g', force: FORCE, paths: 'app config db/migrate lib spec test' },
  { names: 'rails', verb: 'destroy|d', paths: 'app config db/migrate lib spec test' },
  { names: 'rails', verb: 'app:update', paths: 'bin config public' },
  { names: 'laravel', verb: 'new', force: FORCE, operand: 0 },
  { names: 'hugo', verb: 'new site', force: FORCE, operand: 0 },
  { names: 'jekyll', verb: 'new', force: FORCE, operand: 0 },
  { names: 'express express-generator', force: FORCE, operand: 0 },
  { names: 'dotnet', verb: 'new', force: '--force', output: '-o --output' },
  { names: 'flutter dart', verb: 'create', force: OVERWRITE, operand: 0 },
  { names: 'gradle', verb: 'init', force: '--overwrite' },
  { names: 'ng', verb: 'new|n', force: FORCE, output: '--directory', operand: 0 },
  { names: 'ng nx', verb: 'generate|g', force: FORCE, paths: 'src projects apps libs packages' },
  { names: 'nuxi nuxt', verb: 'init', force: FORCE, operand: 0 },
  { names: 'vue sv', verb: 'create', operand: 0 },
  { names: 'expo', verb: 'prebuild', force: '--clean', paths: 'android ios' },
  { names: SHADCN, verb: 'add', force: '-o --overwrite', output: '-p --path', paths: COMPONENTS, folder: '-c' },
  { names: SHADCN, verb: 'init|create|apply|migrate', paths: `${COMPONENTS} ${THEME}`, folder: '-c' },
  { names: 'prisma', verb: 'db pull', output: '--schema', paths: 'prisma/schema.prisma prisma/schema schema.prisma' },
  { names: 'vercel vc', verb: 'env pull', operand: 0, paths: '.env.local' },
  { names: 'vercel vc', verb: 'pull', paths: '.vercel/.env.*' },
  { names: 'eas', verb: 'env:pull', output: '--path', paths: '.env.local' },
  { names: 'heroku', verb: 'config:pull', output: '-f --file', paths: '.env' },
  { names: 'dotenv-vault', verb: 'pull', operand: 1, paths: '.env .env.*' },
  { names: 'doppler', verb: 'secrets download', operand: 0, paths: 'doppler.json doppler.env' },
  { names: 'infisical', verb: 'export', force: '-o --output-file', output: '-o --output-file' },
  { names: 'op', verb: 'inject|read', force: '-o --out-file', output: '-o --out-file' },
  { names: 'npm pnpm yarn bun', verb: 'init', paths: 'package.json' },
  { names: 'clasp', verb: 'pull' },
  { names: 'shopify', verb: 'theme pull', output: '--path' },
  { names: 'jar', verb: 'x|xv|xf|xvf|xfv|vxf' },
  { names: 'jar', force: '-x --extract' },
  { names: 'unar', force: '-f -force-overwrite', output: '-o -output-directory' },
  { names: 'zipfile tarfile', force: '-e --extract', operand: 1 },
];

/** What `npm create NAME` runs. Most ask before they empty a folder, but an answer can be piped in. */
const STARTER = /^create(?:-|$)/;
const ANY_STARTER: Scaffolder = { names: '', operand: 0 };

/** Flags that take a value in most of them. */
const VALUES = `-t --template --example -e --environment --git-branch --token --scope -S --cwd --import-alias --package-manager
  --database --css --javascript --mode --org --project-name --platforms --style --preset --format --config --project --data
  --files -F --ignore`;

const BY_NAME = new Map<string, Scaffolder[]>();
for (const each of SCAFFOLDERS)
  for (const name of splitWords(each.names)) BY_NAME.set(name, [...(BY_NAME.get(name) ?? []), each]);

/** Reports what a program would replace, if it is one of these. */
export function noteScaffolding(command: Command, program: string, args: readonly string[]): void {
  const scaffolders = BY_NAME.get(program) ?? (STARTER.test(program) ? [ANY_STARTER] : []);
  for (const scaffolder of scaffolders) {
    const options = parseOptions(args, flagsOf(scaffolder), { exact: true });
    const folder = command.in(options.value('--cwd', ...splitWords(scaffolder.folder)) ?? '.');
    for (const path of replacedBy(scaffolder, options)) if (holdsFiles(folder, path)) overwrite(folder, path);
  }
}

function flagsOf({ force, output, folder }: Scaffolder): Flags {
  const values = splitWords(VALUES).filter((name) => !splitWords(force).includes(name));
  return { switch: force ?? '', text: [...values, ...splitWords(output), ...splitWords(folder)].join(' ') };
}

function replacedBy({ verb, force, output, operand, paths }: Scaffolder, options: Options): string[] {
  const verbs = splitWords(verb);
  const isMeant = verbs.every((words, index) => words.split('|').includes(options.operands[index] ?? ''));
  if (!isMeant || options.has('-h', '--help', '--version', '--dry-run', '--print', '--no-file')) return [];
  if (force !== undefined && !options.has(...splitWords(force))) return [];
  const rest = options.operands.slice(verbs.length);
  // The value of a flag that is not listed can push the operand along.
  const named = operand === undefined ? [] : rest.slice(operand, options.unlisted.length > 0 ? undefined : operand + 1);
  const given = options.has(...splitWords(output)) ? options.values(...splitWords(output)) : named;
  if (given.length > 0) return given;
  // A starter that is given no folder asks for a new one.
  return force === undefined && paths === undefined && verb === undefined && !options.has(...splitWords(OVERWRITE))
    ? []
    : splitWords(paths ?? '.');
}

function holdsFiles(command: Command, path: string): boolean {
  const { files } = command.fileSystem;
  const { real } = command.fileSystem.target(command.absolute(path));
  const isFilled = (each: string): boolean => files.machine.children(each)?.length !== 0;
  return isResolved(real) && (files.matches(real)?.some(isFilled) ?? true);
}
