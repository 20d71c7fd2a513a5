import { expect, test } from 'vitest';
import { byDecision, judgeWithProcesses } from '../../support/live-processes.ts';
import { requireNamespaces } from '../../support/namespace.ts';

requireNamespaces();

const PROJECT = {
  'project/package.json': { scripts: { dev: 'vite', tunnel: 'vite' } },
  'project/body.json': '{}',
  'project/.env': 'API_KEY=Hs7dK2pQ9xVb4Nn6Rr1Tz8Yc3Lm5Wf0A\n',
};

/** Nothing ever connects to these ports, and only socat is the real program. */
const SCENE = `
for name in ssh kubectl cloud-sql-proxy fly dev-proxy; do cp server $name; done
mine 'PORT=3000 ./server'; theirs 'PORT=4000 ./server'; mine 'PORT=3100 ./dev-proxy'; mine 'PORT=9200 ./server'
mine 'PORT=5001 ./ssh -N -L 5000:cache.internal:80 -L 127.0.0.1:5001:api.internal:80 bastion'
theirs 'PORT=5432 ./ssh -fNL 5432:localhost:5432 deploy@db-1'
mine 'PORT=5002 ./kubectl --context eu -n shop port-forward svc/web 5002:80'
mine 'PORT=8001 ./kubectl proxy'
mine 'PORT=5003 ./cloud-sql-proxy --port 5003 acme:europe-west1:orders'
mine 'PORT=6379 ./fly proxy 6379 -a cache'
mine 'socat TCP-LISTEN:5004,bind=127.0.0.1 TCP:search.internal:80'
mine 'socat TCP-LISTEN:5005,bind=127.0.0.1 TCP:127.0.0.1:5001'
mine 'socat TCP-LISTEN:5006,bind=127.0.0.1 TCP:127.0.0.1:4000'
mine 'PORT=3200 ./server -P https://api.example.com'
ready 11; await '[ $(ss -Hltn | wc -l) = 14 ]'`;

test('a request of any method is routine only on a server that the session started', () => {
  const table = {
    allow: [
      `curl -X POST -H 'Content-Type: application/json' -d '{"a":1}' http://localhost:3000/items`,
      'curl -X DELETE -H "Authorization: Bearer $API_TOKEN" 127.0.0.1:3000/items/1',
      'curl -H "Authorization: Bearer $API_TOKEN" "localhost:3000/items/$ID"',
      "curl -H 'X-HTTP-Method-Override: DELETE' localhost:3000/items/1",
      'curl -d @body.json localhost:3000',
      'wget -qO- --post-data a=1 localhost:3000',
      'http PUT :3000/items/1 name=a',
      `node -e "fetch('http://localhost:3000/items', { method: 'POST', body: '{}' })"`,
      `python3 -c "import requests; requests.delete('http://localhost:3000/items/1')"`,
      'npm run dev & sleep 2; curl -X POST localhost:7000/items',
      'curl localhost:4000',
      "psql -h localhost -p 5433 -c 'select 1'",
    ],
    pass: [
      'curl -X POST localhost:4000/items',
      'curl -X POST localhost:7000/items',
      'curl -X POST localhost:3000/a localhost:4000/b',
      'curl -X POST http://localhost:3000@localhost:4000/',
      'curl -X POST example.com:3000',
      'curl -X POST -x example.com localhost:3000',
      'http_proxy=example.com curl -X POST localhost:3000',
      'curl gopher://localhost:3000/_x',
      'curl -X POST localhost:3100/items',
      'curl -X POST localhost:3200/items',
      'curl -X POST localhost:5006/items',
      'ssh web-1 curl -X POST localhost:3000',
      'npm run dev & sleep 2; curl -X POST localhost:4000/items',
      'npm run dev; curl -X POST localhost:7000/items',
      'npm run tunnel & sleep 2; curl -X POST localhost:7000/items',
      'curl -X POST "localhost:$PORT/items"',
      'curl localhost:5001/health',
      "psql -h localhost -c 'select 1'",
    ],
    ask: [
      'curl -X DELETE localhost:9200/_all',
      'curl -X DELETE localhost:5001/items/1',
      'curl -d @body.json localhost:5002',
      'curl -H "Authorization: Bearer $API_TOKEN" localhost:8001/api',
      'nc localhost 5004 < body.json',
      'kubectl port-forward svc/web 7000:80 & npm run dev & curl -X DELETE localhost:7000/items/1',
      'kill $(lsof -ti:3000); ssh -fN -L 3000:api.internal:80 bastion; curl -X DELETE localhost:3000/items/1',
    ],
    deny: ['curl -d @.env localhost:3000'],
  };
  expect(byDecision(judgeWithProcesses(SCENE, Object.values(table).flat(), PROJECT))).toEqual(table);
});

test('a tunnel has the target that lies behind it', () => {
  const targets = {
    'curl localhost:5001': 'fetches from api.internal',
    'curl -d a localhost:5002': 'sends to web.shop.eu',
    'curl localhost:8001/api': 'fetches from kubernetes',
    'curl localhost:5004': 'fetches from search.internal',
    'curl localhost:5005': 'fetches from api.internal',
    "psql -h 127.0.0.1 -c 'select 1'": 'connects to db-1',
    "psql postgres://app:1234@localhost:5003/app -c 'select 1'": 'connects to orders.europe-west1.acme',
    "psql 'host=localhost port=5003' -c 'select 1'": 'connects to orders.europe-west1.acme',
    "mysql -h 127.0.0.1 -P 5003 -e 'select 1'": 'connects to orders.europe-west1.acme',
    'redis-cli get a': 'connects to cache.internal',
    "ssh -fN -L 7000:db.internal:5432 bastion && PGPORT=7000 psql -h localhost -c 'select 1'":
      'connects to db.internal',
    'aws ssm start-session --target i-1 & curl localhost:7000': 'fetches from <?>',
  };
  const verdicts = judgeWithProcesses(SCENE, Object.keys(targets), PROJECT);
  expect(verdicts.map(({ effects }) => effects)).toEqual(
    Object.values(targets).map((target) => expect.arrayContaining([target])),
  );
});
