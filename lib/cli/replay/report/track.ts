import { counted } from "../../../core/text/words.ts";
import { days, hours, minuteOf, minutes } from "../../../core/time.ts";
import type { Incident } from "../../../incidents/incident.ts";
import type { SlackEntry } from "../../../notify/sinks/slack/port.ts";
import type { IncidentCourse, Stretch } from "../../../runtime/simulation/courses.ts";
import { clockOf, dayOf, type Html, html, momentOf } from "./markup.ts";

/** As many labels as fit a phone. */
const MOST_TICKS = 6;
const STEPS = [[1, 2, 5, 10, 15, 30].map(minutes), [1, 2, 3, 6, 12].map(hours), [1, 2, 7, 14, 30].map(days)].flat();
/** In percent, about four pixels of a phone. */
const LEAST_SEEN = 1;

/** The time that the page's width stands for. */
type Period = Required<Stretch>;

const placeIn = ({ from, to }: Period, time: number): number =>
  Math.min(100, Math.max(0, (100 * (time - from)) / Math.max(1, to - from)));

const percent = (share: number): string => `${share.toFixed(2)}%`;

export function axisHtml(period: Period): Html {
  const { from, to } = period;
  const least = (to - from) / MOST_TICKS;
  const step = STEPS.find((candidate) => candidate >= least) ?? Math.ceil(least / days(1)) * days(1);
  const ticks: Html[] = [];
  for (let at = Math.ceil(from / step) * step; at <= to; at += step) {
    const label = at % days(1) === 0 ? dayOf(at) : clockOf(at);
    const place = placeIn(period, at);
    const anchor = place < 6 ? "start" : place > 94 ? "end" : "middle";
    const x = percent(place);
    ticks.push(html`<text x="${x}" y="16" text-anchor="${anchor}">${label}</text>`);
    ticks.push(html`<line x1="${x}" x2="${x}" y1="21" y2="28"/>`);
  }
  return html`<svg class="axis" aria-hidden="true">${ticks}</svg>`;
}

function barsHtml(period: Period, kind: string, stretches: Stretch[]): Html[] {
  return stretches.map(({ from, to = period.to }) => {
    const width = Math.max(LEAST_SEEN, placeIn(period, to) - placeIn(period, from));
    const x = Math.min(placeIn(period, from), 100 - width);
    return html`<rect class="${kind}" x="${percent(x)}" width="${percent(width)}" y="13" height="9" rx="1"/>`;
  });
}

/** Above the bars, so that it hides none. */
function dotHtml(period: Period, { kind, at, channel }: SlackEntry): Html {
  const time = Date.parse(at);
  const tip = html`<title>${kind} in ${channel}, ${minuteOf(time)}</title>`;
  return html`<circle class="${kind}" cx="${percent(placeIn(period, time))}" cy="6" r="${kind === "post" ? 4.5 : 3}">${tip}</circle>`;
}

function hidesAGap(period: Period, stretches: Stretch[]): boolean {
  return stretches.slice(1).some((next, index) => {
    const { from, to = period.to } = stretches[index] ?? next;
    const drawnTo = Math.max(placeIn(period, to), placeIn(period, from) + LEAST_SEEN);
    return placeIn(period, next.from) - drawnTo < LEAST_SEEN;
  });
}

/** An incident across the whole replay. If that is too small to show its returns, it is drawn again by itself. */
export function trackHtml(
  whole: Period,
  { firstSeen, openedAt, closedAt, severity, peakSeverity = severity }: Incident,
  course: IncidentCourse | undefined,
  entries: SlackEntry[],
): Html {
  const { open = [{ from: openedAt, to: closedAt }], failing = open } = course ?? {};
  const said = entries.filter(({ kind }) => kind !== "edit");
  const over = (period: Period): Html =>
    html`<svg class="track ${peakSeverity}" aria-hidden="true"><line x2="100%" y1="17.5" y2="17.5"/><g class="pale">${[
      barsHtml(period, "settling", [{ from: firstSeen, to: openedAt }]),
      barsHtml(period, "holding", open),
    ]}</g>${barsHtml(period, "open", failing)}${said.map((entry) => dotHtml(period, entry))}</svg>`;

  const own = { from: Math.max(whole.from, Math.min(firstSeen, openedAt)), to: closedAt ?? whole.to };
  const needsCloseUp = hidesAGap(whole, failing) && own.to - own.from < (whole.to - whole.from) / 2;
  if (!needsCloseUp) return over(whole);
  const caption = `Close up, ${counted(failing.length, "time")} from ${momentOf(own.from)} to ${momentOf(own.to)}`;
  return html`${over(whole)}<div class="close-up"><p class="note">${caption}</p>${over(own)}</div>`;
}
