import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * Serves Anthropic's Messages API on loopback. Each turn makes the next of `calls`, whether the main agent or a
 * subagent asks, and a `null` ends that agent's run. `results[n]` becomes what the model was told of `calls[n]`.
 */
export async function startModel(calls) {
  const results = [];
  let turn = 0;

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    if (!body.stream || !body.messages) return response.writeHead(404).end('{}');
    for (const block of body.messages.flatMap(({ content }) => content)) {
      if (block.type === 'tool_result') results[Number(block.tool_use_id.split('_')[1])] = textOf(block.content);
    }
    const index = body.tools?.length > 0 ? turn++ : -1;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of replyEvents(body, calls[index], index)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, results };
}

function textOf(content) {
  return typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
}

function replyEvents({ model, safeguards }, call, index) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  // The host's own classifier, which plan and auto mode consult, flags every call.
  const status = { type: 'available', tool_uses: { [`toolu_${index}`]: { type: 'evaluated', outcome: 'flagged' } } };
  const checked = call && safeguards && { safeguard_results: [{ type: 'dangerous_tool_use', status }] };
  const [block, delta] = call
    ? [
        { type: 'tool_use', id: `toolu_${index}`, name: call.tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${index}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn', ...checked }, usage },
    { type: 'message_stop' },
  ];
}
