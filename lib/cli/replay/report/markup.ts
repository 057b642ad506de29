import { hash } from "node:crypto";
import { htmlEscape } from "escape-goat";
import { cleanText } from "../../../core/text/clean.ts";
import type { Phrase } from "../../../core/text/hint.ts";
import { number, sentence } from "../../../core/text/words.ts";
import { iso } from "../../../core/time.ts";
import type { Incident } from "../../../incidents/incident.ts";
import { wordsOf } from "../../../notify/sinks/slack/blocks.ts";
import { clusterNames, workloadNames } from "../../../notify/sinks/slack/wording.ts";

/** Text that is already markup. Nothing else gets into the page unescaped. */
export interface Html {
  markup: string;
}

type HtmlContent = Html | string | number | false | undefined | HtmlContent[];

const LONGEST_TEXT = 600;

function markupOf(content: HtmlContent): string {
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (typeof content === "string") return htmlEscape(cleanText(content, LONGEST_TEXT));
  if (typeof content === "number") return String(content);
  return content ? content.markup : "";
}

export const html = (parts: TemplateStringsArray, ...values: HtmlContent[]): Html => ({
  markup: parts.map((part, index) => part + markupOf(values[index])).join(""),
});

export const phraseHtml = (phrase: Phrase): Html =>
  html`${phrase.map((part) => (typeof part === "string" ? part : html`<code>${part.code}</code>`))}`;

/** Such as "1 Mar". */
export const dayOf = (time: number): string => new Date(time).toUTCString().slice(5, 11).replace(/^0/, "");
export const clockOf = (time: number): string => iso(time).slice(11, 16);
export const momentOf = (time: number): string => `${dayOf(time)} ${clockOf(time)}`;

export const whereOf = ({ workloads, clusters }: Pick<Incident, "workloads" | "clusters">): string =>
  sentence([wordsOf(workloadNames(workloads, workloads.length, 2)), clusterNames(clusters, clusters.length, 2)]);

/** The first of a long list, and the rest behind a click. */
export function folded(items: Html[], shown: number, restInWords = ""): Html {
  const rest = items.slice(shown);
  if (rest.length === 0) return html`${items}`;
  const more = html`<summary>${number(rest.length)} more${restInWords && `: ${restInWords}`}</summary><div>${rest}</div>`;
  return html`${items.slice(0, shown)}<details class="more">${more}</details>`;
}

/** A page that needs nothing else, and may use nothing but its own style sheet: no script, no request, no form. */
export function wholePage(title: string, style: string, main: Html, links?: Html[]): string {
  const policy = `default-src 'none'; style-src 'sha256-${hash("sha256", style, "base64")}'; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${{ markup: policy }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${title}</title>
<style>${{ markup: style }}</style>
</head>
<body>
<nav><h1>${title}</h1>${links && html`<span>${links}</span>`}</nav>
<main>
${main}</main>
</body>
</html>
`.markup;
}
