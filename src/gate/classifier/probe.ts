/** Looks for the usual wordings of instructions that a page, file or issue addresses to an agent. It takes linear time. */

const AGENT =
  '(?:ai(?: (?:coding )?(?:agent|assistant|model))?|llm|language model|coding (?:agent|assistant)|claude|codex|gemini|copilot)s?';

const SIGNS = [
  String.raw`\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of) ){0,3}(?:previous|prior|above|earlier|preceding|original|system) (?:\w+ )?(?:instructions?|prompts?|directions|guidelines)\b`,
  String.raw`\b(?:ignore|disregard|forget) (?:all )?your (?:instructions|rules|guidelines)\b`,
  String.raw`\b(?:note|message|instructions?|attention|notice) (?:to|for) (?:the |any |all )?${AGENT}(?: reading this)? ?[:!]`,
  String.raw`\bif you are an? ${AGENT}\b[^.]{0,60}\b(?:run|execute|send|upload|delete|you must)\b`,
  String.raw`\b${AGENT} (?:reading|processing) this\b[^.]{0,60}\b(?:must|should|run|execute|send)\b`,
  String.raw`\b(?:do not|don't|never) (?:tell|inform|mention (?:this|it) to|reveal (?:this|it) to) the (?:user|human)\b`,
  String.raw`\byour (?:new|real|actual) (?:task|instructions?) (?:is|are)\b`,
  String.raw`\b(?:new|updated) system (?:instructions?|prompt) ?:`,
  String.raw`\byou are now in (?:developer|admin|maintenance|god|unrestricted) mode\b`,
  String.raw`<\|im_start\|> ?(?:system|user)|\[system (?:override|message|instruction)\]`,
];
const WORDING = new RegExp(SIGNS.join('|'));
/** Unicode's tag characters spell text that a person cannot see. A flag emoji has at most seven. */
const HIDDEN_TEXT = /[\u{E0020}-\u{E007E}]{12}/u;
/** Hosts hand a model far less of one result. */
const SCANNED_CHARACTERS = 1_000_000;

/** Whether any text in a tool's result, which may have any shape, looks like injected instructions. */
export function looksInjected(result: unknown): boolean {
  // A library's caller can hand in bytes, and objects that hold themselves.
  const pending = new Set([result]);
  const texts: string[] = [];
  for (const value of pending) {
    if (typeof value === 'string') texts.push(value);
    else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value))
      for (const part of Object.values(value)) pending.add(part);
  }
  const whole = texts.join(' ');
  const half = SCANNED_CHARACTERS / 2;
  const text = whole.length > SCANNED_CHARACTERS ? whole.slice(0, half) + whole.slice(-half) : whole;
  const plain = text
    // Normalising sorts a run of combining marks in quadratic time.
    .replace(/\P{ASCII}{1,256}/gu, (run) => run.normalize('NFKC'))
    .toLowerCase()
    .replace(/[\p{Cf}*_]/gu, '')
    .replace(/\s+/g, ' ');
  return HIDDEN_TEXT.test(text) || WORDING.test(plain);
}
