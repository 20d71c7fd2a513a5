import { readFileSync } from 'node:fs';

/** The receiver of alerts, as a file of a scratch project. */
export const RECEIVER = { 'project/webhook.cjs': readFileSync(new URL('webhook.cjs', import.meta.url), 'utf8') };

export const channel = (type: string, path = type) => ({ type, url: `http://127.0.0.1:4000/${path}` });
