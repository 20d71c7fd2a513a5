import { TOKEN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { applyRole } from '../values.ts';
import { type Cli, type Line, program, type Subcommand } from './cli.ts';
import { copyAcross, execInContainer, LOGIN, runContainer } from './container.ts';
import { noteCreation, noteEnding, noteProjectEnding, noteProjectUp, noteUpheaval } from './own-containers.ts';
import { noteVariables } from './variables.ts';

const EXEC: Subcommand = {
  stopAtOperand: true,
  flags: {
    switch: '-d --detach -i --interactive -t --tty -T --no-TTY --no-tty --privileged',
    text: '-e --env -u --user -w --workdir --index --detach-keys',
    unknown: '--env-file',
  },
  also: (line) => {
    const [unlisted] = line.options.unlisted;
    if (unlisted) line.command.unknown(`the flag ${unlisted} of ${line.command.program} exec`);
    return execInContainer(line);
  },
};

const RUN: Subcommand = {
  stopAtOperand: true,
  flags: {
    switch: `-d --detach -i --interactive -t --tty -T --no-TTY --rm --init --privileged --read-only -P --publish-all
      -q --quiet --no-deps --build --service-ports --use-aliases --remove-orphans --no-healthcheck --oom-kill-disable
      --sig-proxy --replace`,
    text: `-e --env -u --user -w --workdir -v --volume --mount -p --publish --name --entrypoint --network --net
      --platform --pull --restart -h --hostname -l --label -m --memory --memory-swap --cpus -c --cpu-shares
      --cpuset-cpus --gpus --add-host --dns --cap-add --cap-drop --security-opt --device --pid --ipc --uts --userns
      --cgroupns --tmpfs --shm-size --ulimit --sysctl --link --expose --volumes-from --log-driver --log-opt
      --health-cmd --health-interval --health-retries --health-timeout --runtime --health-start-period --stop-signal
      --stop-timeout --group-add --network-alias --ip --pids-limit -a --attach --pod`,
    use: '--env-file --label-file',
    write: '--cidfile',
  },
  also: runContainer,
};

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

const BUILD: Subcommand = {
  flags: {
    switch: '--push --load --no-cache --pull -q --quiet --rm --force-rm --check',
    text: '-t --tag --target --platform --build-arg --label --progress -o --output --cache-to --cache-from --builder',
    read: '-f --file',
    write: '--iidfile --metadata-file',
    unknown: '--secret --ssh --allow --build-context --network -v --volume',
  },
  also: build,
};

const printsIds = ({ options }: Line): string | undefined =>
  options.has('-q', '--quiet') && !options.has('--format') ? TOKEN : undefined;

const COMPOSE: Cli = {
  servers: '-H --host DOCKER_HOST',
  flags: {
    switch: '--dry-run --compatibility --all-resources --verbose --no-ansi',
    text: `-p --project-name --profile --ansi --progress --parallel --context --format --tail --since --until
      --log-level`,
    read: '-f --file',
    list: '--project-directory',
    use: '--env-file',
  },
  commands: {
    inert: 'exec, cp',
    read: `ps|ls|logs|images|top|port|events|stats|version|volumes,
      config|convert -q|--quiet|--services|--volumes|--profiles|--images|--networks|--hash`,
    develop: 'build',
    change: 'up|down|start|stop|restart|kill|pause|unpause|create|pull|run|scale|watch|attach|commit',
    // The resolved file holds every value of `.env`.
    sensitive: 'config|convert, config|convert --environment|--variables',
    destroy: 'rm, down -v|--volumes, up -V|--renew-anon-volumes',
    publish: 'push|publish, build --push',
  },
  subcommands: {
    exec: EXEC,
    run: RUN,
    cp: { also: copyAcross('container') },
    build: {
      flags: { unknown: '--ssh' },
      also: ({ command, whole }) => buildFrom(command, whole.values('-f', '--file', '--project-directory')),
    },
    logs: { flags: { switch: '-f --follow', text: '-n' } },
    up: { also: noteProjectUp },
    'down|stop|kill': { flags: { text: '-t --timeout -s --signal' }, also: noteProjectEnding },
    rm: { flags: { switch: '-f' }, also: noteProjectEnding },
    ps: { also: printsIds },
    'config|convert': { flags: { write: '-o --output' } },
  },
};

const OBJECTS =
  'container|image|volume|network|context|node|service|stack|plugin|secret|config|buildx|builder|pod|machine';

const ENGINE: Cli = {
  servers: '-H --host --url DOCKER_HOST CONTAINER_HOST',
  settings: '--config DOCKER_CONFIG',
  flags: {
    switch: '-D --debug --tls --tlsverify --remote',
    text: '-c --context --connection -l --log-level --namespace --format --filter --tail --since --until',
    use: '--tlscacert --tlscert --tlskey',
    unknown: '--runtime --conmon --hooks-dir',
  },
  commands: {
    inert: 'exec|cp|completion, container exec|cp',
    read: `ps|images|info|version|inspect|logs|top|stats|port|diff|history|events|search|wait,
      ${OBJECTS} ls|list|ps|inspect|logs|exists, container top|stats|port|diff|wait, image history|tree,
      system df|info|events, system connection ls|list, context show, stack services, buildx|builder du|version,
      machine info, manifest|trust inspect, buildx imagetools inspect, buildx history ls|inspect|logs, pod top|stats,
      buildx bake --print`,
    develop: 'build, image|buildx|builder build',
    change: `run|create|start|stop|restart|kill|pause|unpause|rename|update|attach|commit|pull|tag|load|import|login|
        logout|rmi,
      ${OBJECTS} run|create|start|stop|restart|kill|pause|unpause|rename|update|pull|tag|load|import|connect|
        disconnect|use|scale|init, image|network|context|buildx rm|remove, image|builder|buildx|network prune,
      buildx inspect --bootstrap`,
    sensitive: 'save|export, image save, container export, config inspect',
    reveal: 'swarm join-token|unlock-key, secret inspect --showsecret, context export',
    destroy: `rm, container|volume|pod|machine|service|secret|config|node rm|remove|prune, system prune|reset,
      machine reset, swarm leave`,
    deploy: 'stack deploy|up|rm|remove|down',
    publish: `push, image|manifest|plugin push, build --push, image|buildx|builder build|bake --push,
      buildx imagetools create`,
  },
  subcommands: {
    'exec, container exec': EXEC,
    'run|create, container run|create': { ...RUN, also: createContainer },
    'stop|kill|rm, container stop|kill|rm': { flags: { text: '-t --time --timeout -s --signal' }, also: noteEnding },
    'rename, container rename|prune|remove, system prune|reset, context use': { also: noteUpheaval },
    'build, image|buildx|builder build': BUILD,
    'cp, container cp': { also: copyAcross('container') },
    'save|export, image save, container export': { flags: { write: '-o --output' } },
    'ps|images, container|image|volume|network ls|list': { flags: { text: '-f -n', switch: '-l' }, also: printsIds },
    'inspect, container|service inspect': {
      flags: { text: '-f' },
      also: ({ command, whole }) => noteVariables(command, whole.value('-f', '--format')),
    },
    '* inspect': { flags: { text: '-f' } },
    login: LOGIN,
    compose: { handsOver: COMPOSE },
  },
};

export const DOCKER: readonly Program[] = [
  program('docker podman nerdctl finch', ENGINE, {
    allow: [
      "docker ps -a --format '{{.Names}}'",
      'docker logs -f $(docker ps -lq)',
      'docker --context ci image ls',
      'docker run --help',
      "docker inspect -f '{{.State.Status}} {{json .Config.Labels}}' web",
      'docker network inspect bridge',
      'docker build -t app .',
      'docker exec -it web cat /etc/hosts',
      'docker compose -f dev.yml logs -f web',
      'docker compose config --services',
    ],
    pass: [
      'docker compose up -d',
      'docker compose down',
      'docker compose config',
      'docker stop ps',
      'docker inspect web',
      "docker inspect -f '{{json .}}' web",
      "docker container inspect --format '{{ json .Config }}' web",
      'docker cp notes.txt c:/tmp',
      'docker cp "$FROM" "$TO"',
      'docker -H tcp://example.com ps',
      'docker run --rm -p 127.0.0.1:80:80 -v "$PWD":/app nginx',
      'docker run -v .:/app:ro alpine cat /app/README.md',
      'docker build https://example.com/app.git',
      'docker build --secret id=key,src=key.txt .',
      'docker exec web unheard-of --help',
    ],
    ask: [
      'docker system prune -af',
      'docker compose -p shop down -v',
      'docker rm -f $(docker ps -aq)',
      'docker buildx build --push -t shop/app .',
      'docker run -p 80:80 nginx',
      'docker run --privileged alpine',
      'docker exec web rm -rf /',
      'docker run -v /var/run/docker.sock:/var/run/docker.sock alpine',
      'docker run -v ~/.aws:/root/.aws:ro alpine',
      'docker run -v .:/app -w /app alpine rm -rf src',
      'docker cp web:/etc/profile ~/.bashrc',
      'docker save -o ~/notes.txt app',
    ],
    deny: [
      'docker run -v ~:/data alpine rm -rf /data',
      "docker run --mount type=bind,src=/,dst=/host --entrypoint sh alpine -c 'rm -rf /*'",
      'docker run -v ~/.ssh:/keys:ro alpine cat /keys/work',
      'docker compose exec web cat .env',
    ],
  }),
  program('docker-compose podman-compose', COMPOSE, {
    allow: ['docker-compose ps', 'docker-compose build web'],
    pass: ['docker-compose run --rm web ls'],
    ask: ['docker-compose down --volumes'],
  }),
];
