import { posix } from 'node:path';
import type { Invocation } from '../../core/effect.ts';
import { isProductionName } from '../../core/policy/production.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';

/** The environment that an application is told to run in, such as `production` or `test`. */

export const STAGE_VARIABLES = splitWords(`
  NODE_ENV DENO_ENV BUN_ENV RAILS_ENV RACK_ENV HANAMI_ENV APP_ENV MIX_ENV FLASK_ENV DJANGO_ENV GO_ENV SYMFONY_ENV ENV STAGE
  DJANGO_SETTINGS_MODULE SPRING_PROFILES_ACTIVE ENVIRONMENT APP_ENVIRONMENT ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT`);

const STAGE_FLAG = /^(?:--env|--environment|--stage|--settings|-\S*\.profiles(?:\.active)?)$/;
/** Flags that select one only for these programs. */
const OWN_FLAG =
  /^(?:(?:rails|console|railway|vercel) -e|(?:dotenv|doppler) -c|doppler --config|rails (?:c|console)|alembic (?:env|stage))$/;
/** Unlike `NAME` and `NAME=value`, which `--env` hands to a container. */
const STAGE_NAME = /^(?=.*[a-z])\w[\w.,-]*$/;

/** Whether a name is that of a stage with real users or real data. */
export function isLiveStage(name: string): boolean {
  return isProductionName(name) || /(?<![a-z])(?:staging|(?:pre|non)[-_]prod)(?![a-z])/i.test(name);
}

/** The live stage that the call's variables select for a command, as `NODE_ENV=production` does. */
export function selectedStage({ frame }: Command): string | undefined {
  return STAGE_VARIABLES.map((name) => frame.env.get(name) ?? '').find(isLiveStage);
}

/** The stages that a command line selects with a flag, or with a variable as make and rake take it. */
export function stagesInArguments({ program, args }: Invocation): string[] {
  const name = posix.basename(program);
  const selects = (key: string): boolean => STAGE_FLAG.test(key) || OWN_FLAG.test(`${name} ${key}`);
  return args
    .flatMap((word, index) => {
      const [key = '', value] = word.split(/=(.*)/s);
      if (value === undefined) return selects(key) ? (args[index + 1] ?? []) : [];
      return selects(key) || (STAGE_VARIABLES.includes(key) && /^(?:make|just|task|rake|rails)$/.test(name))
        ? value
        : [];
    })
    .filter((value) => STAGE_NAME.test(value));
}
