import { htmlEscape } from "escape-goat";
import { iso, seconds } from "../../../core/time.ts";
import type { Control, Inline, Style } from "./blocks.ts";
import type { SlackMessage } from "./port.ts";
import { labelOf, readBlocks, type ShownParagraph } from "./read-blocks.ts";

const STYLE_TAGS = Object.entries({ code: "code", bold: "strong", italic: "em" }) as [keyof Style, string][];

const WRAPPERS: Record<ShownParagraph["kind"], (html: string) => string> = {
  prose: (html) => `<p>${html}</p>`,
  command: (html) => `<pre>${html}</pre>`,
  small: (html) => `<p><small>${html}</small></p>`,
  controls: (html) => `<p class="controls">${html}</p>`,
};

function inlineHtml(inline: Inline): string {
  switch (inline.type) {
    case "text":
      return STYLE_TAGS.reduce(
        (html, [style, tag]) => (inline.style?.[style] ? `<${tag}>${html}</${tag}>` : html),
        htmlEscape(inline.text),
      );
    case "date":
      return htmlEscape`<time datetime="${iso(seconds(inline.timestamp))}">${inline.fallback}</time>`;
    case "link":
      return /^https?:\/\//i.test(inline.url)
        ? htmlEscape`<a href="${inline.url}" rel="noreferrer">${inline.text}</a>`
        : htmlEscape(inline.text);
  }
}

const inertHtml = (control: Control): string => htmlEscape`<button type="button" disabled>${labelOf(control)}</button>`;

/** A message as an HTML fragment with no script or style. Its paragraphs need `white-space: pre-wrap`. */
export function messageToHtml(message: SlackMessage, controlHtml: (control: Control) => string = inertHtml): string {
  return readBlocks(message)
    .map(({ kind, inlines, controls }) =>
      WRAPPERS[kind](controls?.map(controlHtml).join(" ") ?? inlines.map(inlineHtml).join("")),
    )
    .join("");
}
