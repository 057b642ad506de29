import columnify from "columnify";
import prettyMilliseconds from "pretty-ms";
import wrapAnsi from "wrap-ansi";
import type { Severity } from "../../core/severity.ts";
import type { Phrase } from "../../core/text/hint.ts";
import { andMore } from "../../core/text/words.ts";
import { colors, oneLine } from "./terminal.ts";

const WIDEST = 100;
const NARROWEST = 24;

export const severityColor: Record<Severity, (text: string) => string> = {
  critical: colors.red,
  warning: colors.yellow,
  info: colors.blue,
};

/** Wraps between words, with `label` before the first line and the others indented to match. */
export function paragraph(label: string, text: string): string[] {
  const width = Math.max(NARROWEST, Math.min(process.stdout.columns || WIDEST, WIDEST) - label.length);
  const indent = " ".repeat(label.length);
  return wrapAnsi(text, width)
    .split("\n")
    .map((line, index) => (index === 0 ? label : indent) + line);
}

/** The lines of a Slack message as text, in which commands are indented. Those stay whole, to be copied. */
export const messageLines = (indent: string, lines: string[]): string[] =>
  lines.flatMap((line) => (line.startsWith("    ") ? [indent + colors.green(line)] : paragraph(indent, line)));

/** Its headings are the keys, in capitals. */
export const table = (rows: Record<string, string | number>[]): string[] =>
  columnify(rows, { columnSplitter: "  ", dataTransform: (cell) => oneLine(cell, 400) })
    .split("\n")
    .map((line) => line.trimEnd());

export const prose = (phrase: Phrase): string =>
  phrase.map((part) => (typeof part === "string" ? oneLine(part, 4000) : colors.cyan(oneLine(part.code)))).join("");

export const someOf = (names: string[], atMost: number): string =>
  oneLine(names.slice(0, atMost).join(", ")) + andMore(names.length - atMost);

export const ago = (at: number, now: number): string =>
  `${prettyMilliseconds(Math.max(1000, now - at), { compact: true })} ago`;
