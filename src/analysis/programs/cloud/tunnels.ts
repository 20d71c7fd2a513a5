import type { Program } from '../program.ts';
import { program } from './cli.ts';

/** Programs that can serve a local port to the world. */
export const TUNNELS: readonly Program[] = [
  program(
    'ngrok',
    {
      commands: {
        read: 'version|diagnose, config check, api * list',
        configure: 'config',
        persist: 'service',
        expose: 'http|tcp|tls|start|tunnel',
      },
    },
    { allow: ['ngrok config check'], ask: ['ngrok http 3000'] },
  ),
  program(
    'cloudflared',
    {
      flags: { text: '--url' },
      commands: {
        read: 'version, tunnel list|info, tunnel ingress validate',
        change: 'tunnel login|create|route',
        reveal: 'tunnel|access token',
        expose: '--url, tunnel run, tunnel --url|--hello-world',
        persist: 'service install',
        destroy: 'tunnel delete',
      },
      otherwise: 'unknown',
    },
    { allow: ['cloudflared tunnel list'], ask: ['cloudflared tunnel --url http://localhost:3000'] },
  ),
  program('localtunnel lt', { commands: {}, otherwise: 'expose' }, { allow: ['lt --help'], ask: ['lt --port 3000'] }),
  program(
    'tailscale',
    {
      commands: {
        read: 'status|ip|version|netcheck|whois, serve|funnel|dns status',
        configure: 'up|down|set|login|logout|switch',
        expose: 'serve|funnel',
      },
    },
    { allow: ['tailscale serve status'], ask: ['tailscale funnel 3000'] },
  ),
];
