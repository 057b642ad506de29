import { jsonIn } from "../core/json.ts";
import { LIMITS, MIB, TOO_DEEP } from "./limits.ts";

interface Span {
  /** The number of its first line. */
  line: number;
  text: string;
}

/** A stretch of text. `salvaged` marks a whole value found inside a broken document, such as an item of a cut-off List. */
export type Piece =
  | (Span & { type: "value"; value: unknown; salvaged: boolean })
  | (Span & { type: "broken"; reason: string })
  | (Span & { type: "other" });

export const NOT_JSON = "not valid JSON";
export const CUT_OFF = "not valid JSON: it is cut off";

const OPENING = /[ \t]*(?:\{|\[\s*[{[\]])/y;
const SEPARATOR = /[ \t\r,]*\n?/y;
const LITERAL_CHARACTER = /[\d+\-.Eaeflnrstu]/;

export const TOO_DENSE = "it is millions of tiny values, which no Kubernetes output is";
const DENSITY_CHECKED_FROM = 4 * MIB;

/** Parsed, such text takes some twenty times its size in memory. */
function isTooDense(text: string): boolean {
  if (text.length < DENSITY_CHECKED_FROM) return false;
  let marks = 0;
  for (const mark of ",{[") for (let at = text.indexOf(mark); at !== -1; at = text.indexOf(mark, at + 1)) marks++;
  return marks > text.length / 4;
}

export const parseJson = (text: string): unknown => (isTooDense(text) ? undefined : jsonIn(text));

/** Splits text into the JSON values that start its lines, on one line or many, and the single lines between them. */
export function* jsonPieces(text: string, firstLine = 1): Generator<Piece> {
  let line = firstLine;
  let brokenUntil = 0;
  let lineEnd = -1;
  for (let start = 0; start < text.length; ) {
    const startsLine = start > lineEnd;
    if (startsLine) lineEnd = endOfLine(text, start);
    const salvaged = start < brokenUntil;
    const rest = text.slice(start, lineEnd);
    let next = lineEnd + 1;

    if (matchEnd(OPENING, text, start) === undefined) {
      if (!salvaged) yield { type: "other", line, text: rest };
    } else {
      const { end, value, reason } = valueAt(text, start, startsLine ? rest : "");
      if (reason === undefined) {
        yield { type: "value", line, text: text.slice(start, end), value, salvaged };
        next = matchEnd(SEPARATOR, text, end) ?? end;
      } else {
        if (!salvaged) yield { type: "broken", line, text: rest, reason };
        if (salvaged || reason === TOO_DEEP || reason === TOO_DENSE)
          next = Math.max(next, text.lastIndexOf("\n", end) + 1);
        if (!salvaged && !rest.includes('"')) brokenUntil = endOfIndented(text, start);
      }
    }
    for (; lineEnd < next && lineEnd < text.length; lineEnd = endOfLine(text, lineEnd + 1)) line++;
    start = next;
    if (text[start - 1] === "\n") lineEnd = start - 1;
  }
}

function matchEnd(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}

function valueAt(text: string, start: number, line: string): { end: number; value?: unknown; reason?: string } {
  const whole = line.trimEnd().endsWith("}") ? parseJson(line) : undefined;
  if (whole !== undefined) return { end: start + line.length, value: whole };
  const { end, reason } = findEnd(text, start);
  if (reason) return { end, reason };
  if (isTooDense(text.slice(start, end))) return { end, reason: TOO_DENSE };
  const value = parseJson(text.slice(start, end));
  return value === undefined ? { end, reason: NOT_JSON } : { end, value };
}

/** Matches brackets, and gives up at the first thing that JSON cannot hold, so that a bad line costs only itself. */
function findEnd(text: string, start: number): { end: number; reason?: string } {
  let depth = 0;
  let previous = ",";
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character <= " ") continue;
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"' && text[at] !== "\n"; at++) if (text[at] === "\\") at++;
      if (text[at] !== '"') return { end: at, reason: CUT_OFF };
    } else if (character === "{" || character === "[") {
      if (!",:[".includes(previous)) return { end: at, reason: NOT_JSON };
      if (++depth > LIMITS.nesting) return { end: at, reason: TOO_DEEP };
    } else if (character === "}" || character === "]") {
      if (--depth === 0) return { end: at + 1 };
    } else if (character !== "," && character !== ":" && !LITERAL_CHARACTER.test(character)) {
      return { end: at, reason: NOT_JSON };
    }
    previous = character;
  }
  return { end: text.length, reason: CUT_OFF };
}

/** Where a pretty-printed document ends, going by its indentation alone. */
function endOfIndented(text: string, start: number): number {
  const indent = text.slice(start, endOfLine(text, start)).search(/\S/);
  let at = endOfLine(text, start) + 1;
  for (; at < text.length; at = endOfLine(text, at) + 1) {
    const line = text.slice(at, endOfLine(text, at));
    const column = line.search(/\S/);
    if (column !== -1 && column <= indent) return /^\s*[}\]]/.test(line) ? at + line.length : at;
  }
  return at;
}
