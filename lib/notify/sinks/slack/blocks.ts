import type { Phrase } from "../../../core/text/hint.ts";

/** The part of Block Kit that messages are built from. Slack reads markup only in a section, which is for mentions. */
export interface Style {
  bold?: boolean;
  italic?: boolean;
  code?: boolean;
}

export type Inline =
  | { type: "text"; text: string; style?: Style }
  | { type: "link"; url: string; text: string }
  | { type: "date"; timestamp: number; format: string; fallback: string };

/** Words as they are written here. A string is plain text, lists are flattened, and what is absent is left out. */
export type RichText = Inline | string | false | undefined | RichText[];

export interface Paragraph {
  type: "rich_text_section" | "rich_text_preformatted";
  elements: Inline[];
}

export interface PlainText {
  type: "plain_text";
  text: string;
  emoji: false;
}

export interface Confirmation extends Record<"title" | "text" | "confirm" | "deny", PlainText> {
  style?: "danger";
}

export type Control = { action_id: string } & (
  | { type: "button"; text: PlainText; value: string; style?: "primary"; confirm?: Confirmation }
  | { type: "static_select"; placeholder: PlainText; options: { text: PlainText; value: string }[] }
);

export type SlackBlock =
  | { type: "rich_text"; elements: Paragraph[] }
  | { type: "context"; elements: PlainText[] }
  | { type: "section"; text: { type: "mrkdwn"; text: string } }
  | { type: "actions"; elements: Control[] };

/** Slack refuses messages near 13,000 characters. This stays under 10,000, buttons and all. */
export const MESSAGE_BUDGET = 9500;

export const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** One line of at most `limit` characters. */
export function clip(value: string, limit: number): string {
  const line = value.slice(0, limit + 1).replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu, " ");
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…`;
}

export const text = (value: string, style?: Style): Inline =>
  style ? { type: "text", text: value, style } : { type: "text", text: value };
export const bold = (value: string): Inline => text(value, { bold: true });
export const code = (value: string): Inline => text(value, { code: true });

/** What a part counts for beside its text. */
const PART_COST = 10;
/** Each costs some 60 characters of markup, however short its text. */
const MOST_PARTS = 16;
const LONGEST_NAME = 120;

/** A phrase in about `limit` characters. Long names are shortened first, so that the sentence survives. */
export function phrase(parts: Phrase, limit: number, style?: Style): Inline[] {
  const inlines: Inline[] = [];
  let room = limit;
  for (const part of parts) {
    if (room < PART_COST || inlines.length === MOST_PARTS) return [...inlines, text("…", style)];
    const isProse = typeof part === "string";
    const words = isProse ? clip(part, room) : clip(part.code, Math.min(room, LONGEST_NAME));
    inlines.push(text(words, isProse ? style : { ...style, code: true }));
    room -= words.length + PART_COST;
  }
  return inlines;
}

export function date(time: number): Inline {
  const [, day, month, , clock = ""] = new Date(time).toUTCString().split(" ");
  return {
    type: "date",
    timestamp: Math.floor(time / 1000),
    format: "{date_short_pretty} {time}",
    fallback: `${clock.slice(0, 5)} UTC, ${Number(day)} ${month}`,
  };
}

function inlinesOf(words: RichText, inlines: Inline[] = []): Inline[] {
  const part = typeof words === "string" ? text(words) : words;
  if (Array.isArray(part)) for (const inner of part) inlinesOf(inner, inlines);
  // Slack refuses an empty text element.
  else if (part && !(part.type === "text" && part.text === "")) inlines.push(part);
  return inlines;
}

/** The groups that are not empty, with a separator between them. */
export function joined(groups: RichText[], separator: string): Inline[] {
  const inlines: Inline[] = [];
  for (const group of groups) {
    const own = inlinesOf(group);
    if (own.length > 0 && inlines.length > 0) inlines.push(text(separator));
    for (const inline of own) inlines.push(inline);
  }
  return inlines;
}

export const lines = (...rows: RichText[]): Paragraph => ({ type: "rich_text_section", elements: joined(rows, "\n") });
export const preformatted = (value: string): Paragraph => ({
  type: "rich_text_preformatted",
  elements: inlinesOf(value),
});

export const richText = (...paragraphs: Paragraph[]): SlackBlock => ({
  type: "rich_text",
  elements: paragraphs.filter(({ elements }) => elements.length > 0),
});

export const textBlock = (...rows: RichText[]): SlackBlock => richText(lines(...rows));

/** No block if every row is empty. */
export const blockIfAny = (...rows: RichText[]): SlackBlock[] =>
  inlinesOf(rows).length > 0 ? [textBlock(...rows)] : [];

export const plainText = (value: string): PlainText => ({ type: "plain_text", text: value, emoji: false });
export const smallPrint = (value: string): SlackBlock => ({ type: "context", elements: [plainText(value)] });

export const wordsOf = (words: RichText): string =>
  inlinesOf(words)
    .map((inline) => (inline.type === "date" ? inline.fallback : inline.text))
    .join("");

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Slack reads a notification as markup: escape it, and break mentions with a zero-width space. */
export const notification = (value: string): string =>
  clip(value, 500)
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character)
    .replace(/@(?=here|channel|everyone|group)/gi, "@\u200b");
