import { counted, number } from "../../core/text/words.ts";
import { clockTime } from "../../core/time.ts";
import type { Incident } from "../../incidents/incident.ts";
import { UNNAMED_CLUSTER } from "../../intake/observation.ts";
import type { InputCounts } from "./evidence.ts";
import { paragraph, someOf } from "./layout.ts";
import { type NotLookedAt, notLookedAtPhrases } from "./not-looked-at.ts";
import { colors } from "./terminal.ts";

/** Such as "Read 812 events and 40 objects from 3 clusters, up to 2026-03-01 02:27:05 UTC." */
export function whatWasRead(input: InputCounts, clusters: string[], newest: number): string {
  if (clusters.length === 0) return "The input holds no events, and no objects of a kind that is diagnosed.";
  const { alerts = 0 } = input;
  const amounts = [
    input.events > alerts && counted(input.events - alerts, "event"),
    alerts && counted(alerts, "alert"),
    input.objects && counted(input.objects, "object"),
  ];
  const source = clusters.length > 1 ? counted(clusters.length, "cluster") : someOf(clusters, 1);
  const from = source === UNNAMED_CLUSTER ? "" : ` from ${source}`;
  const skipped = input.rejected > 0 ? ` Skipped ${number(input.rejected)} that could not be read.` : "";
  return `Read ${amounts.filter(Boolean).join(" and ")}${from}, up to ${clockTime(newest)} UTC.${skipped}`;
}

/** No lines when everything was looked at. */
export function notLookedAtLines(parts: readonly NotLookedAt[]): string[] {
  const items = notLookedAtPhrases(parts).flatMap((phrase) =>
    paragraph("    ", phrase).map((line, index) => (index === 0 ? `  - ${line.trimStart()}` : line)),
  );
  return items.length > 0 ? [colors.bold("Not looked at"), ...items] : [];
}

/** Such as "3 incidents (2 open, 1 resolved)". */
export function incidentCounts(incidents: Incident[]): string {
  const parts = (["open", "resolved", "quiet"] as const).flatMap((status) => {
    const count = incidents.filter((incident) => incident.status === status).length;
    return count > 0 ? `${number(count)} ${status}` : [];
  });
  return counted(incidents.length, "incident") + (parts.length > 0 ? ` (${parts.join(", ")})` : "");
}
