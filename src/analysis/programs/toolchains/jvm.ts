import type { Command } from '../../engine/command.ts';
import type { Program } from '../program.ts';
import { tool, toolHandler } from './tool.ts';

const mavenGoals = toolHandler({
  commands: {
    publish: ['** deploy|deploy:*|release:perform|release:prepare|*:deploy|*:publish|jib:build|*:push|site-deploy'],
    sensitive: ['** help:effective-settings|help:system'],
    drop: ['** flyway:clean|liquibase:dropAll'],
    unknown: ['** *:*:*|dependency:get|dependency:purge*|*:build-image'],
  },
  otherwise: 'develop',
  flags: {
    text: '-D -P -pl --projects -T -rf',
    code: '-f --file',
    switch: '-version -am -amd -ntp -fae -ff -fn',
    unknown: '-s --settings -gs',
  },
  outputs: '-l --log-file',
  dumps: /(?:^| )(?:-[BUeo]*X[BUeo]*|--debug|--verbose|\S*\.defaultLogLevel=(?:debug|trace))(?: |$)/,
  loadsApplication: true,
  properties: true,
  tasks: true,
});

const PLAIN_EXPRESSION =
  /=(?:project\.(?:parent\.)?(?:version|artifactId|groupId|name|packaging|modules|build\.\w+)|settings\.localRepository)$/;

/** A goal may belong to any plugin, which Maven then fetches. These only build, test, format and report. */
const MILD_PLUGIN =
  /^(?:clean|compiler|resources|surefire|failsafe|jar|war|source|javadoc|site|assembly|shade|install|help|enforcer|jacoco|pitest|checkstyle|pmd|spotbugs|spotless|fmt|formatter|license|kotlin|scala|spring-boot|quarkus|wrapper):|^dependency:(?!copy$|unpack$)|^versions:(?:display-|set$)/;

/** `help:evaluate` prints any value that Maven knows, such as a variable or a server's password. */
function maven(command: Command): string {
  const expressions = command.args.filter((word) => word.includes('expression='));
  const isPlain = expressions.length > 0 && expressions.every((word) => PLAIN_EXPRESSION.test(word));
  if (command.args.includes('help:evaluate') && !isPlain)
    command.emit({ kind: 'secret', action: 'fetch', what: 'what may be a secret through help:evaluate' });
  const goal = command.args.find((word) => /^\w[\w-]*:[\w-]+$/.test(word) && !MILD_PLUGIN.test(word));
  if (goal !== undefined) command.unknown(`the goal ${goal} of ${command.program}`);
  return mavenGoals(command);
}

/** The JVM and .NET. Their builds are code, so a task is judged by its name. */
export const JVM: readonly Program[] = [
  {
    names: ['mvn', 'mvnw', 'mvnd'],
    handler: maven,
    examples: {
      allow: [
        'mvn -q clean verify -DskipTests',
        './mvnw -pl api -am test',
        'mvn dependency:tree',
        'mvn spotless:apply',
        'mvn help:evaluate -q -DforceStdout -Dexpression=project.version',
        'mvn -version',
      ],
      pass: [
        'mvn help:evaluate -Dexpression=settings.servers',
        'mvn exec:exec -Dexec.executable=x',
        'mvn com.example:plugin:1:go',
        'mvn sql:execute',
        'mvn -X',
        './mvnw test --debug',
        'mvn test -DargLine=-javaagent:a.jar',
        'mvn clean -Dmaven.clean.directory=/srv',
        'mvn spring-boot:run -Dspring-boot.run.profiles=prod',
      ],
      ask: ['mvn clean deploy', 'mvn -X deploy', './mvnw flyway:clean'],
    },
  },
  tool(
    'dotnet',
    {
      commands: {
        inert: ['$', 'help'],
        develop: [
          'build|test|run|watch|clean|pack|publish|format|csharpier|new|sln|list|remove|msbuild',
          'ef migrations add|list|script|has-pending-model-changes',
          'tool list|restore',
          'add ** reference',
        ],
        restore: ['restore'],
        install: ['add ** package', 'package add'],
        'install-global': ['tool install|update', 'workload install', 'new install'],
        change: ['ef database update'],
        unknown: [
          'msbuild -t|--target',
          'new --force',
          'publish|build|msbuild -p|--property=*PublishProfile*|*DeployOnBuild*|*ContainerRegistry*',
        ],
        reveal: ['user-secrets list'],
        publish: ['nuget push|delete'],
        drop: ['ef database drop', 'ef database update 0'],
      },
      flags: {
        text: '-c --configuration -f --framework -r --runtime -v --verbosity --version --filter -l --logger -p --property --context',
        code: '--project --startup-project',
        unknown: '--source',
      },
      outputs: '-o --output --results-directory',
      dumps: /(?:^| )(?:--?|\/)v(?:erbosity)?[ :=]diag/i,
      hosts: '--urls',
      starts: 'run watch',
      loadsApplication: true,
      properties: true,
      tasks: true,
    },
    {
      allow: ['dotnet test --filter Name~X', 'dotnet publish -c Release -o out', 'dotnet restore', 'dotnet --info'],
      pass: [
        'dotnet add app package Serilog',
        'dotnet ef database update',
        'dotnet x.dll',
        'dotnet build -v diag',
        'dotnet test --verbosity:Diagnostic',
        'dotnet build -p:PreBuildEvent=a',
        'dotnet publish -p:PublishProfile=Live',
        'dotnet msbuild -t:Deploy',
        'dotnet run -- drop',
      ],
      ask: ['dotnet ef database drop -f', 'dotnet nuget push a.nupkg', 'dotnet run --urls http://0.0.0.0:80'],
    },
  ),
];
