// Stands in for the registries on loopback, inside a private network. It serves the files in ~/served, and logs each request.
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:https');

const { HOME } = process.env;
const keys = { key: readFileSync(`${HOME}/tls/secret`), cert: readFileSync(`${HOME}/tls/certificate`) };

createServer(keys, ({ method, url, headers }, response) => {
  appendFileSync(`${HOME}/requests`, `${method} ${headers.host}${url}\n`);
  try {
    const content = readFileSync(`${HOME}/served${url.replace(/\/$/, '/index.html')}`);
    response.writeHead(200, { 'content-type': url.endsWith('/') ? 'text/html' : 'application/json' }).end(content);
  } catch {
    response.writeHead(404).end();
  }
})
  // The proxy tries an address with a connection that carries nothing.
  .on('tlsClientError', ({ code }) => code === 'ECONNRESET' || appendFileSync(`${HOME}/requests`, `${code}\n`))
  .listen(443, '127.0.0.1', () => writeFileSync(`${HOME}/ready`, ''));
