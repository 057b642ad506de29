import type { Control, Inline, SlackBlock } from "./blocks.ts";
import { mentionsAsText } from "./mentions.ts";
import type { SlackMessage } from "./port.ts";

export interface ShownParagraph {
  kind: "prose" | "command" | "small" | "controls";
  /** For controls, their labels. */
  inlines: Inline[];
  controls?: Control[];
}

export const labelOf = (control: Control): string =>
  control.type === "button" ? control.text.text : `${control.placeholder.text} ▾`;

function paragraphsOf(block: SlackBlock): ShownParagraph[] {
  switch (block.type) {
    case "rich_text":
      return block.elements.map(({ type, elements }) => ({
        kind: type === "rich_text_section" ? "prose" : "command",
        inlines: elements,
      }));
    case "context":
      return block.elements.map(({ text }) => ({ kind: "small", inlines: [{ type: "text", text }] }));
    case "section":
      return [{ kind: "prose", inlines: [{ type: "text", text: mentionsAsText(block.text.text) }] }];
    case "actions": {
      const text = block.elements.map((control) => `[${labelOf(control)}]`).join(" ");
      return [{ kind: "controls", inlines: [{ type: "text", text }], controls: block.elements }];
    }
    default:
      return [];
  }
}

/** What a reader sees of a message that this program rendered. As in Slack, `text` shows only without blocks. */
export function readBlocks(message: SlackMessage): ShownParagraph[] {
  const shown = (message.blocks as SlackBlock[]).flatMap(paragraphsOf);
  if (shown.length > 0) return shown;
  const text = message.text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return [{ kind: "prose", inlines: [{ type: "text", text }] }];
}
