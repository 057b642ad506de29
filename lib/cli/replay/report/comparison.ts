import { number } from "../../../core/text/words.ts";
import { altersNothing, type Comparison, OTHER_MESSAGES, untried } from "./changes.ts";
import type { Difference } from "./first-difference.ts";
import { folded, type Html, html, whereOf } from "./markup.ts";

const SHOWN = 10;

const changesHtml = (changes: Difference[]): Html[] =>
  changes.map(({ what, before, after }) => html`<li>${what}: <del>${before}</del> → <ins>${after}</ins></li>`);

const entryHtml = (
  title: string,
  changes: Difference[],
  where?: string,
): Html => html`<div class="incident"><h3>${title}</h3>
${where !== undefined && html`<p class="note">${where}</p>`}<ul>${changesHtml(changes)}</ul></div>`;

export function comparisonHtml(comparison: Comparison): Html {
  const { config, totals, incidents, others } = comparison;
  if (altersNothing(comparison))
    return html`<p><code>${config}</code> would change nothing in this recording. ${untried(comparison)}</p>`;
  const entries = incidents.map((incident) => entryHtml(incident.title, incident.changes, whereOf(incident)));
  const rows = totals.map(
    ({ what, before, after }) => html`<tr class="${before === after ? "same" : "changed"}">
<th scope="row">${what}</th><td>${number(before)}</td><td>${number(after)}</td></tr>`,
  );
  return html`<p class="note">What <code>${config}</code> would alter. The rest of this page shows the config in use.</p>
<table><thead><tr><td></td><th scope="col">In use</th><th scope="col">Other</th></tr></thead><tbody>${rows}</tbody></table>
${folded(entries, SHOWN)}${others.length > 0 && entryHtml(OTHER_MESSAGES, others)}`;
}
