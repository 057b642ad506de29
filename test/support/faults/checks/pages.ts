// What a phone does, and what PagerDuty has open.
import { minuteOf } from "../stage.ts";
import type { Story } from "../truth.ts";
import { CAUSE_DECIDES, doneBy, LEASE, REOPEN_WINDOW, SAME_RING, TO_NOTICE_CONFIG } from "../waits.ts";
import { type Case, each } from "./owed.ts";

const openAt = ({ alerts }: Case, time: number) =>
  alerts.filter(({ at, resolvedAt = Number.POSITIVE_INFINITY }) => at <= time && time < resolvedAt);

const didNotRing = each("pager", ({ news, alerts, fault }) =>
  news.flatMap(({ at, kind, what, heardBy }) => {
    const isGrowth = kind === "joins" || news.some((other) => other.at === at && other.kind === "follows");
    const since = isGrowth ? Math.min(at, at + fault.settle - SAME_RING) : at;
    if (!heardBy || alerts.some((alert) => since <= alert.at && alert.at <= heardBy)) return [];
    return `${what} at minute ${minuteOf(at)}, and nothing had rung by ${minuteOf(heardBy)}`;
  }),
);

const rangTooOften = each("pager", ({ news, alerts, fault, silenced, spells }, { story }) => {
  // Nothing tells the product that a pager with a new name is the same service, so it is paged afresh.
  const renames = Number(story.setup.deploy?.change === "pager renamed");
  // A pager counts only the returns that it was told of, and it takes two to show flapping.
  const restarts = renames + story.outages.filter(({ of }) => of === "pager").length;
  // Nor is it told of one that came and went while its agent was cut off.
  const unseen = spells.filter(({ cluster, from, to }) => {
    const { cut } = story.clusters.find(({ name }) => name === cluster);
    return cut && !fault.isFeedOutage && cut.from <= from && to < cut.to;
  });
  const recounted = Math.min(
    2 * restarts + unseen.length,
    news.filter(({ kind, mayRing }) => kind === "flaps" && !mayRing).length,
  );
  const allowed =
    news.filter(({ mayRing }) => mayRing).length + Number(fault.beginsAsSymptom ?? false) + renames + recounted;
  const minutes = alerts.map(({ at }) => minuteOf(at));
  if (alerts.some(({ at }) => silenced.some(({ from, to }) => from + LEASE < at && at < to - LEASE)))
    return [`rang under a silence, at one of minutes ${minutes}`];
  // A trigger that rings nobody is noise too. The second return is what shows flapping, so it may have one.
  const triggers = alerts.flatMap((alert) => alert.triggers);
  const triggering = news.filter(
    ({ kind, at }, n) => kind === "flaps" && triggers.some((one) => at <= one.at && !(one.at >= news[n + 1]?.at)),
  );
  if (triggering.length > 1 + renames + recounted) return [`${triggering.length} of its flaps sent a trigger`];
  return alerts.length > allowed ? [`rang at minutes ${minutes}, for ${allowed} pieces of news`] : [];
});

/** A renamed pager's pages are ended, and under a silence the new name is not paged. */
function isChangingHands({ maybeSilenced, obstacles }: Case, { setup: { deploy } }: Story, time: number) {
  if (deploy?.change !== "pager renamed") return false;
  return deploy.at <= time && time < doneBy(deploy.at + TO_NOTICE_CONFIG, [...obstacles, ...maybeSilenced]);
}

const endedEarly = each("pager", (one, { story }) =>
  one.spells.flatMap(({ cluster, shownBy, to }) =>
    one.calmTimes
      .filter((time) => shownBy <= time && time <= Math.min(to, one.audience.routed[cluster].to - 1))
      .filter((time) => openAt(one, time).length === 0 && !isChangingHands(one, story, time))
      .map((time) => `no page is open at minute ${minuteOf(time)}, while ${cluster} fails`),
  ),
);

/** A recovery ends a page. One that has flapped or gone quiet is ended when it has stayed away. */
const leftOpen = each("pager", (one) =>
  one.calmTimes.flatMap((time) => {
    const open = openAt(one, time);
    if (open.length === 0) return [];
    const hasFlapped = one.news.some(({ kind, at }) => kind === "flaps" && at <= time);
    const latest = [
      ...new Map(one.spells.filter(({ from }) => from <= time).map((spell) => [spell.cluster, spell])).values(),
    ];
    const lingers = hasFlapped || latest.some(({ provedAt }) => !provedAt);
    const wait = (lingers ? REOPEN_WINDOW : 0) + (one.fault.beginsAsSymptom ? CAUSE_DECIDES : 0);
    const isTrue = latest.some(({ closedBy }) => time < (wait ? doneBy(closedBy + wait, one.obstacles) : closedBy));
    const mostPages = Number(isTrue) * (one.fault.beginsAsSymptom ? 2 : 1);
    return open.length > mostPages ? `the page of minute ${minuteOf(open[0].at)} is open at ${minuteOf(time)}` : [];
  }),
);

const notAcknowledged = each("pager", (one, { outcome, story }) =>
  outcome.attempts.flatMap(({ kind, fault, worked, at, endedAt }) => {
    if (kind !== "acknowledge" || fault !== one.fault || !worked) return [];
    const by = doneBy(endedAt, one.obstacles);
    // It covers the page only if the message showed all that was paged.
    const isAllShown = one.spells.every(({ from, shownBy }) => shownBy <= at || from > by);
    if (!isAllShown || story.setup.deploy?.at <= by) return [];
    return openAt(one, by).flatMap(({ acknowledgedAt }) =>
      acknowledgedAt <= by ? [] : `clicked at minute ${minuteOf(at)}`,
    );
  }),
);

export const PAGE_CHECKS = {
  "did not ring": didNotRing,
  "rang too often": rangTooOften,
  "page ended early": endedEarly,
  "page left open": leftOpen,
  "page not acknowledged": notAcknowledged,
};
