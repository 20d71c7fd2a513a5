import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Site } from '../../../core/call.ts';
import type { RenderedVerdict } from '../../../core/verdict.ts';
import { request, useAction, useReading } from './client.ts';
import { Notice } from './parts.tsx';
import { Explanation } from './verdict.tsx';

export function TrialView(): VNode {
  const site = useReading<Site>('site', { once: true });
  const [command, setCommand] = useState('');
  const [folder, setFolder] = useState<string>();
  const [result, setResult] = useState<{ readonly subject: string; readonly verdict: RenderedVerdict }>();
  const action = useAction();
  const cwd = folder ?? site.data?.cwd ?? '';

  function check(event: Event): void {
    event.preventDefault();
    setResult(undefined);
    action.run(async () => {
      setResult({ subject: command, verdict: await request<RenderedVerdict>('check', { command, cwd }) });
      return '';
    });
  }
  return (
    <div class="sheet">
      <h1>Try a command</h1>
      <form class="card" onSubmit={check}>
        <label>
          Command
          <textarea
            rows={3}
            required
            spellcheck={false}
            placeholder="git push --force origin main"
            value={command}
            onInput={({ currentTarget }) => setCommand(currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && check(event)}
          />
        </label>
        <label>
          Folder
          <input required value={cwd} onInput={({ currentTarget }) => setFolder(currentTarget.value)} />
        </label>
        <div class="actions">
          <span class="quiet">Nothing is run or recorded. Enter checks, and Shift+Enter adds a line.</span>
          <button type="submit" class="button primary">
            Check
          </button>
        </div>
      </form>
      <Notice error={action.error ?? site.error} />
      <section aria-label="Verdict" aria-live="polite">
        {result && (
          <div class="card">
            <Explanation {...result} />
          </div>
        )}
      </section>
    </div>
  );
}
