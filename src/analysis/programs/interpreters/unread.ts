import { FETCHED, isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { followScript, followSource } from '../../scripts/follow.ts';
import { runUnseenTask } from '../../tasks/unseen.ts';
import { rewrite, writeOutput } from '../outputs.ts';
import type { Line, LineHandlers } from '../program.ts';

/** Code in a language that the gate does not read: R, Julia, PHP, notebooks, and what is typed into a framework's console. */

/** The calls with which R and Julia projects are tested and checked, as they have no commands for that. */
const ROUTINE_CALL =
  /^(?:(?:devtools::(?:test|check|document|load_all)|testthat::test_local|lintr::lint_(?:package|dir)|styler::style_(?:pkg|dir)|roxygen2::roxygeni[sz]e|covr::package_coverage|renv::status|sessionInfo)|(?:using|import) Pkg; ?Pkg\.(?:test|status|precompile))\(\);?$/;
const SHELL_CALL =
  /(?<![\w>.:$])(?:system|shell_exec|exec|passthru)\(\s*(?:"([^"\\$]*)"|'([^'\\]*)')\s*[,)]|\brun\(`([^`$]*)`/g;
/** How Django, SQLAlchemy, Active Record, Eloquent and plain SQL empty or drop a table. */
const WIPES_TABLE =
  /\.all\(\)\.delete\(|(?:->|::)(?:force)?delete\(|\b(?:delete_all|destroy_all|drop_all|drop_table|dropAllTables|dropIfExists|Schema::drop)\b|truncate(?!\(\d)|\bdrop\s+(?:table|database|schema)\b|\bdelete\s+from\b/i;

const CONVERTED_EXTENSIONS = new Map(
  Object.entries({ script: 'py', python: 'py', markdown: 'md', latex: 'tex', notebook: 'nbconvert.ipynb' }),
);

/** Code that stands in the call is unknown, and the commands that it plainly hands to a shell count as well. */
export function runUnreadSource(command: Command, source: string): void {
  if (ROUTINE_CALL.test(source)) return void command.runsProjectCode(source);
  followSource(command, source, (_, code) => {
    code.unknown(`the code that ${command.program} is given`, 'code');
    for (const [, double, single, julia] of source.matchAll(SHELL_CALL)) code.shell(double ?? single ?? julia ?? '');
    return undefined;
  });
}

/** Code on standard input. That of a file, as in `R < a.R`, is unknown but not hidden. */
export function runUnreadInput(command: Command): void {
  const input = command.stdin ?? '';
  runUnreadSource(command, isResolved(input) || input.includes(FETCHED) ? input : '');
}

/** Only a file that is committed and unchanged counts as the project's. */
export function runUnreadFile(command: Command, path: string, args: readonly string[] = []): void {
  command.in(path).runsProjectCode(path);
  followScript(command, path, (_, file) => void file.unknown(`the script ${path}`, 'code'));
  runUnseenTask(command, path.replace(/^.*\//, ''), args);
}

function interpret({ command, options }: Line): void {
  const sources = options.values('-e', '--eval', '-E', '--print');
  const [script, ...args] = [...options.values('-f', '--file'), ...options.operands];
  for (const source of sources) runUnreadSource(command, source);
  if (script !== undefined) runUnreadFile(command, script, args);
  else if (sources.length === 0) runUnreadInput(command);
}

/** A console can do anything to the application's data. Its code comes in an argument or on standard input. */
export function noteConsole({ command, words }: Line): void {
  const what = [command.program, ...words].join(' ');
  command.unknown(`the code that ${what} runs`);
  if ([...command.args, command.stdin ?? ''].some((text) => WIPES_TABLE.test(text)))
    command.emit({ kind: 'service', action: 'destroy', service: command.program, what });
}

/** The file that nbconvert writes beside a notebook. */
function converted(path: string, format = ''): string {
  const extension = CONVERTED_EXTENSIONS.get(format) ?? format;
  return `${path.replace(/\.ipynb$/, '')}.${extension}`;
}

export const UNREAD: LineHandlers = {
  interpreter: interpret,
  console: noteConsole,
  documents({ command, options }) {
    for (const path of options.operands) runUnreadFile(command, path);
  },
  /** Converting a notebook runs it, or rewrites it, only on request. */
  notebooks({ command, options }) {
    for (const path of options.operands) {
      if (options.has('--execute')) runUnreadFile(command, path);
      if (options.has('--inplace', '--clear-output')) rewrite(command, path);
      else if (!options.has('--stdout', '--output-dir')) writeOutput(command, converted(path, options.value('--to')));
    }
  },
  document({ command, options: { operands } }) {
    for (const path of operands.slice(0, 1)) runUnreadFile(command, path);
  },
};
