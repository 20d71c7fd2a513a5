/** The mask: what an agent is shown in place of a secret. */

const WORDING = 'secret masked by Gatehouse: ';
const LONGEST_LABEL = 64;

/** It also finds a mask whose brackets are escaped, as in a script for `sed`. */
const MASK = new RegExp(String.raw`${WORDING}[\w .-]{1,${LONGEST_LABEL}}(?=\\*\])`, 'g');

/** Goes with every result that holds a mask. */
export const MASK_NOTE =
  'Gatehouse: the call ran, and secrets in its output are masked. The real values are unchanged where they are kept. Never write a mask into a file or a setting: refer to the secret by its variable, and edit around it.';

/** `label` says which secret it is: the name of its variable, or its kind. */
export function maskFor(label: string): string {
  return `[${WORDING}${label.replace(/[^\w .-]/g, '_').slice(-LONGEST_LABEL)}]`;
}

/** The masks in a text, without their brackets. */
export function masksIn(text: string): string[] {
  return text.includes(WORDING) ? (text.match(MASK) ?? []) : [];
}
