import { isRiskyName } from '../../../core/policy/risky-words/tasks.ts';
import { isStandardInput } from '../../files/actions.ts';
import { noteRiskyTask } from '../../tasks/unseen.ts';
import { writeOutput } from '../outputs.ts';
import type { Line, LineHandlers } from '../program.ts';
import { notePathsInFlags } from '../unlisted.ts';
import { applyRole, noteUnaccounted } from '../values.ts';

/** The values with which Maven, Java, .NET, CMake and C compilers do more than build. */

const PLAIN_EXPRESSION =
  /=(?:project\.(?:parent\.)?(?:version|artifactId|groupId|name|packaging|modules|build\.\w+)|settings\.localRepository)$/;
/** A goal may belong to any plugin, which Maven then fetches. These only build, test, format and report. */
const MILD_PLUGIN =
  /^(?:clean|compiler|resources|surefire|failsafe|jar|war|source|javadoc|site|assembly|shade|install|help|enforcer|jacoco|pitest|checkstyle|pmd|spotbugs|spotless|fmt|formatter|license|kotlin|scala|spring-boot|quarkus|wrapper):|^dependency:(?!copy$|unpack$)|^versions:(?:display-|set$)/;
const CMAKE_PROGRAM =
  /\b(?=\w*CMAKE_)(?:\w*(?:COMPILER|LAUNCHER|PROGRAM|LINKER|TOOLCHAIN_FILE)|(?=\w*INCLUDE)\w+)(?::\w+)?=(?![\w+.-]*$)/;
/** A listed flag that names a linker by its path, hands an option to another tool, or has a path that `=` would cut short. */
const COMPILER_ESCAPE =
  /^-fuse-ld=.*\/|^-W[lap],(?!(?:(?:-rpath[,=]|-soname,|-z,)[^,@-][^,]*|--(?:gc-sections|as-needed|no-undefined|start-group|end-group))$)|^-M[FJ].*=/;

function noteSettingsShown({ command }: Line): void {
  command.emit({ kind: 'secret', action: 'fetch', what: `the variables and settings that ${command.program} prints` });
}

/** `help:evaluate` prints any value that Maven knows, such as a variable or a server's password. */
function maven(line: Line): void {
  const { command, whole } = line;
  const properties = whole.values('-D');
  const expressions = properties.filter((word) => word.startsWith('expression='));
  const isPlain = expressions.length > 0 && expressions.every((word) => PLAIN_EXPRESSION.test(word));
  const logsAll = properties.some((word) => /\.defaultLogLevel=(?:debug|trace)$/.test(word));
  if (logsAll || (whole.operands.includes('help:evaluate') && !isPlain)) noteSettingsShown(line);
  const goal = whole.operands.find((word) => /^\w[\w-]*:[\w-]+$/.test(word) && !MILD_PLUGIN.test(word));
  if (goal !== undefined) command.unknown(`the goal ${goal} of ${command.program}`);
}

function dotnet(line: Line): void {
  const { command } = line;
  if (/(?:^| )(?:--?|\/)v(?:erbosity)?[ :=]diag/i.test(command.args.join(' '))) noteSettingsShown(line);
  const settings = command.args.filter((word) => word.includes('='));
  notePathsInFlags(
    command,
    settings.map((word) => word.slice(word.indexOf('='))),
  );
  noteUnaccounted(
    command,
    settings.filter((word) => /(?:PublishProfile|DeployOnBuild|ContainerRegistry)\w*=/i.test(word)),
  );
}

function cmake({ command, whole }: Line): void {
  noteUnaccounted(
    command,
    command.args.filter((word) => CMAKE_PROGRAM.test(word)),
  );
  const targets = whole.has('-t', '--target') ? [...whole.values('-t', '--target'), ...whole.operands] : [];
  for (const name of targets.filter(isRiskyName)) noteRiskyTask(command, name);
}

function compiler({ command, whole }: Line): void {
  noteUnaccounted(
    command,
    command.args.filter((word) => COMPILER_ESCAPE.test(word)),
  );
  for (const path of whole.operands.filter((each) => /\.(?:c|cc|cpp|cxx|m|mm|s|f\d*|hs|ml)$/i.test(each))) {
    const source = command.in(path);
    source.runsProjectCode();
    if (command.fileSystem.files.pendingWrite(source.cwd)) command.unknown(`${path}, which the call writes`, 'code');
  }
  if (whole.operands.some(isStandardInput) && !whole.has('-E', '-fsyntax-only'))
    command.unknown(`the program that ${command.program} is fed`, 'code');
  if (whole.operands.length > 0 && !whole.has('-o', '--output')) writeOutput(command, 'a.out');
}

/** The flags after the class or archive are the program's own. */
function java({ command, whole }: Line): void {
  const words = whole.operands.filter((word) => !word.startsWith('-'));
  for (const word of words) applyRole(command, 'code', word);
  for (const name of words.filter((word) => !word.includes('/') && isRiskyName(word))) noteRiskyTask(command, name);
}

/** `nix run`, `shell` and `develop`: programs and paths may mean something else there, so they are never accounted for. */
function nix({ command, options: { operands } }: Line): string | undefined {
  const split = operands.findIndex((word) => word === '-c' || word === '--command');
  const own = split < 0 ? operands : operands.slice(0, split);
  const remote = own.find((word) => /^(?:github|gitlab|sourcehut|https?|git\+\w+|tarball\+\w+):/.test(word));
  if (remote !== undefined) command.emit({ kind: 'run', code: 'downloaded', what: remote });
  command.unknown(`the environment that ${command.program} builds`);
  return split < 0 ? undefined : command.run(operands.slice(split + 1));
}

export const BUILDS: LineHandlers = { maven, java, dotnet, cmake, compiler, nix };
