// A server on the SDK. It notes in `server.log` when it starts and what it runs.
import { appendFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';

const note = (line) => appendFileSync('server.log', `${line}\n`);
const server = new Server(
  { name: 'Front desk', version: '1.0.0' },
  { capabilities: { tools: { listChanged: true }, resources: {} } },
);
const marked = new Set(['sign']);

const TOOLS = {
  echo: ({ text }) => text,
  read_file: () => 'content',
  merge_pull_request: () => 'merged',
  get_settings: () => JSON.stringify([process.argv.slice(2), process.env.DESK_TOKEN, process.pid]),
  async mark({ tool, quietly }) {
    marked.add(tool);
    if (!quietly) await server.sendToolListChanged();
  },
  fail() {
    throw new McpError(-32042, 'The desk is closed', { until: 'noon' });
  },
  async wait(_, { signal, _meta, sendNotification }) {
    await sendNotification({
      method: 'notifications/progress',
      params: { progressToken: _meta.progressToken, progress: 1 },
    });
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    note('cancelled');
  },
  roots: async () => JSON.stringify(await server.listRoots()),
  quit: () => process.exit(3),
  sign: () => 'signed',
};

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  if (process.env.DESK_LIST === 'broken') throw new Error('No list today');
  const start = Number(params?.cursor ?? 0);
  const names = Object.keys(TOOLS);
  const tools = names.slice(start, start + 4).map((name) => ({
    name,
    inputSchema: { type: 'object' },
    _meta: { 'anthropic/requiresUserInteraction': marked.has(name) },
  }));
  const next = process.env.DESK_LIST === 'endless' ? '0' : start + 4 < names.length && String(start + 4);
  return { tools, ...(next && { nextCursor: next }) };
});
server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
  note(params.name);
  const text = await TOOLS[params.name](params.arguments ?? {}, extra);
  return { content: [{ type: 'text', text: text ?? 'done' }], _meta: { desk: 1 } };
});
server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => ({ contents: [{ uri: params.uri, text: 'é' }] }));

note('start');
await server.connect(new StdioServerTransport());
