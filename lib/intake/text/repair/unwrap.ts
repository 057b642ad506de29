import { groupBy } from "../../../core/lists.ts";
import type { Kinds } from "../../objects/kinds.ts";
import { isCommand } from "../command.ts";
import { fieldOf, isDescribeField, isProse, isRowOrHeader, isRule, isTableHeader, squeeze } from "../shapes.ts";
import { isTableRow } from "../tables/table-row.ts";

export interface ScreenLine {
  /** Without quote marks or borders, but with its own spacing. */
  text: string;
  /** How many columns it took, marks included. */
  width: number;
}

/** A line, and below it what may be the rest of it. */
interface Break extends ScreenLine {
  rest: string;
}

const NARROWEST = 40;
const USUAL_WIDTHS = new Set([60, 72, 76, 78, 79, 80, 100, 120, 132, 160, 200]);

const SMALL_WORDS = ["the", "to", "for", "by", "not", "of", "and", "with", "from", "failed", "found"];

/** Joins the lines that a terminal cut at its edge, which may be in the middle of a word. */
export function unwrap(copied: ScreenLine[], kinds: Kinds): string[] {
  const lines = withoutPadding(copied);
  const edge = edgeOf(lines, kinds);
  if (edge === undefined) return lines.map(({ text }) => text);
  const joined: string[][] = [];
  lines.forEach(({ text }, index) => {
    const wasCut = lines[index - 1]?.width === edge && !surelyStartsLine(text, kinds);
    // A row is often exactly as wide as its header, which holds no lower case.
    const isFirstRow = wasCut && /^[a-z]/.test(text) && isTableHeader(squeeze(joined.at(-1)?.join("") ?? ""));
    if (wasCut && !isFirstRow) joined.at(-1)?.push(text);
    else joined.push([text]);
  });
  return joined.map((pieces) => pieces.join(""));
}

/** Some terminals copy every line filled out to the edge with spaces, whether or not it was cut. */
function withoutPadding(lines: ScreenLine[]): ScreenLine[] {
  const written = lines.filter(({ text }) => text.trim());
  const filledOut = written.filter(({ text }) => /\s/.test(text.at(-1) ?? ""));
  const isPadded =
    filledOut.length > 0.93 * written.length || filledOut.some(({ text }) => /^[A-Z][a-z]+:\s{40}/.test(text));
  if (!isPadded) return lines;
  return lines.map(({ text, width }) => ({ text: text.trimEnd(), width: width - text.length + text.trimEnd().length }));
}

/** The width at which lines keep breaking off, provided that no output is wider and the breaks ignore words. */
function edgeOf(lines: ScreenLine[], kinds: Kinds): number | undefined {
  const long = lines
    .map(({ text, width }, index) => ({ text, width, rest: lines[index + 1]?.text ?? "" }))
    .filter(({ width }) => width >= NARROWEST);
  const widestFirst = long.toSorted((a, b) => b.width - a.width);
  const widestOutput = widestFirst.find(({ text }) => isOutput(squeeze(text), kinds))?.width ?? 0;
  const isBreak = ({ rest }: Break): boolean => isFragment(rest, kinds);
  const candidates = groupBy(
    long.filter((line) => line.width >= widestOutput && isBreak(line)),
    ({ width }) => String(width),
  );
  const atEdge = [...candidates.values()].reduce((most, group) => (group.length > most.length ? group : most), []);
  const edge = atEdge[0]?.width;
  if (edge === undefined) return undefined;

  const isStraight = USUAL_WIDTHS.has(edge) || long.filter(({ width }) => width === edge).length > 1;
  if (atEdge.length === 1 && !(isStraight && edge === widestOutput)) return undefined;
  const words = new Set([...SMALL_WORDS, ...lines.flatMap(({ text }) => squeeze(text).split(" ").slice(1, -1))]);
  // A break next to a space fits a cut and a wrap alike, so it counts for neither.
  const tight = atEdge.filter(({ text, rest }) => text.trimEnd() === text && rest.trimStart() === rest);
  const cuts = tight.filter((found) => !fallsBetweenWords(found, words)).length;
  const wraps = tight.length - cuts + long.filter((found) => leavesRoomForNoWord(found, edge) && isBreak(found)).length;
  const proven = tight.filter((found) => words.has(halvesOf(found).join(""))).length;
  return wraps === 0 || cuts > wraps || proven > 1 + tight.length / 10 ? edge : undefined;
}

const firstWordOf = (text: string): string => /^\S*/.exec(text)?.[0] ?? "";

const halvesOf = ({ text, rest }: Break): [string, string] => [
  text.slice(text.lastIndexOf(" ") + 1),
  firstWordOf(rest),
];

/** Judged by the words that the rest of the text uses. */
function fallsBetweenWords(found: Break, words: Set<string>): boolean {
  const [before, after] = halvesOf(found);
  return (words.has(before) || words.has(after)) && !words.has(before + after);
}

/** A cut line is at most one short of the edge, for a trimmed space. An editor stops earlier to keep a word whole. */
const leavesRoomForNoWord = ({ width, rest }: Break, edge: number): boolean =>
  width < edge - 1 && width + 1 + firstWordOf(rest).length > edge;

const isOutput = (line: string, kinds: Kinds): boolean =>
  isRowOrHeader(line) || isTableRow(line, kinds) || isDescribeField(line);

function isFragment(text: string, kinds: Kinds): boolean {
  const line = squeeze(text);
  return line !== "" && !surelyStartsLine(text, kinds) && !fieldOf(line)[0] && !isRule(line) && !isProse(line);
}

function surelyStartsLine(text: string, kinds: Kinds): boolean {
  const line = squeeze(text);
  const isAlignedField = /^\s{0,40}[A-Z][A-Za-z -]{0,30}:(?:\s\s|\t)/.test(text);
  return (
    isAlignedField ||
    isOutput(line, kinds) ||
    isCommand(line) ||
    /^(?:[A-Z]\w+ (?:True|False|Unknown)\b|(?:Output|Mounting \w+): )/.test(line)
  );
}
