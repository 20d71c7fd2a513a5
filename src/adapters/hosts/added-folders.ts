import { toPortable } from '../../platform/locations.ts';
import { hostProcess } from './command-line.ts';

/** How a host's command line adds folders: one after each flag, several up to the next flag, or those separated by commas. */
const FLAGS: Readonly<Record<string, { readonly name: string; readonly many?: true; readonly commas?: true }>> = {
  claude: { name: '--add-dir', many: true },
  codex: { name: '--add-dir' },
  copilot: { name: '--add-dir' },
  gemini: { name: '--include-directories', commas: true },
};

/** The folders that the person named when starting a host. A host that another agent's session started has none. */
export async function foldersOnCommandLine(host: string, caller?: number, session?: string): Promise<string[]> {
  const found = host in FLAGS ? await hostProcess(host, caller) : undefined;
  return found?.marks.every((mark) => mark === session) ? foldersAmong(host, found.args) : [];
}

/** They are as typed, and so may be relative to the starting folder. */
export function foldersAmong(host: string, args: readonly string[]): string[] {
  const { name, many, commas } = FLAGS[host] ?? {};
  const values: string[] = [];
  let isValue = false;
  for (const word of args) {
    if (word.startsWith(`${name}=`)) values.push(word.slice(word.indexOf('=') + 1));
    else if (isValue && !word.startsWith('-')) values.push(word);
    isValue = word.startsWith('-') ? word === name : isValue && many === true;
  }
  return values
    .flatMap((value) => (commas ? value.split(',').map((each) => each.trim()) : value))
    .filter(Boolean)
    .map(toPortable);
}
