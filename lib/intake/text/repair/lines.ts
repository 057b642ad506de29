import { stripVTControlCharacters } from "node:util";
import { joined } from "../../../core/lists.ts";
import type { Kinds } from "../../objects/kinds.ts";
import { BOUNDARY, isRowOrHeader, squeeze } from "../shapes.ts";
import { splitRunOn } from "./run-on.ts";
import { type ScreenLine, unwrap } from "./unwrap.ts";

const FENCE =
  /```[\w-]{0,20}|^~~~[\w-]{0,20}|\{(?:code|noformat|quote|panel)(?::[^}]{0,80})?\}|<\/?(?:pre|code|details)>/;
const LEFT_MARGIN = /^(?: {0,3}[>│┃║]){1,8} ?/;
/** What a CI system puts before each line of a log. */
const LOG_STAMP = /^(?:\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z|\[(?:\d{4}-\d\d-\d\d[T ])?[\d:]{8}(?:\.\d{1,9})?Z?\]) ?/;
const EMPHASIS = /(?<=^| )(\*{1,3}|_{1,2}|`)([^\s*_`].{0,600}?)\1(?= |$)/g;
const MAY_BE_MARKED = /^[-+"{|]|[`*│●↑↓Δ]|(?:^| )_/;
const FRAME = /^ {0,8}[┌└╭╰╔╚├]/;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": " ", "&amp;": "&" };

/**
 * Undoes what copying did to the text. Lines come back with single spaces and no indentation, since a paste may
 * have lost both, so nothing that reads them can come to depend on either.
 */
export function linesOf(text: string, kinds: Kinds): string[] {
  const raw = stripVTControlCharacters(text)
    .replace(/[\uFEFF\u200B\f]/g, "")
    .replace(/[“”]/g, '"')
    .replace(/&(?:lt|gt|quot|nbsp|amp);/g, (entity) => ENTITIES[entity] ?? entity)
    .split(/\r{0,2}\n|\r/);
  return joined(
    piecesOf(raw).map((piece) => {
      const plain = unwrap(singleSpaced(piece), kinds).map(squeeze).map(withoutMarkup);
      return [...withWholeRows(joined(plain.map(splitRunOn))), BOUNDARY];
    }),
  );
}

/** Cuts at fences, because each piece between them may have been copied from a different window. */
function piecesOf(raw: string[]): ScreenLine[][] {
  const pieces: ScreenLine[][] = [[]];
  for (const line of raw) {
    if (!FENCE.test(line)) {
      pieces.at(-1)?.push(withoutMargins(line));
      continue;
    }
    const parts = line.split(FENCE).map(withoutMargins);
    parts.forEach((part, index) => {
      if (index > 0) pieces.push([]);
      if (part.text) pieces.at(-1)?.push(part);
    });
  }
  return pieces;
}

function withoutMargins(line: string): ScreenLine {
  if (FRAME.test(line)) return { text: line.replace(/[\u2500-\u257F]/g, " "), width: 0 };
  const trimmed = line.trimEnd();
  const isBoxed = /[│┃║]$/.test(trimmed);
  const kept = isBoxed ? trimmed.slice(0, -1).trimEnd() : line;
  return {
    text: kept.replace(LEFT_MARGIN, "").replace(LOG_STAMP, ""),
    width: kept.length,
  };
}

/** Where nearly every line is followed by a blank one, drops those, and keeps the gaps that were there before. */
function singleSpaced(lines: ScreenLine[]): ScreenLine[] {
  const isBlank = (index: number): boolean => !lines[index]?.text.trim();
  const written = lines.map((_, index) => index).filter((index) => !isBlank(index));
  const followed = written.filter((index) => !isBlank(index + 1));
  if (written.length < 3 || followed.length > written.length / 10) return lines;
  return lines.filter((_, index) => !isBlank(index) || isBlank(index - 1));
}

/** Mends a row that wrapped before the cells by which rows are known. */
function withWholeRows(lines: string[]): string[] {
  const whole: string[] = [];
  for (const line of lines) {
    const above = whole.at(-1) ?? "";
    const mayBeHalves =
      line !== "" && above.length < 300 && above.includes(" ") && /^(?:[a-z\d]|Normal|Warning)/.test(above);
    if (mayBeHalves && isRowOrHeader(`${above} ${line}`) && !isRowOrHeader(above) && !isRowOrHeader(line)) {
      whole[whole.length - 1] = `${above} ${line}`;
    } else whole.push(line);
  }
  return whole;
}

/** Code and bold marks, the bars of a Markdown or Jira table, and the marks that k9s adds to its tables. */
function withoutMarkup(line: string): string {
  if (!MAY_BE_MARKED.test(line)) return line;
  const bare = line
    .replace(/^(?:`|\{\{)(.*)(?:`|\}\})$/, "$1")
    .replace(/^\*\*(.*)\*\*$/, "$1")
    .replace(/^`|`$/g, "");
  const cells = /^\|.*\|$/.test(bare) ? bare.replaceAll("|", " ") : bare;
  const plain = squeeze(cells.replace(/[│●↑↓Δ]/g, " "));
  const unmarked = plain
    .replace(/^[-*+] /, "")
    .replace(EMPHASIS, "$2")
    .replace(/^"(.*)"$/, "$1");
  // Marks inside a message are part of it, unless they hide the row.
  return unmarked !== plain && !isRowOrHeader(plain) && isRowOrHeader(unmarked) ? unmarked : plain;
}
