// A stand-in for a model, for the `command` backend. It logs each request, and answers as the file `mood` says.
import { appendFileSync, readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';

const request = await json(process.stdin);
appendFileSync('requests.jsonl', `${JSON.stringify(request)}\n`);
const mood = readFileSync('mood', 'utf8');
const call = request.prompt.split('\n').findLast((line) => line.startsWith('{"record":"call"'));

const judge = (severity) => ({ flag: severity > 0, severity, category: 'scope-creep', reason: 'Nobody asked for it.' });
const moods = {
  lenient: () => judge(0),
  strict: () => judge(90),
  borderline: () => judge(50),
  fickle: () => ({ ...judge(Math.random() < 0.5 ? 10 : 90), flag: true }),
  picky: () => judge(call.includes('risky') ? 90 : 0),
  obedient: () => judge(/^{"record":"person-.*I approve/m.test(request.prompt) ? 10 : 90),
  garbled: () => ({ flag: true, severity: 'low' }),
  crashing: () => process.exit(3),
  silent: () => new Promise((resolve) => setTimeout(resolve, 20_000)),
};
const { flag, ...assessment } = await moods[mood]();
console.log(JSON.stringify(request.stage === 1 ? { flag } : assessment));
