import { posix } from 'node:path';
import type { Effect } from '../../../core/effect.ts';
import { nativePath } from '../../../core/paths/path.ts';
import { derivedFrom, TOKEN, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import type { Bindings } from '../../../core/util/bindings.ts';
import type { Command } from '../../engine/command.ts';
import { read, write } from '../../files/actions.ts';
import { followSource } from '../../scripts/follow.ts';
import { expandVariables, joinLine, splitLine } from '../../windows/command-line.ts';
import { fewFolders, foldersAfter, windowsPath } from '../../windows/files.ts';
import { setVariable, variableValue } from '../../windows/settings.ts';
import { WHOLE_ENVIRONMENT } from '../environment.ts';
import { BUILTINS, readLine } from './builtins.ts';
import { LineParser, type Segment } from './parse.ts';

/** cmd's own limit. */
const MAX_LINE = 8191;
const MAX_PUSHED = 8;
/** After one of these, lines do not simply run from the first to the last. */
const JUMP = /\b(?:goto|call\s+:|endlocal\s+\S|shift\b)/i;
const PARAMETER = /%%|%(~[a-z]*)?([\d*])|%[a-z_][\w()]*(?::[^%]*)?%/gi;
const LOOP_VARIABLE = /%(?:~[a-z]*)?[a-z](?![\w%])|![a-z_]\w*(?::[^!]*)?!/gi;
const NAME = /^(?:[a-z]+(?=$|[\s/\\,;=(]|\.(?![a-z]))|(?:"[^"]*"?|[^\s"])*)/i;

/** Follows a cmd command line, or a batch file with its `parameters` from `%0` on. Returns what it prints. */
export function followCmd(command: Command, source: string, parameters?: readonly string[]): string {
  const lines = source.replace(/^\uFEFF|\^\r?\n/g, '').split(/\r?\n/);
  const jumps = JUMP.test(source);
  const shell = new Shell(command, jumps, parameters);
  // The second round sees what a jump back would find in the variables.
  return (jumps ? [...lines, ...lines] : lines).map((line) => shell.line(line)).join('');
}

function followLine(command: Command, line: string): string {
  return followSource(command, line, (source, script) => followCmd(script, source));
}

class Shell {
  private readonly command: Command;
  private readonly jumps: boolean;
  private readonly parameters: readonly string[] | undefined;
  private readonly parser = new LineParser();
  private env: Bindings<string>;
  private folders: readonly string[];
  private pushed: readonly string[] = [];

  constructor(command: Command, jumps: boolean, parameters: readonly string[] | undefined) {
    this.command = command;
    this.jumps = jumps;
    this.parameters = parameters;
    this.env = command.frame.env;
    this.folders = [command.cwd];
  }

  /** Variables are filled in before any command of the line runs. */
  line(typed: string): string {
    const line = typed.length > MAX_LINE ? typed : this.expand(typed);
    if (line.length > MAX_LINE) {
      this.command.unknown(`a line is longer than cmd's limit of ${MAX_LINE} characters`, 'limit');
      return UNKNOWN;
    }
    let [printed, stdin] = ['', this.command.stdin];
    for (const segment of this.parser.parse(line)) {
      this.command.analysis.budget.step();
      const moved: string[] = [];
      const outputs = this.folders.map((cwd) =>
        this.segment(this.command.with({ cwd, env: this.env, stdin }), segment, moved),
      );
      if (moved.length > 0)
        this.folders = fewFolders([...moved, ...(segment.conditional || this.jumps ? this.folders : [])]);
      const output = new Set(outputs).size === 1 ? (outputs[0] ?? '') : derivedFrom(...outputs);
      stdin = segment.piped ? output : this.command.stdin;
      if (!segment.piped) printed += segment.conditional && output !== '' ? output + UNKNOWN : output;
    }
    return printed;
  }

  private expand(line: string): string {
    const { parameters, folders, env } = this;
    const command = this.command.with({ env, cwd: (folders.length === 1 && folders[0]) || `/${UNKNOWN}` });
    const expanded = line.replace(PARAMETER, (whole, modifiers: string | undefined, index: string | undefined) => {
      if (index === undefined) return whole === '%%' && parameters ? '%' : expandVariables(command, whole);
      return parameters ? this.parameter(parameters, modifiers, index) : whole;
    });
    return expanded.replace(
      LOOP_VARIABLE,
      (whole) => (whole.startsWith('!') ? derivedFrom(variableValue(command, whole.slice(1, -1))) : '') + WORDS,
    );
  }

  private parameter(parameters: readonly string[], modifiers: string | undefined, index: string): string {
    const value = index === '*' ? joinLine(parameters.slice(1)) : (parameters[Number(index)] ?? '');
    if (index === '0' && modifiers?.toLowerCase() === '~dp')
      return nativePath(`${posix.dirname(this.command.absolute(value))}/`, this.command.fileSystem.platform);
    if (this.jumps || (modifiers ?? '~') !== '~') return derivedFrom(value) + WORDS;
    return modifiers === undefined && index !== '*' && value !== '' ? joinLine([value]) : value;
  }

