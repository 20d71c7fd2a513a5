import type { HookContext, Payload, ReplyFormatter } from '../adapter.ts';
import { groupsOf } from '../hook-groups.ts';
import { noOpinion, permissionReply } from '../protocol.ts';
import { valueAt } from '../settings-file.ts';
import { readSources, userSettingsFile } from './settings.ts';
import { isGateHandler } from './wiring.ts';

/**
 * Claude Code lets a hook mask a command's output only if the command succeeds, and never what a monitor or a skill's
 * inline command prints. `kubectl diff` fails whenever it prints.
 */

/** Makes a call succeed, and prints how it really ended. The empty line ends a command that ends in a backslash. */
const REPORT_FAILURE = '\n\nexit_code=$?; [ "$exit_code" = 0 ] || echo "Exit code $exit_code"';
/** What can end the shell before that line. */
const ENDS_EARLY = /\b(?:exit|set|setopt)\s|\bexit$|(?:^|[\n;&|({])[ \t]{0,80}exec\s/;

/** The reply to a routine read of settings or logs: an allow if its output can be masked, and else no opinion. */
export function maskableReply(payload: Payload, context: HookContext, workspace: string): ReplyFormatter {
  return (answer) => {
    const { hook_event_name: event, tool_name: tool } = payload;
    const input: Payload = Object(payload.tool_input);
    if (event !== 'PreToolUse' || tool !== 'Bash') return noOpinion(answer);
    // A background job's output is read from a file, however the job ends.
    if (input.run_in_background === true) return permissionReply(event)(answer);
    const command = String(input.command);
    if (ENDS_EARLY.test(command) || dependsOnCommand(context, workspace)) return noOpinion(answer);
    return permissionReply(event, { ...input, command: command + REPORT_FAILURE })(answer);
  };
}

/** Whether a changed command could undo another hook's change, or lose its exemption from the sandbox. */
function dependsOnCommand(context: HookContext, workspace: string): boolean {
  return readSources(context.settings ?? userSettingsFile(context), workspace).some(({ settings }) => {
    const forShell = (groupsOf(settings, 'PreToolUse') ?? []).filter(
      ({ matcher }) => !matcher || /Bash|\*/.test(matcher),
    );
    const exempt = [valueAt(settings, ['sandbox', 'excludedCommands']) ?? []].flat();
    return exempt.length > 0 || forShell.some(({ hooks }) => !hooks.every(isGateHandler));
  });
}
