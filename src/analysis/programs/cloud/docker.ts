import { TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import type { Line, LineHandlers } from '../program.ts';
import { applyRole } from '../values.ts';
import { copyAcross, execInContainer, runContainer } from './container.ts';
import { noteCreation, noteEnding, noteProjectEnding, noteProjectUp, noteUpheaval } from './own-containers.ts';
import { noteVariables } from './variables.ts';

const HAS_HOST = /^(?:localhost|[^/]*[.:][^/]*)\//;

function createContainer(line: Line): string {
  const id = noteCreation(line);
  const printed = runContainer(line);
  return id ?? printed;
}

function buildFrom(command: Command, sources: readonly string[]): undefined {
  for (const source of sources) {
    if (/^-$|^\/dev\/|^git@|:\/\/|^github\.com\//.test(source)) command.unknown(`the build of ${source}`, 'code');
    else applyRole(command, 'code', source);
  }
}

/** A build runs the Dockerfile of its context, and `--output` says where the result goes. */
function build({ command, options }: Line): undefined {
  buildFrom(command, [options.operands.at(-1) ?? '-', ...options.values('-f', '--file')]);
  for (const output of options.values('-o', '--output', '--cache-to')) {
    const folder = output.includes('=') ? /\bdest=([^,]*)/.exec(output)?.[1] : output;
    if (/type=registry|push=true/.test(output))
      command.emit({ kind: 'service', action: 'publish', service: command.program, what: `a build to ${output}` });
    else if (folder === undefined) command.unknown(`the output ${output} of a build`);
    else if (folder !== '-') write(command, folder, { kind: 'tree', built: true });
  }
}

/** `docker://HOST/NAME` asks a registry, which is Docker Hub unless the first part is a host. Most others name a path. */
function readImage({ command, options }: Line): undefined {
  for (const image of options.operands) {
    const [, transport, name = image] = /^([a-z-]+):(?:\/\/)?(.*)/s.exec(image) ?? [];
    const hasHost = HAS_HOST.test(name);
    if (transport === 'docker') applyRole(command, 'url', `https://${hasHost ? '' : 'registry-1.docker.io/'}${name}`);
    else if (!/^(?:docker-daemon|containers-storage)$/.test(transport ?? '')) applyRole(command, 'read', name);
  }
}

/** A name that starts with a host is looked up there. */
function askRegistry({ command, options }: Line): undefined {
  for (const image of options.operands.filter((name) => HAS_HOST.test(name)))
    applyRole(command, 'url', `https://${image}`);
}

const printsIds = ({ options }: Line): string | undefined =>
  options.has('-q', '--quiet') && !options.has('--format') ? TOKEN : undefined;

export const DOCKER: LineHandlers = {
  exec: execInContainer,
  run: runContainer,
  create: createContainer,
  copy: copyAcross('container'),
  build,
  registry: readImage,
  'ask-registry': askRegistry,
  ids: printsIds,
  inspect: ({ command, whole }) => noteVariables(command, whole.value('-f', '--format')),
  stop: noteEnding,
  upheaval: noteUpheaval,
  // Logging in to a registry takes a password from standard input, and does not show it.
  login: () => UNKNOWN,
  'compose-build': ({ command, whole }) => buildFrom(command, whole.values('-f', '--file', '--project-directory')),
  'compose-up': noteProjectUp,
  'compose-down': noteProjectEnding,
};
