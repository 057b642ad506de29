// What one audience is owed about one fault, and by when. It follows from the story alone.
import { minutes } from "../../../../lib/core/time.ts";
import { START } from "../../timeline.ts";
import type { FaultPlan } from "../fault-windows.ts";
import type { Alert } from "../outside.ts";
import { type Audience, audiencesOf, MAIN_CHANNEL } from "../setup.ts";
import type { Fault, Span, Story } from "../truth.ts";
import * as waits from "../waits.ts";
import type { Outcome } from "../world.ts";
import { type News, newsOf, type Timed } from "./news.ts";
import { isAbout, type Reading, read } from "./reading.ts";

const { doneBy, lagOf, CATCH_UP } = waits;

export interface Trial {
  story: Story;
  faultPlan: FaultPlan;
  outcome: Outcome;
}

export interface Case {
  fault: Fault;
  audience: Audience;
  spells: Timed[];
  news: News[];
  /** The most incidents that its spells can make. */
  episodes: number;
  /** Times in which it is surely silenced for this audience. */
  silenced: Span[];
  maybeSilenced: Span[];
  /** Each minute at which no failure is still being made up for. */
  calmTimes: number[];
  obstacles: Span[];
  readings: Reading[];
  alerts: Alert[];
}

/** A request that seemed to fail may have worked, so a silence may be longer than it surely is. */
function silencesOf({ story, outcome }: Trial, fault: Fault, { name, sink }: Audience) {
  const configured = story.setup.silences.filter(({ workload }) => workload === fault.name);
  const holdsHere = name === MAIN_CHANNEL || sink === "pager";
  const typed = outcome.attempts.flatMap((one) =>
    holdsHere && one.kind === "silence" && one.fault === fault ? one : [],
  );
  // One that was typed in a channel covers only what is routed there.
  const moved = story.setup.deploy?.change.startsWith("route") && sink === "pager";
  return {
    maybe: [...configured, ...typed.map(({ at, endedAt, length }) => ({ from: at, to: endedAt + length }))],
    surely: [
      ...configured,
      ...typed.flatMap(({ at, endedAt, length, worked }) =>
        worked && !moved ? { from: endedAt, to: at + length } : [],
      ),
    ],
  };
}

function caseOf(trial: Trial, fault: Fault, audience: Audience, obstacles: Span[]) {
  const { clusters, setup } = trial.story;
  const silences = silencesOf(trial, fault, audience);
  const clusterOf = (name: string) => clusters.find((cluster) => cluster.name === name);
  const cutOf = (name: string) => (fault.isFeedOutage ? [] : [clusterOf(name).cut ?? []].flat());
  const deploying = setup.deploy ? [{ from: setup.deploy.at, to: setup.deploy.at + waits.TO_NOTICE_CONFIG }] : [];

  /** When what happened in a cluster at that time must have been told. Never, if it is not routed here by then. */
  function toldBy(cluster: string, at: number, wait = 0) {
    const routed = audience.routed[cluster];
    const due = Math.max(at + fault.settle + lagOf(clusterOf(cluster), fault), routed.from) + wait;
    const held = [
      ...silences.maybe,
      ...cutOf(cluster).map(({ from, to }) => ({ from, to: to + lagOf(clusterOf(cluster), fault) })),
    ];
    const stretch = fault.isFeedOutage ? waits.TO_SEE_SILENCE : CATCH_UP;
    const by = doneBy(due, [...obstacles, ...held, ...(routed.from > 0 ? deploying : [])], stretch);
    return by < routed.to ? by : Number.POSITIVE_INFINITY;
  }

  const spells = fault.spells
    .filter(({ cluster }) => audience.routed[cluster])
    .toSorted((a, b) => a.from - b.from)
    .map((spell): Timed => {
      const { cluster, from, to, provedAt } = spell;
      const lag = lagOf(clusterOf(cluster), fault);
      const endsAt = (provedAt ? provedAt + fault.hold : to + fault.quietAfter) + lag;
      const cut = cutOf(cluster).map((span) => ({ ...span, to: span.to + lag + (provedAt ? 0 : waits.RETURN_HOLDS) }));
      return { ...spell, shownBy: toldBy(cluster, from), closedBy: doneBy(endsAt, [...obstacles, ...cut]) };
    });

  /** Whether what a cluster reports at that time may be told later than the rest of its burst. */
  function mayStraggle(cluster: string, at: number) {
    const lag = lagOf(clusterOf(cluster), fault);
    const withoutFaults = at + fault.settle + lag + waits.ONE_BURST + CATCH_UP;
    const held = [...obstacles, ...cutOf(cluster), ...silences.maybe];
    return lag > waits.ONE_BURST || held.some(({ from, to }) => from <= withoutFaults && at <= to + CATCH_UP);
  }
  return {
    spells,
    ...newsOf(fault, spells, { toldBy, mayStraggle }),
    silenced: silences.surely,
    maybeSilenced: silences.maybe,
  };
}

/** Every fault, for every audience. */
export function casesOf(trial: Trial): { cases: Case[]; readings: Reading[] } {
  const { story, faultPlan, outcome } = trial;
  const readings = read(outcome.said, story.faults);
  const cases = audiencesOf(story.setup).flatMap((audience) => {
    const outages = story.outages.filter(({ of }) => of === audience.sink);
    const obstacles = [
      ...faultPlan.windows,
      ...outages.map(({ from, to }) => ({ from, to: to + waits.RETRY_REFUSED })),
    ];
    const calmTimes: number[] = [];
    for (let time = START; time <= story.end; time += minutes(1))
      if (!obstacles.some(({ from, to }) => from <= time && time < to + CATCH_UP)) calmTimes.push(time);
    const inChannel = readings.filter(({ channel }) => channel === audience.name);
    return story.faults.map((fault) => {
      // A roll-up's later versions matter even when they no longer list the fault, and so do those of a pointer.
      const messages = new Set(inChannel.filter(isAbout(fault)).map(({ ts }) => ts));
      const alerts = outcome.alerts.filter(({ triggers }) => triggers.some(({ summary }) => fault.named.test(summary)));
      return {
        fault,
        audience,
        obstacles,
        calmTimes,
        ...caseOf(trial, fault, audience, obstacles),
        readings: inChannel.filter(({ ts }) => messages.has(ts)),
        alerts: audience.sink === "pager" ? alerts : [],
      };
    });
  });
  return { cases, readings };
}

export type Evidence = Trial & ReturnType<typeof casesOf>;

/** Runs a check on each case of a sink, and says which case each of its complaints is about. */
export const each =
  (sink: Audience["sink"], check: (one: Case, evidence: Evidence) => string[]) =>
  (evidence: Evidence): string[] =>
    evidence.cases
      .filter(({ audience }) => audience.sink === sink)
      .flatMap((one) =>
        check(one, evidence)
          .slice(0, 1)
          .map((words) => `${one.fault.name}, ${one.audience.name}: ${words}`),
      );

export const repeated = (keys: string[]) => keys.filter((key, index) => keys.indexOf(key) < index);
