// From what a container said last to why it died.
import { shorten } from "../../../core/text/clean.ts";
import type { Diagnosis } from "../../signal.ts";
import { addressIn, listeningPortIn, stableName } from "./address.ts";
import { entriesIn, type LogEntry } from "./entries.ts";
import { THROWN_AT } from "./padding.ts";
import { type LogWording, UNHANDLED, WORDINGS } from "./wordings.ts";

export interface LogEnding {
  /** The termination message. */
  message?: string;
  log?: string;
  exitCode?: number;
  /** The log may be of a run that goes on, so only a line that no program survives counts. */
  mayBeAlive?: boolean;
}

/** A clean exit, SIGINT, SIGKILL and SIGTERM: something stopped it, and what it was saying is beside the point. */
const STOPPED = [0, 130, 137, 143];
const SIGNALS: Record<number, string> = { 132: "SIGILL", 134: "SIGABRT", 135: "SIGBUS", 136: "SIGFPE", 139: "SIGSEGV" };

const TOLD_TO_STOP =
  /\b(?:received|caught|got|handling|signal)\b.{0,30}\b(?:SIGTERM|SIGINT|SIGQUIT|term|terminated|interrupt|signal:? 15|shutdown signal)\b|\bSIGTERM\b.{0,20}(?:received|shut)|signal 15 |received (?:fast|smart) shutdown/i;
