import { FETCHED, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { read, write } from '../../files/actions.ts';
import { pushTo } from '../git/push.ts';
import { cloneInto } from '../git/remotes.ts';
import type { Line, LineHandlers, Printed } from '../program.ts';
import { GITHUB, gitIn, noteDispatch, sendFile, upload } from './forge.ts';

function sendBody({ command, whole }: Line): void {
  upload(command, whole.values('--attach'));
  for (const path of whole.values('-F', '--body-file', '--notes-file', '--recover')) {
    // Prose in a temp folder was written to be sent, as it could have been with `--body`.
    const { zone, real } = command.fileSystem.target(command.absolute(path));
    if (zone === 'temp' && /\.(?:md|txt)$/.test(real) && !command.fileSystem.files.pendingWrite(real))
      read(command, path);
    else sendFile(command, path, GITHUB);
  }
}

function download({ command, whole }: Line): Printed {
  const file = whole.value('-O', '--output');
  if (file === '-') return FETCHED;
  if (file !== undefined) return write(command, file, { content: FETCHED });
  const folder = whole.value('-D', '--dir');
  const names = whole.values('-p', '--pattern');
  const mode = whole.has('--clobber') ? 'replace' : 'create';
  if (folder !== undefined && !command.fileSystem.files.entry(command.in(folder).cwd))
    return write(command, folder, { mode, kind: 'tree', provenance: 'downloaded' });
  // Marking a folder that exists would mark the project's own files in it.
  if (names.length === 0) command.unknown(`the files that gh downloads into ${folder ?? command.cwd}`);
  for (const name of names) write(command, `${folder ?? '.'}/${name}`, { mode, content: FETCHED });
}

export const GH: LineHandlers = {
  'gh-body': sendBody,
  'gh-download': download,
  'gh-checkout'({ command, whole }) {
    if (whole.has('-f', '--force')) command.run(['git', 'reset', '--hard']);
    gitIn(command).switchTo(TOKEN);
    command.unknown('the code of a pull request, which anyone may have written', 'code');
  },
  'gh-close'({ command, whole }) {
    if (whole.has('-d', '--delete-branch')) pushTo(gitIn(command), 'origin', UNKNOWN, 'delete');
  },
  'gh-fork'({ command, whole, options: { operands } }) {
    if (whole.has('--clone') && operands[0] !== undefined) cloneInto(command, operands[0], undefined);
  },
  'gh-create'({ command, whole }) {
    if (whole.has('--push')) command.emit({ kind: 'network', direction: 'send', host: GITHUB, carries: 'file' });
  },
  'gh-sync'({ command, whole, options }) {
    const [remote] = options.operands;
    const branch = whole.value('-b', '--branch') ?? UNKNOWN;
    if (remote !== undefined) pushTo(gitIn(command), remote, branch, whole.has('--force') ? 'force' : 'update');
    else if (whole.has('--force')) command.run(['git', 'reset', '--hard']);
  },
  'gh-dispatch'({ command, whole }) {
    noteDispatch(command);
    for (const field of whole.values('-F', '--field')) {
      const path = /^[^=]*=@(.*)/s.exec(field)?.[1];
      if (path !== undefined) sendFile(command, path, GITHUB);
    }
  },
  'gh-ssh': ({ command, options }) => command.at({ kind: 'ssh', name: 'codespace' }).shell(options.operands.join(' ')),
  'gh-set'({ command, whole }) {
    for (const path of whole.values('-f', '--env-file')) sendFile(command, path, GITHUB);
    if (command.stdin?.includes(SECRET))
      command.emit({ kind: 'network', direction: 'send', host: GITHUB, carries: 'secret' });
  },
  'gh-extension': ({ command, options }) =>
    command.emit({ kind: 'run', code: 'downloaded', what: `the gh extension ${options.operands.join(' ')}` }),
};