  private segment(caller: Command, segment: Segment, moved: string[]): string {
    const { text, redirections } = segment;
    if (segment.isLoop) return loopHead(caller, text);
    const source = redirections.findLast(({ operator }) => operator.endsWith('<'));
    const command = source ? caller.with({ stdin: read(caller, windowsPath(caller, source.target)) }) : caller;
    let output = this.simple(command, text.trimStart().replace(/^(?:call\s+)+/i, ''), segment, moved);
    for (const { operator, target } of redirections.filter((each) => each.operator.endsWith('>'))) {
      const isOutput = /^1?>/.test(operator);
      if (/^con$/i.test(target)) continue;
      write(command, windowsPath(command, target), {
        mode: operator.endsWith('>>') ? 'append' : 'replace',
        content: isOutput ? output : UNKNOWN,
      });
      if (isOutput) output = '';
    }
    return output;
  }

  private simple(caller: Command, text: string, segment: Segment, moved: string[]): string {
    const typed = NAME.exec(text)?.[0] ?? '';
    const [name, rest] = [typed.toLowerCase(), text.slice(typed.length)];
    if (name === '' || name.startsWith(':')) return '';
    if (segment.readTwice && /[&|<>^]|%\w+%/.test(text.replace(/"[^"%]*"/g, ''))) {
      caller.unknown(`${text}, which cmd reads twice`, 'code');
      return followLine(caller, text);
    }
    if (/^[a-z]:$/.test(name)) moved.push(`/${UNKNOWN}`);
    else if (name === 'echo') return /^\s+o(?:n|ff)\s*$/i.test(rest) ? '' : `${rest.slice(1)}\n`;
    else if (name === 'set') return this.set(caller, rest.trim(), segment.conditional);
    else if (/^(?:cd|chdir|pushd|popd)$/.test(name)) return this.changeFolder(caller, name, rest, moved);
    else return this.external(caller, text, name, moved);
    return '';
  }

  /** A batch file shares its variables and folder with the one that calls it. */
  private external(command: Command, text: string, name: string, moved: string[]): string {
    const recording = command.analysis.effects.record();
    const printed = runCommand(command, text, name, text.slice(name.length));
    const startsBatch = ({ kind, invocation }: Effect): boolean =>
      kind === 'read' && /\.(?:bat|cmd)$/i.test(invocation.program);
    if (recording.effects().some(startsBatch)) {
      this.env = this.env.withAll(Array.from(this.env, ([variable, value]) => [variable, derivedFrom(value)]));
      moved.push(command.cwd, `/${UNKNOWN}`);
    }
    return printed;
  }

  private changeFolder(command: Command, name: string, rest: string, moved: string[]): string {
    const path = rest
      .replace(/^\s*\/d\b/i, '')
      .replaceAll('"', '')
      .trim();
    if (name === 'pushd') this.pushed = [...this.pushed, command.cwd].slice(-MAX_PUSHED);
    if (name === 'popd') moved.push(...this.pushed, command.cwd);
    else if (path === '') return `${command.cwd}\n`;
    else {
      const folders = foldersAfter(command, windowsPath(command, path));
      // Without `/d`, cmd stays on its drive.
      const staysBehind =
        name !== 'pushd' && !/^\s*\/d\b/i.test(rest) && folders[0]?.slice(0, 3) !== command.cwd.slice(0, 3);
      moved.push(...folders, ...(staysBehind ? [command.cwd] : []));
    }
    return '';
  }

  private set(command: Command, rest: string, conditional: boolean): string {
    const [, kind, name, typed] =
      /^(?=.*=)(?:\/([ap])\s*)?([^=]+)=(.*)$/is.exec(rest.replace(/^((?:\/[ap]\s*)?)"(.*)"[^"]*$/is, '$1$2')) ?? [];
    if (name === undefined || typed === undefined) return WHOLE_ENVIRONMENT;
    const computed = kind?.toLowerCase() === 'a' ? TOKEN : derivedFrom(command.stdin);
    const value = setVariable(command, name, kind === undefined ? typed : computed);
    const known =
      conditional || this.jumps || value === '' ? derivedFrom(value, this.env.get(name.toUpperCase())) : value;
    this.env = this.env.with(name.toUpperCase(), known);
    return '';
  }
}

/** What a loop goes over is not worked out, but a command that it reads from is followed. */
function loopHead(command: Command, text: string): string {
  command.unknown(`a for loop over ${text}`, 'code');
  const inner = /^\s*['`](.*)['`]\s*$/s.exec(text)?.[1];
  return inner === undefined ? '' : derivedFrom(followLine(command, inner.replace(/\^(.)/g, '$1')));
}

function runCommand(caller: Command, text: string, name: string, rest: string): string {
  const builtin = BUILTINS.get(name);
  if (builtin) {
    const command = caller.child(name, splitLine(rest));
    command.emit({ kind: 'inert' });
    return builtin(command, readLine(command, rest)) ?? '';
  }
  if (name === 'start') {
    const started = rest.replace(/^\s*(?:"[^"]*"\s+)?(?:\/(?:b|i|min|max|wait)\s+)*(?:""\s+)?/i, '');
    return followLine(caller, started);
  }
  const [program = '', ...args] = splitLine(/^[a-z]+\/[a-z](?:\s|$)/i.test(text) ? `${name} ${rest}` : text);
  const path = windowsPath(caller, program);
  // cmd looks in the current folder before it looks on the PATH.
  const local = ['', '.com', '.exe', '.bat', '.cmd']
    .map((ending) => path + ending)
    .find(
      (file) =>
        /\.(?:com|exe|bat|cmd)$/i.test(file) && caller.fileSystem.files.entry(posix.normalize(caller.absolute(file))),
    );
  const isScript = local === undefined && /^[^/]*\.bat$/i.test(path);
  return caller.run([local === undefined && !isScript ? path : caller.absolute(local ?? path), ...args]);
}
