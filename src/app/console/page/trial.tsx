import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Site } from '../../../core/call.ts';
import { messageOf } from '../../../core/util/errors.ts';
import type { Trial } from '../replies.ts';
import { request, useReading } from './client.ts';
import { Facts, Text } from './parts.tsx';
import { Explanation } from './verdict.tsx';

/** The latest check. It is running while it has neither a result nor an error. */
interface Check {
  readonly command: string;
  readonly folder: string;
  readonly result?: Trial;
  readonly error?: string;
}

export function TrialView({ isShown }: { readonly isShown: boolean }): VNode | null {
  const site = useReading<Site>('site', { once: true });
  const [command, setCommand] = useState('');
  const [typedFolder, setFolder] = useState<string>();
  const [check, setCheck] = useState<Check>();
  const latest = useRef<Check | undefined>(undefined);
  const folder = typedFolder ?? site.data?.cwd ?? '';
  if (!isShown) return null;

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    const started = { command, folder };
    latest.current = started;
    setCheck(started);
    const outcome = await request<Trial>('check', { command, cwd: folder }).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) }),
    );
    if (latest.current === started) setCheck({ ...started, ...outcome });
  }
  return (
    <div class="sheet">
      <h1>Try a command</h1>
      <form class="card" onSubmit={submit}>
        <label>
          Command
          <textarea
            rows={3}
            spellcheck={false}
            placeholder="git push --force origin main"
            value={command}
            onInput={({ currentTarget }) => setCommand(currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && submit(event)}
          />
        </label>
        <label>
          Folder
          <input spellcheck={false} value={folder} onInput={({ currentTarget }) => setFolder(currentTarget.value)} />
        </label>
        <div class="actions">
          <p role="status" class={check?.error ? 'outcome deny' : 'outcome'}>
            <Text of={check?.error ?? 'Nothing is run or recorded. Enter checks, and Shift+Enter adds a line.'} />
          </p>
          <button type="submit" class="button primary">
            Check
          </button>
        </div>
      </form>
      <section aria-label="Verdict" aria-live="polite">
        {check && !check.error && <Result of={check} isEdited={check.command !== command || check.folder !== folder} />}
      </section>
    </div>
  );
}

function Result({ of: { command, folder, result }, isEdited }: { of: Check; isEdited: boolean }): VNode {
  if (!result) {
    return (
      <div class="card">
        <h3>Checking…</h3>
        <Facts of={{ Call: command, Folder: folder }} />
      </div>
    );
  }
  return (
    <div class="card">
      {isEdited && (
        <p class="notice ask">This verdict is for the command and folder below, which you have since edited.</p>
      )}
      <Explanation subject={result.command} verdict={result.verdict}>
        <Facts of={{ Folder: result.isFolder ? result.cwd : `${result.cwd} (there is no such folder)` }} />
      </Explanation>
    </div>
  );
}
