import { isLiteral, SECRET } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';

/**
 * Credential helpers follow a protocol, and their names say which. Any vendor can add one, and it may be a script or
 * lie in any folder, so they are known by the form of the name and not from a list.
 */

/** It prints a secret when its verb asks for one. */
const WITH_VERB = /^(?:docker|git|terraform|tofu)-credentials?-/;
/** It prints a secret whenever it runs. */
const WITHOUT_VERB =
  /^(?!tests?[_-])(?:.*[_-]|k?ssh)?askpass(?:[_-](?!tests?\b)\w+)?(?:\.\w+)?$|^pinentry|^cargo-credential-|-(?:auth-plugin|credential-?(?:helper|provider|process|plugin))$/;
/** Programs that run such a helper as one of their own commands. */
const SUBCOMMANDS: Readonly<Record<string, RegExp>> = {
  git: /^(?:(?:-[Cc] \S+|--\S+) )*credential-\S+ (?:\S+ )*get$/,
  kubectl: /^oidc-login get-token\b/,
  gcloud: /\bauth (?:docker|git)-helper (?:\S+ )*get$/,
  doctl: /\bkubeconfig exec-credential\b/,
  uv: /^auth (?:token|helper)\b/,
};
const LONGEST_LINE = 1000;

/** Reports it if a command asks a credential helper for a secret, and then returns that. */
export function askCredentialHelper(command: Command, name: string): string | undefined {
  const { args } = command;
  const asks = WITH_VERB.test(name)
    ? args.some((word) => word === 'get' || !isLiteral(word))
    : WITHOUT_VERB.test(name) ||
      (Object.hasOwn(SUBCOMMANDS, name) && SUBCOMMANDS[name]?.test(args.join(' ').slice(0, LONGEST_LINE)));
  if (!asks || args.some((word) => /^(?:--help|-h|--version)$/.test(word))) return undefined;
  command.emit({ kind: 'secret', action: 'fetch', what: `a secret through ${name}` });
  return SECRET;
}
