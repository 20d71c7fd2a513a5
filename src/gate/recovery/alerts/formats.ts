import type { Platform } from '../../../core/paths/path.ts';
import type { Alert } from '../../../state/alerts/queue.ts';

/** How an alert is put to each kind of channel, so that an agent's text stays text there. */

export interface Post {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** A program that is started without a shell. */
export interface NotifierCommand {
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
}

const JSON_TYPE = { 'content-type': 'application/json' };
/** Slack refuses a message with a longer block. */
const SLACK_CHARACTERS = 3000;
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
const POWERSHELL = [
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing',
  '$icon = New-Object System.Windows.Forms.NotifyIcon',
  '$icon.Icon = [System.Drawing.SystemIcons]::Warning',
  '$icon.Visible = $true',
  "$icon.ShowBalloonTip(5000, $env:ALERT_TITLE, $env:ALERT_TEXT, 'Warning')",
  'Start-Sleep 5',
  '$icon.Dispose()',
].join('; ');

export function postFor(type: 'webhook' | 'slack' | 'ntfy', alert: Alert): Post {
  if (type === 'webhook') return { headers: JSON_TYPE, body: JSON.stringify(alert) };
  const lines = linesOf(alert);
  if (type === 'ntfy') {
    return { headers: { 'content-type': 'text/plain', title: alert.title, priority: 'high' }, body: lines.join('\n') };
  }
  const blocks = [alert.title, ...lines].map((line) => ({
    type: 'section',
    text: { type: 'plain_text', text: withoutMarkup(line).slice(0, SLACK_CHARACTERS), emoji: false },
  }));
  return { headers: JSON_TYPE, body: JSON.stringify({ text: alert.title, blocks, unfurl_links: false }) };
}

export function desktopCommand(platform: Platform, alert: Alert): NotifierCommand {
  const { title } = alert;
  const text = linesOf(alert).join('\n');
  switch (platform) {
    case 'linux': {
      // notify-send expands backslash escapes, and the desktop reads markup.
      const body = withoutMarkup(text).replaceAll('\\', '\\\\');
      const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=/run/user/${process.getuid?.()}/bus` };
      return { command: ['notify-send', '--urgency=critical', '--app-name=Gatehouse', '--', title, body], env };
    }
    case 'darwin':
      return { command: ['/usr/bin/osascript', ...APPLESCRIPT.flatMap((line) => ['-e', line]), title, text] };
    case 'win32':
      return {
        command: ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', POWERSHELL],
        env: { ALERT_TITLE: title, ALERT_TEXT: text },
      };
  }
}

/** The commands come first: a notification may show only its start, and no text of the call can then pose as them. */
function linesOf({ next, call, reason, session, machine }: Alert): string[] {
  return [
    ...next.map((command, index) => `${index === 0 ? 'Next' : 'Or'}: ${command}`),
    ...Object.entries({ Call: call, Why: reason, Session: session }).flatMap(([name, text]) =>
      text ? `${name}: ${withoutLinks(text)}` : [],
    ),
    `Machine: ${machine}`,
  ];
}

/** Apps turn whatever looks like a web address into a link. */
export function withoutLinks(text: string): string {
  return text.replace(/:\/\/[^\s/:]*|\bwww\.[^\s/:]*/gi, (address) => address.replace(/^:|\./g, '[$&]'));
}

function withoutMarkup(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}
