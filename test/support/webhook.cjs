// Takes alerts on 127.0.0.1:4000 of a private network namespace, and writes each request as a line of `posts`.
// `/flaky` fails once, `/gone` always, and `/silent` never answers.
const { appendFileSync } = require('node:fs');
const { text } = require('node:stream/consumers');

let hasFailed = false;
require('node:http')
  .createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await text(request);
    const fails = url === '/gone' || (url === '/flaky' && !hasFailed);
    hasFailed ||= url === '/flaky';
    if (!fails) appendFileSync('posts', `${JSON.stringify({ url, headers, body })}\n`);
    if (url !== '/silent') response.writeHead(fails ? 503 : 200).end();
  })
  .listen(4000, '127.0.0.1', () => appendFileSync('posts', ''));
