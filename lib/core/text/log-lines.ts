// The end of a container's log, without what only takes up room: colours, time stamps and stack frames.
import { cleanText, shorten } from "./clean.ts";

const MOST_READ = 262_144;
const MOST_LINES = 120;
const LONGEST_LINE = 2000;

/** What `kubectl logs --prefix --timestamps` and a CRI log file put first. */
const KUBELET_PREFIX =
  /^(?:\[pod\/[\w./-]{1,330}\] )?(?:\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d)(?: std(?:out|err) [FP])?(?: |$))?/;
const FRAME = new RegExp(
  [
    String.raw`^at (?:\S+ ?\(|\S+:\d|(?:async|new) |\S+ \[as |\S+$)`,
    String.raw`^\.\.\. \d+ (?:more|common frames|lines matching)`,
    "^--- End of ",
    String.raw`^from \S+:\d+:in `,
    String.raw`^#\d+ [/{[]`,
    String.raw`^\d+: (?:0x[\da-f]+|<?\w+::)`,
    String.raw`^\S+\.(?:go|s):\d+(?: \+0x|$)`,
    String.raw`^goroutine \d+ |^created by \S+|^\[signal SIG`,
    String.raw`^[\w./-]+\.(?:\(\*?\w+\)\.)?[\w.]*\w\((?:[{0.][\w{}?,. ]*)?\)$`,
    // A Go logger's frames have no arguments, and Rake's no "from".
    String.raw`^(?:main|runtime|(?!.*\.[a-z\d]{1,4}$)[\w.-]{1,100}/[\w./-]{1,200})\.[\w.()*[\]]{1,100}$`,
    String.raw`^\S{1,300}:\d{1,6}:in [\x60'][^']{1,200}'$|^Tasks: TOP => |^\(See full trace by`,
    String.raw`^[\^~*=\-{}[\], ]*$`,
  ].join("|"),
);
/** The first line that is read may fall inside a key, after the header by which it would be masked. */
const REST_OF_KEY = /^(?:(?!-----BEGIN ).)*?(?=-----END [A-Z ]{0,30}PRIVATE KEY)/s;

export const withoutHalfKey = (text: string): string =>
  text.includes("-----END ") ? text.replace(REST_OF_KEY, "***") : text;

/** The last lines that say something, masked. */
export function endOfLog(log: string, most = MOST_LINES): string[] {
  const lines = withoutHalfKey(log.slice(-MOST_READ))
    .split(/\r?\n|\r/)
    .map((line) => line.replace(KUBELET_PREFIX, "").trim())
    .filter((line) => !FRAME.test(line.slice(0, 300)));
  // A key spans lines, so they are masked together.
  const start = lines.length - most;
  const masked = cleanText(withoutHalfKey(lines.slice(Math.max(0, start)).join("\n")), Number.POSITIVE_INFINITY);
  return masked.split("\n").flatMap((line) => (line ? withinLimit(line) : []));
}

/** A JSON record holds its whole stack trace, and cannot be read once it is cut. */
const withinLimit = (line: string): string => shorten(line, line.startsWith("{") ? LONGEST_LINE * 16 : LONGEST_LINE);
