import type { Inline } from "./blocks.ts";
import type { SlackMessage } from "./port.ts";
import { readBlocks } from "./read-blocks.ts";

function inlineText(inline: Inline): string {
  if (inline.type === "date") return inline.fallback;
  return inline.type === "link" ? `${inline.text}: ${inline.url}` : inline.text;
}

/** A message as plain lines for a terminal, with each command indented on a line of its own. */
export function messageToText(message: SlackMessage): string {
  return readBlocks(message)
    .flatMap(({ kind, inlines }) => {
      const rows = inlines.map(inlineText).join("").split("\n");
      return rows.map((row) => (kind === "command" ? "    " : "") + row.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " "));
    })
    .join("\n");
}
