import { groupBy, sumOf } from "../../core/lists.ts";
import { counted, number } from "../../core/text/words.ts";
import type { PassedOver } from "../../intake/passed-over.ts";
import type { Rejection } from "../../intake/reading.ts";
import { oneLine } from "./terminal.ts";

/** Something in or beside the input of which the answer says nothing. */
export interface NotLookedAt extends Omit<PassedOver, "what"> {
  /**
   * Beside what a reader passes over:
   * - `unreadable`: records, files, clusters or kinds of a cluster that could not be read.
   * - `unlisted`: the kinds that a live cluster is not asked for.
   * - `old`: Warning Events that are history by their own cluster's clock.
   * - `starting`: objects that may only be starting or stopping.
   * - `no-status`: objects that give no status, such as manifests.
   * - `uncompared`: Services that are shown without their selector, or without any pod and its labels.
   */
  what: PassedOver["what"] | "unreadable" | "unlisted" | "old" | "starting" | "no-status" | "uncompared";
}

const MOST_SOURCES = 20;
const MOST_KINDS_SHOWN = 8;
const MOST_OF_A_SORT_SHOWN = 3;

/** One entry for each source, and one for all the sources past the first few. */
export function unreadable(rejected: readonly Rejection[]): NotLookedAt[] {
  const sources = [...groupBy(rejected, ({ source = "input" }) => source)];
  const named = sources
    .slice(0, MOST_SOURCES)
    .map(([name, own]): NotLookedAt => ({ what: "unreadable", name, count: own.length, example: own[0]?.reason }));
  const others = sumOf(sources.slice(MOST_SOURCES), ([, own]) => own.length);
  return others > 0 ? [...named, { what: "unreadable", count: others }] : named;
}

/** Safe to print, and with the commonest kinds first. */
export const tidied = (parts: readonly NotLookedAt[]): NotLookedAt[] =>
  [...groupBy(parts, ({ what }) => what).values()]
    .flatMap((same) => same.toSorted((a, b) => b.count - a.count))
    .map((part) => ({
      ...part,
      name: part.name && oneLine(part.name, 200),
      example: part.example && oneLine(part.example, 200),
    }));

function kindsPhrase(kinds: NotLookedAt[]): string {
  const named = kinds.filter(({ name }) => name).slice(0, MOST_KINDS_SHOWN);
  const total = sumOf(kinds, ({ count }) => count);
  const others = total - sumOf(named, ({ count }) => count);
  const list = [
    ...named.map(({ name, count }) => `${number(count)} ${name}`),
    ...(others ? [`${number(others)} more`] : []),
  ];
  const sort = kinds.length > 1 ? "kinds that are" : "a kind that is";
  return `${counted(total, "object")} of ${sort} not diagnosed (${list.join(", ")})`;
}

function phraseOf({ what, name, count, example }: NotLookedAt): string {
  const instance = example ? `${count > 1 ? ", such as" : ":"} ${what === "text" ? `"${example}"` : example}` : "";
  const phrases: Partial<Record<NotLookedAt["what"], string>> = {
    text: `${counted(count, "line")} of text that ${count > 1 ? "were" : "was"} not understood${instance}`,
    file: `${counted(count, "file")} from which nothing was read${instance}`,
    log: counted(count, "container log"),
    partial: `the rest of ${counted(count, name ?? "input")} that ${count > 1 ? "stop" : "stops"} short${instance}`,
    alert: `${counted(count, "alert")} that ${count > 1 ? "are" : "is"} silenced, inhibited or pending${instance}`,
    truncated: `at least ${counted(count, "alert")} that Alertmanager truncated`,
    unlisted: "the kinds that are not diagnosed, such as Ingresses and ConfigMaps, which were not listed",
    old: `${counted(count, "Warning Event")} more than a day older than the newest input of ${name ?? "the cluster"}`,
    starting: `${counted(count, "object")} that may only be starting or stopping, as far as the times in the input show${instance}`,
    status: `${counted(count, name ? `${name} object` : "object")} whose status shows neither health nor failure`,
    uncompared: `whether ${counted(count, "Service")} ${count > 1 ? "fit their" : "fits its"} pods, which takes the description or JSON of both${instance}`,
    "no-status": `${counted(count, "object")} with no status${instance}`,
  };
  return phrases[what] ?? `${counted(count, "part")} of ${name ?? "other inputs"} that could not be read${instance}`;
}

/** One phrase for each sort of thing. */
export function notLookedAtPhrases(parts: readonly NotLookedAt[]): string[] {
  return [...groupBy(parts, ({ what }) => what)].flatMap(([what, same]) => {
    if (what === "kind") return kindsPhrase(same);
    const shown = same.slice(0, MOST_OF_A_SORT_SHOWN).map(phraseOf);
    const others = sumOf(same.slice(MOST_OF_A_SORT_SHOWN), ({ count }) => count);
    return others > 0 ? [...shown, `${number(others)} more of that sort`] : shown;
  });
}