const GOT_PAST =
  /(?<!not |n't |never |failed |error )\b(?:(?:re)?connected(?: to|$|[.!])|connection (?:established|succe)|listening (?:on|at)|ready (?:to|for) |serving on|started (?:\w+ )?in \d|(?:server|application) (?:started|is running)|startup complete)/i;
const ADVICE = /^(?:Please |Make sure |Check |Is the )/i;
const SHRUGGED_OFF =
  /\b(?:continuing|falling back|ignor(?:ing|ed)|skipping|using (?:the )?defaults?|(?:running|proceeding) without|non-fatal)\b/i;
/** It says that the program ends, and leaves the reason to the lines above. */
const WINDING_DOWN =
  /\b(?:exit(?:ing|ed)?|abort(?:ing|ed)|giving up|gave up|shut(?:ting)? ?down|stopp(?:ing|ed)|clos(?:ing|ed)|destr(?:oy|uct)\w*|terminat\w+|clean(?:ing)? ?up|(?:failed to|could not|cannot|unable to) (?:start|boot|initiali[sz]e|create the Java)|(?:start-?up|run|command|initiali[sz]ation) failed|see (?:the )?logs?|was sent SIGTERM|App failed to load|Fatal assertion|during initialization of VM)\b|^npm (?:ERR!|error)|ELIFECYCLE|Can't connect to \('/i;
const OUT_OF_TRIES =
  /giving up|gave up|\bretries\b|\b(?:\d{1,6}|max\w{0,4}|all|of|many|more|several|multiple) (?:connection |retry )?attempts\b|\battempts (?:exceeded|exhausted|reached)/i;
/** What follows "failed to start", where that is a sentence. */
const OWN_REASON =
  /(?:(?:to|not) (?:start|boot|initiali[sz]e)[\w ]{0,40}|failed)(?:: |"? err(?:or)?="?)(\S+ \S+ \S.*)/i;
/** Spring Boot's analysis follows, and nothing above it adds to that. */
const ANALYSIS = "APPLICATION FAILED TO START";
/** It says that a peer never answered, and an earlier attempt may say why. Hibernate says so by asking for a dialect. */
const NEVER_CONNECTED =
  /\bnot connected|(?:failed to|could not|cannot|unable to) (?:connect|reach|(?:open|establish) (?:\w{1,20} ){0,2}connection)|connection (?:attempt )?failed|max retries per request|DialectResolutionInfo cannot be null|Unable to determine Dialect/i;
/** What follows "failed to connect", unless that is only a time-out. */
const OWN_ANSWER = /connect(?:ion)?\b[^:]{0,100}: (?!.{0,200}(?:time|deadline|connect|Dialect|:$))(\S.*)/i;
/** A controller gives up on a list that never came, and the attempts above say why. */
const NEVER_SYNCED = /(?:failed|timed out) (?:to wait|waiting) for (?:\S{1,100} )?caches? to (?:be )?sync/i;
const OF_THE_API = /rbac-denied|crd-missing|dependency-unreachable|tls-failed/;
const NETWORK = /name-unresolved|dependency-|login-refused|tls-failed/;
const EXCEPTION =
  /^(?:Uncaught |[\w.$:]{0,200}(?:Error|Exception|\.\w{0,20}error)\b)|^(?:[A-Z]\w{0,60}::){1,6}[A-Z]\w{0,60}: |^\S{1,200}:\d+:in /;
/** A tool's own verdict, after which it prints only advice. */
const VERDICT = /^(?:[\w.-]{1,40}: )?error: |^curl: \(\d|^\(\d{1,3}\)[A-Z]|^\*\* \(|^details = "/;
/** A panic that the program chose, having logged why. */
const GIVES_UP = /^panic: (?:unable to|failed to|could not|cannot) /i;
/** One link of a chain of exceptions. */
const CHAINED = /^(?:Caused by|Suppressed|\[cause\]):|^---> |^During handling of the above|^The above exception was/;
const TLS_FAILURE = /^Caused by: javax\.net\.ssl\./;
const TRACEBACK = /^Traceback \(most recent/;

const PATH = /(?:^|[\s"'`(])(\.{0,2}\/[\w./@+-]{1,200})/g;
const SOURCE_FILE = /\.(?:go|rs|py|js|rb|php|sh)$/;

/** Without the parts that a program makes up anew in each run. */
function pathIn(line: string): string | undefined {
  const paths = [...line.matchAll(PATH)].map((found) => found[1] ?? "");
  const path = paths.findLast((one) => !SOURCE_FILE.test(one)) ?? paths.at(-1);
  const stable = path?.replace(/^(\/tmp)\/.*/, "$1").replace(/\/[^/]*(?:\d{3}|\d[a-z]+\d|-\d|-[a-z\d]{5}$).*|\.$/i, "");
  return stable || undefined;
}

function diagnosisOf({ cause, says, about }: LogWording, line: string, above: LogEntry[]): Diagnosis {
  const details: Diagnosis["details"] = { lastWords: shorten(line, 400) };
  let subject = typeof about === "object" ? about.name : says.exec(line)?.groups?.name;
  if (NETWORK.test(cause)) {
    // The deepest cause is often a bare "Connection refused", and the error that wraps it names the peer.
    const wrappers = CHAINED.test(line) ? above.filter(({ text }) => /Exception|Error/.test(text)).slice(-4) : [];
    const lines = [line, ...wrappers.map(({ text }) => text).reverse()];
    const address = lines.map(addressIn).find(({ host, port }) => host ?? port) ?? {};
    Object.assign(details, address);
    if (about === "peer") subject = stableName(address);
    if (about === "host") subject = stableName({ host: address.host });
  }
  if (about === "port") {
    details.port = listeningPortIn(line);
    subject = details.port && `port ${details.port}`;
  }
  if (about === "path") subject = pathIn(line);
  // Java writes a class's name both ways.
  if (/NoClassDefFoundError/.test(line)) subject = subject?.replaceAll("/", ".");
  return { cause, subject, details };
}

/** Some messages are split over two lines: a Rust panic, a lookup in Python's environment, and a cause. */
function joined(entries: LogEntry[]): LogEntry[] {
  const goesOn = (entry?: LogEntry): boolean => /panicked at \S+:$|environ\[|^Caused by:$/.test(entry?.text ?? "");
  return entries.flatMap((entry, index) => {
    const above = entries[index - 1];
    if (goesOn(entry) && index < entries.length - 1) return [];
    return goesOn(above)
      ? { ...entry, text: `${above?.text.replace(/.*(environ\[[^\]]*\]).*/, "$1")} ${entry.text}` }
      : entry;
  });
}

/** How much a line must weigh to count, which grows with what the program said after it. */
const WEIGHT = { remark: 0, error: 1, exception: 2, fatal: 3 };

function weightOf({ text, level }: LogEntry, wording?: LogWording): number {
  if (level === "info") return WEIGHT.remark;
  if (level === "fatal" || ((wording?.final || UNHANDLED.test(text)) && level !== "warning")) return WEIGHT.fatal;
  if (level === "warning") return WEIGHT.remark;
  return EXCEPTION.test(text) || CHAINED.test(text) || (wording && VERDICT.test(text))
    ? WEIGHT.exception
    : WEIGHT.error;
}

function leavesReasonAbove(line: string): boolean {
  const said = OWN_REASON.exec(line)?.[1] ?? line;
  return WINDING_DOWN.test(said) || OUT_OF_TRIES.test(said);
}

function neverConnected(line: string): boolean {
  if (!NEVER_CONNECTED.test(line)) return false;
  const answer = OWN_ANSWER.exec(line)?.[1];
  return !answer || leavesReasonAbove(answer);
}

/** Reads upwards from the end, for as long as the lines belong to the failure that ended the program. */
function tellingLine(text: string, exitCode = 0, mayBeAlive = false): Diagnosis | undefined {
  const entries = joined(entriesIn(text));
  // What fails during a shutdown did not cause it.
  if (entries.slice(-15).some((entry) => TOLD_TO_STOP.test(entry.text))) return undefined;
  // Node.js prints its version after an uncaught exception, and only then.
  const endsNode = /^Node\.js v\d/.test(entries.at(-1)?.text ?? "");
  let needed = mayBeAlive ? WEIGHT.fatal : WEIGHT.error;
  let vague: Diagnosis | undefined;
  /** Once the last error is known to hide its reason: the causes that may be behind it. */
  let behind: RegExp | undefined;
  let inChain = false;
  for (const [index, entry] of [...entries.entries()].reverse()) {
    const { text: line, level } = entry;
    if (TOLD_TO_STOP.test(line)) return undefined;
    if (line === ANALYSIS) break;
    if (endsNode && THROWN_AT.test(line)) {
      vague ??= unhandled(entries[index + 1]?.text ?? line);
      if (!behind) break;
    }
    const fits = ({ says, exits }: LogWording): boolean => (exits?.includes(exitCode) ?? true) && says.test(line);
    const wording = SHRUGGED_OFF.test(line) ? undefined : WORDINGS.find(fits);
    const weight = weightOf(entry, wording);
    const found = wording && (() => diagnosisOf(wording, line, entries.slice(0, index)));
    if (!wording && GOT_PAST.test(line) && !ADVICE.test(line)) {
      // A usage text or a piece of advice may speak of listening too.
      if (level || behind) break;
      needed = WEIGHT.fatal;
      continue;
    }
    if (behind) {
      if (found && behind.test(wording.cause) && !wording.vague) return found();
      continue;
    }
    if (found && weight >= needed) {
      if (!wording.vague) return found();
      // A peer with which TLS failed did answer.
      if (NETWORK.test(wording.cause) && entries.slice(index).some(({ text }) => TLS_FAILURE.test(text))) break;
      if (!vague || vague.cause === "container.unhandled-error") vague = found();
    }
    if (GIVES_UP.test(line) && entries[index - 1]?.level === "error") continue;
    if (weight >= needed && NEVER_SYNCED.test(line)) behind = OF_THE_API;
    else if (TRACEBACK.test(line)) {
      inChain = CHAINED.test(entries[index - 1]?.text ?? "");
      const raised = entries[index + 1]?.text;
      if (raised && needed <= WEIGHT.exception && !/HaltServer/.test(raised)) vague ??= unhandled(raised);
      if (!inChain && vague) break;
    } else if (weight >= needed && neverConnected(line) && !inChain && !CHAINED.test(line)) behind = NETWORK;
    else if (CHAINED.test(line)) inChain = true;
    else if (wording?.vague && !inChain && !UNHANDLED.test(line)) needed = Math.max(needed, weight);
    else if (!wording && leavesReasonAbove(line)) {
      // The attempts before "giving up" are often logged as warnings.
      if (OUT_OF_TRIES.test(line) && weight >= needed) needed = WEIGHT.remark;
    } else if (weight >= WEIGHT.exception || level === "error") {
      if (endsNode && EXCEPTION.test(line)) vague ??= unhandled(line);
      if (entries.slice(Math.max(0, index - 2), index).some((above) => TRACEBACK.test(above.text))) continue;
      if (weight >= needed && entries.slice(index).some((below) => neverConnected(below.text))) behind = NETWORK;
      else if (weight >= needed && !(inChain && level !== undefined && !EXCEPTION.test(line))) break;
      inChain = false;
    } else if (level) needed = WEIGHT.fatal;
    else if (!inChain && !wording) needed = Math.max(needed, WEIGHT.exception);
  }
  return vague;
}

const unhandled = (line: string): Diagnosis => ({
  cause: "container.unhandled-error",
  details: { lastWords: shorten(line, 400) },
});

/** The cause that a dead container's last words name, if they name one. `details.lastWords` is the line. */
export function readLastWords({ message, log, exitCode, mayBeAlive }: LogEnding): Diagnosis | undefined {
  if (exitCode !== undefined && STOPPED.includes(exitCode)) return undefined;
  const read = [message && tellingLine(message, exitCode), log && tellingLine(log, exitCode, mayBeAlive)].flatMap(
    (one) => one || [],
  );
  const said = read.find(({ cause }) => cause !== "container.unhandled-error") ?? read[0];
  const signal = SIGNALS[exitCode ?? 0];
  // Runtimes abort on purpose once they have said why. The other signals come unannounced.
  if (!signal || (said && (signal === "SIGABRT" || /native-crash|unhandled-error/.test(said.cause)))) return said;
  // The abort of .NET or Node.js reads 139 where it is process 1.
  if (said && /Unhandled exception|Process terminated\.|JavaScript heap out of memory/i.test(`${message} ${log}`))
    return said;
  return { cause: "container.native-crash", subject: signal, details: {} };
}
