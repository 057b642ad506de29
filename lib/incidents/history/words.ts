import prettyMs from "pretty-ms";
import { counted, number, sentence } from "../../core/text/words.ts";
import { days, minuteOf } from "../../core/time.ts";
import type { HistoryReview } from "./review.ts";

export const spanWords = (span: number): string => prettyMs(span, { unitCount: 2, secondsDecimalDigits: 0 });

export const periodWords = ({ from, until }: HistoryReview): string =>
  `Opened from ${minuteOf(from)} to ${minuteOf(until)} UTC`;

function periodBefore({ from, until }: HistoryReview): string {
  const length = Math.round((until - from) / days(1));
  return `the ${{ 1: "day", 7: "week" }[length] ?? `${length} days`} before`;
}

/** The first lines of every form of a review. */
export function reviewSentences(review: HistoryReview): string[] {
  const { totals, before, recordedFrom, from, until } = review;
  if (recordedFrom >= until && totals.incidents === 0) return ["This period was not recorded, or is no longer kept."];
  const earlier = periodBefore(review);
  const timed = (lead: string, count: number, middle?: number, was?: number): string =>
    middle === undefined
      ? ""
      : `${lead}: ${number(count)}, in a median of ${spanWords(middle)}${was === undefined ? "" : ` (${spanWords(was)} ${earlier})`}.`;
  const critical = totals.critical > 0 ? ` (${number(totals.critical)} critical)` : "";
  const against = before ? `, against ${number(before.incidents)} ${earlier}` : "";
  const begins = `The record begins at ${minuteOf(recordedFrom)} UTC`;
  return [
    `${counted(totals.incidents, "incident")}${critical}${against}.`,
    recordedFrom > from ? `${begins}, so this period is incomplete.` : "",
    before ? "" : `There is no comparison, as ${earlier} was not wholly recorded.`,
    timed("Acknowledged", totals.acknowledged, totals.medianToAcknowledge, before?.medianToAcknowledge),
    timed("Recovered", totals.resolved, totals.medianToRecover, before?.medianToRecover),
    sentence(
      [
        totals.quiet > 0 ? `Went quiet with no proof of recovery: ${number(totals.quiet)}.` : "",
        totals.open > 0 ? `Still open: ${number(totals.open)}.` : "",
      ],
      " ",
    ),
  ].filter(Boolean);
}
