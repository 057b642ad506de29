import { type HistoryReview, perTeam } from "../../incidents/history/review.ts";
import { reviewSentences } from "../../incidents/history/words.ts";
import { folded, type Html, html, momentOf, wholePage } from "../replay/report/markup.ts";
import { STYLE as REPORT } from "../replay/report/style.ts";
import { someOf } from "../shared/layout.ts";
import { type HistoryTable, historyTables, scopeWords } from "./tables.ts";

const ROWS_SHOWN = 15;

const STYLE = `${REPORT}
.wide { overflow-x: auto; overflow-wrap: normal; }
.wide table { max-width: none; font-size: 14px; }
.wide thead th:first-child { padding-left: 0; text-align: left; }
`;

function tableHtml({ heading, rows }: HistoryTable): Html {
  const head = Object.keys(rows[0] ?? {}).map((name) => html`<th scope="col">${name}</th>`);
  const body = rows.map((row) => {
    const [first, ...rest] = Object.values(row);
    return html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  });
  return html`<div class="wide" tabindex="0" role="group" aria-label="${heading}"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function sectionHtml({ heading, rows }: HistoryTable): Html {
  const rest = rows.slice(ROWS_SHOWN);
  const more = html`<details class="more"><summary>${rest.length} more</summary>${tableHtml({ heading, rows: rest })}</details>`;
  return html`<section><h2>${heading}</h2>${tableHtml({ heading, rows: rows.slice(0, ROWS_SHOWN) })}${rest.length > 0 && more}</section>\n`;
}

const incidentsHtml = ({ entries }: HistoryReview): Html[] =>
  entries.toReversed().map((entry) => {
    const { title, severity, status, openedAt, clusters, id } = entry;
    const teams = perTeam(entry).map(({ name }) => name);
    const facts = [severity, status, `opened ${momentOf(openedAt)}`, someOf(teams, 5), someOf(clusters, 5), id];
    return html`<div class="incident"><h3>${title}</h3><p class="note">${facts.join(" · ")}</p></div>`;
  });

/** A review as one page that needs nothing else. */
export function historyHtml(review: HistoryReview): string {
  const [verdict, ...rest] = reviewSentences(review);
  const incidents = incidentsHtml(review);
  const main = html`<p class="note">${scopeWords(review)}</p>
<p class="verdict">${verdict}</p>
${rest.map((line) => html`<p>${line}</p>`)}
${historyTables(review).map(sectionHtml)}
${incidents.length > 0 && html`<section><h2>Incidents, newest first</h2>${folded(incidents, ROWS_SHOWN)}</section>`}
`;
  return wholePage("fleet-triage history", STYLE, main);
}
