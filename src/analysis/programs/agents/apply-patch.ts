import { isLiteral } from '../../../core/text/holes.ts';
import { readPatch } from '../../../core/text/patch.ts';
import { remove, write } from '../../files/actions.ts';
import type { Program } from '../program.ts';

/** Codex puts its patch tool on the shell's path too. */
export const APPLY_PATCH: Program = {
  names: ['apply_patch', 'applypatch'],
  handler(command) {
    const patch = command.args[0] ?? command.stdin ?? '';
    const files = readPatch(patch);
    if (files.length === 0 || !isLiteral(patch)) command.unknown('a patch that cannot be read', 'syntax');
    for (const { action, path, movedTo, hunks } of files) {
      if (action === 'Delete') remove(command, path);
      else write(command, path, action === 'Add' ? { content: hunks[0]?.after } : { mode: 'edit' });
      if (movedTo) command.run(['mv', '--', path, movedTo]);
    }
  },
  examples: {
    allow: ["apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.txt\n+one\n*** End Patch\nEOF"],
    ask: ['apply_patch "$PATCH"'],
    deny: ["apply_patch '*** Begin Patch\n*** Add File: .codex/hooks.json\n+{}\n*** End Patch'"],
  },
};
