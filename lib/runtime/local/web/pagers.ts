import { htmlEscape } from "escape-goat";
import { groupBy } from "../../../core/lists.ts";
import { type PageEntry, pagesInWords, type ShownPage } from "../../../notify/pages/journal.ts";
import type { ChannelTab } from "./visit.ts";

const pageHtml = ({ at, what, about }: ShownPage): string =>
  htmlEscape`<p class="page"><time datetime="${at}">${at.slice(11, 16)} UTC</time> <b>${what}</b> ${about}</p>`;

/** Its heading, the call that it counts, and the word for one. */
const HEADINGS = {
  pager: ["Pager", "rings", "ring"],
  ticket: ["Tickets in", "files a ticket", "ticket"],
  teams: ["Teams channel", "gets a card", "card"],
} as const;

/** What each pager, ticket tracker and Teams channel has been sent. */
export function pagerTabs(entries: PageEntry[]): ChannelTab[] {
  return [...groupBy(pagesInWords(entries), ({ pager }) => pager)].map(([pager, pages]) => {
    const [heading, counts, noun] = HEADINGS[pages[0]?.role ?? "pager"];
    const count = pages.filter(({ what }) => what === counts).length;
    return {
      name: `${heading} ${pager}`,
      count,
      noun,
      body: () => pages.map(pageHtml).join("").replaceAll("\n", "<br>"),
    };
  });
}
