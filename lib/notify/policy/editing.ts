import { digest } from "../../core/digest.ts";
import { hours, minutes, seconds } from "../../core/time.ts";
import { affectedWords } from "../../incidents/affected-words.ts";
import { workloadsNow } from "../../incidents/incident.ts";
import type { IncidentNotice } from "../notice.ts";

/** What a message shows, in three levels of importance. */
export interface Shown {
  headline: string;
  extent: string;
  whole: string;
  at: number;
}

/** A backlog may still be arriving when its first post goes out, so a new message is kept exact. */
const FRESH = minutes(2);
const GAPS = { fresh: seconds(3), extent: seconds(30), counts: minutes(15), oldCounts: hours(1) };

/** A quarter of the message's age, within bounds: few watch an old one, and Slack allows a workspace few edits. */
const countsGap = ({ at }: Shown, postedAt: number): number =>
  Math.min(GAPS.oldCounts, Math.max(GAPS.counts, Math.round((at - postedAt) / 4)));

export function shownOf(notice: IncidentNotice, message: object, at: number): Shown {
  const { incident, flapping, offers, acknowledged, snoozed, silenced } = notice;
  const { id, status, severity, activeClusters, symptoms } = incident;
  const workloads = workloadsNow(incident);
  return {
    headline: [id, status, severity, flapping, offers?.length, acknowledged?.at, snoozed?.until, silenced?.until].join(
      " ",
    ),
    extent: digest(
      [
        activeClusters,
        affectedWords(incident),
        workloads.length,
        symptoms.length,
        ...(incident.change ? [JSON.stringify(incident.change.words)] : []),
        incident.example.active && incident.example.cluster,
        offers?.map((offer) => offer.id),
        ...(incident.alerts ?? []).map(({ name }) => name),
        ...(notice.waits ? [JSON.stringify(notice.waits)] : []),
      ].join(" "),
    ),
    whole: digest(JSON.stringify(message)),
    at,
  };
}

/** When the message may be edited to show `wanted`. Absent when it already does. */
export function editAt(shown: Shown | undefined, wanted: Shown, postedAt: number): number | undefined {
  if (shown?.whole === wanted.whole) return undefined;
  if (shown?.headline !== wanted.headline) return wanted.at;
  if (shown.at < postedAt + FRESH && wanted.at < postedAt + FRESH) return shown.at + GAPS.fresh;
  return shown.at + (shown.extent === wanted.extent ? countsGap(shown, postedAt) : GAPS.extent);
}

const GIVE_WAY = minutes(1);

/**
 * A workspace's edits share one limit, so at that limit an edit with no news leaves its turn to those that have some.
 * The result counts its gaps from a later time. It is absent if the headline has changed.
 */
export function givingWay(shown: Shown | undefined, wanted: Shown, retryAt: number): Shown | undefined {
  return shown?.headline === wanted.headline ? { ...shown, at: Math.max(retryAt, wanted.at + GIVE_WAY) } : undefined;
}

/** Counts wake nobody, so an open incident looks at them by itself. */
export function countsDueAt(shown: Shown, postedAt: number, now: number): number {
  if (now + 2 * GAPS.fresh < postedAt + FRESH) return now + GAPS.fresh;
  const gap = countsGap(shown, postedAt);
  return shown.at + gap > now ? shown.at + gap : now + gap;
}
