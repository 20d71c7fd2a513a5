import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../core/read-call.ts';
import { quoted } from '../../core/text/words.ts';
import { messageOf } from '../../core/util/errors.ts';
import { PLATFORM } from '../../platform/locations.ts';
import { runsGate } from '../../platform/runtime.ts';
import type { FileChange } from './file-change.ts';
import { type HookGroup, type HookHandler, type HookSettings, handlersOf } from './hook-groups.ts';
import {
  type HookScope,
  type HostSetup,
  type InstallContext,
  type Installer,
  SCOPES,
  type Wiring,
} from './installer.ts';
import { type Launch, plainLaunch } from './launch.ts';
import { planRewiring, type Rewiring } from './rewire.ts';
import { BYTE_ORDER_MARK, parseSettings, readAsSaved, readSettingsText } from './settings-file.ts';

/** A host that lists its hooks in a JSON file, and runs each as a line of shell. */
interface ShellHooks
  extends Pick<Installer, 'host' | 'title' | 'testedVersion' | 'program' | 'payloadFor' | 'readReply'> {
  /** The variable that moves the user's settings. */
  readonly folderVariable: string;
  readonly takesComments?: boolean;
  /** For a host that takes a managed hook only in a form of its own. That file is the gate's alone. */
  readonly managedForm?: {
    write(command: string): Settings;
    commandIn(settings: Settings): string | undefined;
  };
  /** The event that holds a call, and those that the gate only answers or takes note of. */
  readonly events: readonly [string, ...string[]];
  /** For the events that the gate needs only for some tools. */
  readonly matchers?: Readonly<Record<string, string>>;
  fileOf(scope: HookScope, context: InstallContext): string;
  /** What a handler has beside its type and command. */
  options(holdsCalls: boolean): Readonly<Record<string, unknown>>;
  needs?(scope: HookScope): Rewiring['needs'];
  /** `load` reads a settings file. One that is missing or unreadable is empty, and the second kind is reported. */
  review(context: InstallContext, load: Load): Review;
}

type Settings = Readonly<Record<string, unknown>>;
export type Load = (file: string, parse?: (text: string) => Settings) => Settings;

export interface Review extends Omit<HostSetup, 'wirings' | 'unreadable'> {
  /** The settings that switch off one of the gate's handlers. */
  disablers(scope: HookScope, handler: HookHandler): string[];
}

const PLAIN_WORD = /^[\w@+=:,./-]+$/;

export function shellHookInstaller(hooks: ShellHooks): Installer {
  const { host, title, testedVersion, program, payloadFor, readReply } = hooks;
  return {
    host,
    title,
    testedVersion,
    program,
    payloadFor,
    readReply,
    planInstall(scope, context) {
      if (PLATFORM === 'win32') throw new Error(`${title} cannot be wired on Windows. Run it and the gate in WSL.`);
      return [plan(hooks, scope, context, hooks.events)];
    },
    planUninstall: (scope, context) => [plan(hooks, scope, context, [])],
    inspect: (context) => inspect(hooks, context),
  };
}

function plan(hooks: ShellHooks, scope: HookScope, context: InstallContext, events: readonly string[]): FileChange {
  const file = hooks.fileOf(scope, context);
  const user = scope === 'user' ? { ...context, settings: file } : undefined;
  const command = lineFor(plainLaunch(hooks.host, user, hooks.folderVariable));
  if (scope === 'managed' && hooks.managedForm) {
    const after = events.length > 0 ? `${JSON.stringify(hooks.managedForm.write(command), null, 2)}\n` : undefined;
    return { file, before: readAsSaved(file), after, isShared: true };
  }
  const groups = events.map((event, index): [string, HookGroup] => {
    const matcher = hooks.matchers?.[event];
    return [
      event,
      { ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...hooks.options(index === 0) }] },
    ];
  });
  return planRewiring({
    file,
    isShared: scope === 'managed',
    groups: new Map(groups),
    needs: events.length > 0 ? hooks.needs?.(scope) : undefined,
    read: (_, text) => read(hooks, file, text),
    isGate: (handler) => isGate(hooks, handler),
  });
}

function read({ takesComments }: ShellHooks, file: string, text: string): HookSettings & Settings {
  const settings = parseSettings(file, text, { takesComments });
  if (settings.hooks !== undefined && !isRecord(settings.hooks))
    throw new Error(`${file} has an invalid value at "hooks"`);
  return settings;
}

function isGate({ host }: ShellHooks, { command = '' }: HookHandler): boolean {
  return runsGate(host, command);
}

function inspect(hooks: ShellHooks, context: InstallContext): HostSetup {
  const unreadable = new Set<string>();
  const load: Load = (file, parse = (text) => read(hooks, file, text)) => {
    try {
      return parse(readSettingsText(file) ?? '');
    } catch (error) {
      unreadable.add(messageOf(error));
      return {};
    }
  };
  const { disablers, ...setup } = hooks.review(context, load);
  const wirings = SCOPES.flatMap((scope) => {
    const file = hooks.fileOf(scope, context);
    return handlersIn(hooks, scope, load(file)).map(
      ({ handler, isIntact }): Wiring => ({
        file,
        scope,
        launch: { ...launchIn(handler.command ?? ''), env: context.env },
        disabledBy: disablers(scope, handler),
        faults: [
          ...(isIntact ? [] : [`the hook in ${file} is altered for ${hooks.events[0]}`]),
          ...(readAsSaved(file)?.startsWith(BYTE_ORDER_MARK) ? [`${file} starts with a byte order mark`] : []),
        ],
      }),
    );
  });
  return { ...setup, wirings, unreadable: [...unreadable] };
}

/** The gate's handlers that hold calls. */
function handlersIn(
  hooks: ShellHooks,
  scope: HookScope,
  settings: Settings,
): { handler: HookHandler; isIntact: boolean }[] {
  const form = scope === 'managed' ? hooks.managedForm : undefined;
  const handlers: HookHandler[] = form
    ? [{ command: form.commandIn(settings) }]
    : handlersOf(settings, hooks.events[0]);
  return handlers
    .filter((handler) => isGate(hooks, handler))
    .map((handler) => ({
      handler,
      isIntact: form ? isDeepStrictEqual(settings, form.write(handler.command ?? '')) : isSound(hooks, handler),
    }));
}

/** Any other key, such as `async`, or a shorter timeout, can keep a handler from holding a call. */
function isSound({ options }: ShellHooks, handler: HookHandler): boolean {
  const wanted: Settings = { type: 'command', command: handler.command, ...options(true) };
  return Object.keys({ ...wanted, ...handler }).every((key) => handler[key] === wanted[key]);
}

/** With `exec`, the host itself is the hook's parent, which is how `halt` finds it. */
function lineFor({ command, args }: Launch): string {
  return ['exec', command, ...args].map((word) => (PLAIN_WORD.test(word) ? word : quoted(word))).join(' ');
}

/** The words of a line that `lineFor` wrote, so that its files can be looked for. Any other line is left to a shell. */
function launchIn(line: string): Launch {
  const words = line.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  const [, command = '', ...args] = words.map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'));
  return lineFor({ command, args }) === line ? { command, args } : { command: 'sh', args: ['-c', line] };
}
