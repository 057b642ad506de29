// A log's lines as plain sentences with a level, whatever format the logger wrote them in.
import { jsonIn } from "../../../core/json.ts";
import { endOfLog } from "../../../core/text/log-lines.ts";
import { withoutPadding } from "./padding.ts";

export type Level = "fatal" | "error" | "warning" | "info";

export interface LogEntry {
  text: string;
  /** Absent for a line that no logger wrote. */
  level?: Level;
}

const LEVELS: [Level, RegExp][] = [
  ["fatal", /^(?:f|ftl|fata|fatal|d?panic|crit|critical|emerg|alert|60)$/i],
  ["error", /^(?:e|err|erro|error|severe|fail|50)$/i],
  ["warning", /^(?:w|wrn|warn|warning|40)$/i],
  ["info", /^(?:[id]\d?|inf|info|information|note|notice|log|system|dbg|dbug|debu|debug|trace|[123]0|[*.-])$/i],
];
const levelNamed = (word = ""): Level | undefined => LEVELS.find(([, names]) => names.test(word))?.[0];

/** logfmt, klog, Redis, then a word in brackets, in capitals, between tabs or before a colon. */
const LEVEL_PLACES = [
  /\b(?:level|lvl|severity)="?(\w+)/,
  /^([IWEF])\d{4} \d\d:/,
  /^\d+:[MCSX] \d\d \w{3} \d{4} [\d:.]+ ([*.-]) /,
  /\[ ?(fatal|crit|critical|emerg|alert|error|warn|warning|info|note|notice|system|debug|trace) ?\]/i,
  /(?:^|[\s[|.])(FATAL?|FTL|PANIC|CRITICAL|SEVERE|ERROR?|WARN(?:ING)?|WRN|INFO?|NOTICE|LOG|DEBUG?|TRACE)(?=[\s\]:|[]|$)/,
  /(?:^|\s)(fatal|error|warn|info|debug)\t/,
  /^(crit|fail|warn|warning|info|dbug|fatal):/i,
];

/** In PostgreSQL's own log, these end a client's query or session and not the server. */
const OF_A_CLIENT =
  /\[\d{1,9}\] (?:\S{1,130} )?(?:ERROR: {2}\S|FATAL: {2}(?:password auth|no pg_hba|role "|database "|sorry, too|remaining conn))/;

function levelOf(line: string): Level | undefined {
  const head = line.slice(0, 120);
  if (OF_A_CLIENT.test(head)) return "warning";
  const found = LEVEL_PLACES.map((place) => place.exec(head))
    .filter((one) => one !== null)
    .sort((a, b) => a.index - b.index);
  return levelNamed(found[0]?.[1]);
}

const LEVEL_KEY = /^(?:@?l|s|lvl|level|levelname|log\.?level|severity(?:_?text)?)$/i;
const WORDS_KEY =
  /^(?:@?m|@?mt|@x|msg|@?message|event|log|err|error|errmsg|reason|cause|attr|fields|exception|exc_info|stack|stack_?trace|error\.\w+)$/i;

function wordsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > 4) return [];
  return Object.entries(value)
    .filter(([key]) => WORDS_KEY.test(key))
    .sort(([a], [b]) => Number(/^(?:msg|message)$/.test(b)) - Number(/^(?:msg|message)$/.test(a)))
    .flatMap(([, inner]) => wordsIn(inner, depth + 1));
}

const recordIn = (line: string): object | undefined =>
  line.startsWith('{"') ? (jsonIn(line) as object | undefined) : undefined;

const unquoted = (text: string): string => text.slice(0, 2000).replace(/\\{1,7}"/g, '"');

function entriesOf(line: string): LogEntry[] {
  const record = recordIn(line);
  if (!record) return [{ text: unquoted(line), level: levelOf(line) }];
  const level = levelNamed(String(Object.entries(record).find(([key]) => LEVEL_KEY.test(key))?.[1]));
  const parts = wordsIn(record).map((words) => withoutPadding(endOfLog(words)));
  const first = [...new Set(parts.flatMap((lines) => lines.slice(0, 1)))].join(": ");
  return [first, ...parts.flatMap((lines) => lines.slice(1))].map((text) => ({ text: unquoted(text), level }));
}

const JVM_EXCEPTION = /^(?:[a-z]\w{0,40}\.){2,12}[\w$]{1,100}(?:Exception|Error)\b/;

/** A stack trace under a warning is part of the warning, if the program went on logging. */
function withWarningsWhole(entries: LogEntry[]): LogEntry[] {
  const lastLogged = entries.findLastIndex(({ level }) => level);
  for (const [index, entry] of entries.slice(0, Math.max(0, lastLogged)).entries()) {
    const goesOn = JVM_EXCEPTION.test(entry.text) || entry.text.startsWith("Caused by: ");
    if (goesOn && entries[index - 1]?.level === "warning") entry.level ??= "warning";
  }
  return entries;
}

export const entriesIn = (log: string): LogEntry[] =>
  withWarningsWhole(withoutPadding(endOfLog(log)).flatMap(entriesOf).slice(-200));
