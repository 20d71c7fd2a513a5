import type { Line } from '../program.ts';

const SHOWING_VERB =
  /^(?:describe(?:-.*)?|diff|show|inspect|export|history|view-last-applied|logs?(?::.*)?|logging|tail|(?:get|download)-.*(?:log|logs|template|output|configuration|parameters?|portion)(?:-.*)?)$/;
/** These show settings or logs whatever the verb. */
const SHOWING_PROGRAM = /^(?:stern|kubetail|argocd|helm)$/;

/** Reports a read that may print a deployment's plain settings or its logs, either of which can hold a secret. */
export function noteSettings({ command, whole, action }: Line): void {
  const { program } = command;
  const shows =
    SHOWING_PROGRAM.test(program) ||
    whole.operands.some((word) => SHOWING_VERB.test(word)) ||
    (whole.operands.includes('get') && /^(?:json|k?yaml)/.test(whole.value('-o', '--output') ?? ''));
  if (action === 'read' && shows)
    command.emit({ kind: 'service', action, service: program, what: 'settings or logs', showsSettings: true });
}
