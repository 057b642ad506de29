import assert from "node:assert";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { groupBy } from "../../../lib/core/lists.ts";
import { hours, minutes, seconds } from "../../../lib/core/time.ts";
import { createTracker, loaded } from "../../../lib/diagnosis/assess/tracker.ts";
import { signalTime } from "../../../lib/diagnosis/engine/problems/objects.ts";
import { problemsOf } from "../../../lib/diagnosis/engine/problems/problems.ts";
import { rankOf } from "../../../lib/diagnosis/engine/signals.ts";
import { TrackedCluster } from "../../../lib/diagnosis/engine/tracked/cluster.ts";
import { HORIZON } from "../../../lib/diagnosis/engine/windows.ts";
import { KINDS } from "../../../lib/diagnosis/kinds/index.ts";
import type { Signal } from "../../../lib/diagnosis/signal.ts";
import { eventOf } from "../../../lib/intake/formats/event.ts";
import { decodeMessage } from "../../../lib/intake/message.ts";
import { type Observation, observedAt } from "../../../lib/intake/observation.ts";
import { STORMS } from "../../bench/storm/index.mjs";
import { type Dice, dice as seeded } from "../../support/faults/dice.ts";
import { fleetStory } from "../../support/faults/fleet-story.ts";
import { catalogue, clockAt, fromScratch, lockstep, setting, signalsIn } from "../../support/lockstep.ts";
import { OPEN_ELSEWHERE, tangledCluster } from "../../support/tangled-cluster.ts";

const RUNS = Number(process.env.TRACKED_RUNS ?? 2);

function oneClusterOf(observations: Observation[], dice: Dice) {
  const clusters = [...groupBy(observations, ({ cluster }) => cluster).values()];
  return dice.pick(clusters.sort((a, b) => b.length - a.length).slice(0, 3));
}

const inStorm = (name: string, size: number) => (seed: number) =>
  Array.from(STORMS[name](size, seed).events, (raw) => eventOf(raw, { cluster: "east", now: 0 }));

const SOURCES: Record<string, (seed: number) => Observation[]> = {
  "stories with agents, alerts and nodes": (seed) =>
    fleetStory(seed).messages.flatMap(
      ({ body, cluster = "east", sentAt }) => decodeMessage(body, { cluster, now: sentAt, kinds: KINDS }).observations,
    ),
  "faults that overlap, end and return": tangledCluster,
  "unrelated failures": inStorm("scattered", 100),
  "one fault in many namespaces": inStorm("ordinary", 400),
};

function compare(observations: Observation[], dice: Dice) {
  const waiting = observations.toSorted((a, b) => observedAt(a) - observedAt(b));
  const cluster = lockstep();
  const delivered: Signal[] = [];
  const statuses = new Set<string>();
  const end = observedAt(waiting.at(-1)) + hours(30);
  const hasWatermark = dice.chance(0.3);
  const signedShare = dice.pick([0, 0, 0.7]);

  for (let wall = observedAt(waiting[0]); wall < end; ) {
    const due = waiting.findIndex((one) => observedAt(one) > wall);
    const batch = waiting
      .splice(0, due < 0 ? waiting.length : due)
      .flatMap((one) => signalsIn(one, dice.chance(signedShare)));
    // Only what has not been let go can be repeated, as ingest refuses the rest by its age.
    const repeats = delivered.filter((signal) => signalTime(signal) > wall - HORIZON && dice.chance(0.02));
    const signals = [...batch, ...repeats];
    cluster.add(signals, dice.shuffled([...signals, ...batch.filter(() => dice.chance(0.3))]));
    delivered.push(...batch);

    const clock = clockAt(wall, hasWatermark ? seconds(dice.pick([30, 30, 30, 150])) : 0);
    const { findings, dueAt = end } = cluster.advance(clock, {
      openInFleet: dice.chance(0.1) ? OPEN_ELSEWHERE : undefined,
      worker: dice.chance(0.3) ? dice.pick(["crashed", "ahead", "away"] as const) : undefined,
    });
    for (const { after } of findings) statuses.add(after?.finding.status ?? "forgotten");

    const isCalm = waiting.length === 0 || observedAt(waiting[0]) > wall + hours(1);
    const pause = isCalm ? minutes(dice.pick([5, 30, 240, 600])) : seconds(dice.pick([1, 20, 120, 600]));
    wall = dice.chance(0.6) ? Math.max(wall + 1000, Math.min(wall + pause, dueAt)) : wall + pause;
  }
  return statuses;
}

describe.each(Object.keys(SOURCES))("%s", (source) => {
  const anySeed = fc.integer({ min: 1, max: 1_000_000 });
  function clusterOf(seed: number) {
    const dice = seeded(seed);
    const all = SOURCES[source](seed);
    // One cluster has every tenant's copy of a fault.
    return source.includes("namespaces") ? all : oneClusterOf(all, dice);
  }
  const options = { seed: 1, numRuns: source.includes("stories") ? 4 * RUNS : RUNS, endOnFailure: true };

  test("any order, repeats and batching give the findings that computing from scratch gives", () => {
    const statuses = new Set<string>();
    fc.assert(
      fc.property(anySeed, (seed) => {
        for (const status of compare(clusterOf(seed), seeded(seed))) statuses.add(status);
      }),
      options,
    );
    expect([...statuses]).toEqual(expect.arrayContaining(["settling", "open", "quiet", "forgotten"]));
  }, 600_000);

  test("leaving out the workloads that never fail loses no problem and no evidence", () => {
    fc.assert(
      fc.property(anySeed, (seed) => {
        const observations = clusterOf(seed);
        const scratch = fromScratch();
        for (const signal of observations.flatMap((one) => signalsIn(one))) scratch.add(signal);
        const now = Math.max(...observations.map(observedAt));
        const { failures, progress } = scratch.state();
        const tracked = loaded(scratch.state(), catalogue);
        const bearing = tracked.signals.withFailures().flatMap((namespace) => namespace.bearing());
        const gist = (some: typeof progress) =>
          problemsOf({ failures, progress: some }, catalogue, now).map(
            ({ root, symptoms, state, recovery, endsAt }) => [
              [root, ...symptoms].map(({ key, fingerprint, object }) => [key, fingerprint, object.relatives.length]),
              { state, recovery, endsAt },
            ],
          );
        expect(gist(bearing.filter((signal) => signal.type === "progress"))).toEqual(gist(progress));
      }),
      options,
    );
  });
});

const at = Date.UTC(2026, 2, 1);
const event = (namespace: string, name: string, fields: object, now = at) =>
  signalsIn(eventOf({ involvedObject: { kind: "Pod", namespace, name }, ...fields }, { cluster: "east", now }));
const missing = (team: number, count: number, now = at) =>
  event(
    `team-${team}`,
    `app${team}-0`,
    {
      metadata: { name: "mount" },
      type: "Warning",
      reason: "FailedMount",
      message: `MountVolume.SetUp failed for volume "tls" : secret "tls-${team}" not found`,
      count,
    },
    now,
  );

test("a repeat is worked out only for its own namespace, and routine for none", () => {
  let lookups = 0;
  function get(id: string) {
    lookups++;
    return catalogue.get(id);
  }
  const tracked = new TrackedCluster(setting, { ...catalogue, get });
  function after(signals: Signal[], wall: number) {
    lookups = 0;
    for (const signal of signals) tracked.apply(signal);
    return { changed: tracked.advance(clockAt(wall)).findings.length, lookups };
  }
  const first = after(
    [...Array(200).keys()].flatMap((team) => missing(team, 1)),
    at + minutes(3),
  );
  expect(first.changed).toBe(200);

  const repeat = after(missing(7, 2), at + minutes(4));
  expect(repeat.changed).toBe(1);
  expect(repeat.lookups).toBeLessThan(first.lookups / 100);
  const routine = event("team-7", "other-0", { type: "Normal", reason: "Started", message: "Started container app" });
  expect(after(routine, at + minutes(5))).toEqual({ changed: 0, lookups: 0 });
});

test("namespaces are linked only for as long as a node's failure is kept", () => {
  const { signals } = new TrackedCluster(setting, catalogue);
  const [down] = event("", "", {
    involvedObject: { kind: "Node", name: "node-1" },
    type: "Normal",
    reason: "NodeNotReady",
    message: "Node node-1 status is now: NodeNotReady",
  });
  signals.apply(down);
  expect(signals.isLinked()).toBe(true);
  signals.remove(down);
  expect(signals.isLinked()).toBe(false);
});

test("a pod that never failed is let go three hours after its last step", () => {
  const tracked = new TrackedCluster(setting, catalogue);
  const starts = (name: string, now: number) =>
    event("team-1", name, { type: "Normal", reason: "Started", message: "Started container app" }, now);
  const [early, late] = [starts("other-0", at), starts("other-1", at + hours(1))];
  for (const signal of [...missing(1, 1), ...starts("app1-0", at), ...early, ...late]) tracked.apply(signal);
  function idleAfter(wait: number) {
    const { idle } = tracked.advance(clockAt(at + wait));
    for (const signal of idle) tracked.signals.remove(signal);
    return idle;
  }
  expect([2.5, 3.5, 3.75, 4.5].map(hours).map(idleAfter)).toEqual([[], early, [], late]);
});

test.each([0, 1, 36 ** 3 - 1, 36 ** 3, 36 ** 6, at, 1_772_326_380_123_456, Number.MAX_SAFE_INTEGER, 1.7e18])(
  "%d has the rank that the first release stored",
  (number) => expect(rankOf(number)).toBe(number.toString(36).padStart(11, "0")),
);

describe("a worker", () => {
  /** What is stored once a finding has opened, gone quiet, and retired its signal. */
  function retired() {
    const scratch = fromScratch();
    for (const signal of missing(1, 5)) scratch.add(signal);
    for (const wait of [minutes(3), hours(1), hours(27)]) scratch.advance(clockAt(at + wait));
    expect(scratch.state().records[0].retiring).toHaveLength(1);
    return scratch;
  }

  test("that crashed before it deleted a retired signal does not count it again", () => {
    const scratch = retired();
    for (const signal of missing(1, 5)) scratch.add(signal);
    const { assessment, records } = scratch.advance(clockAt(at + hours(27) + minutes(1)));
    expect([assessment.idle, records]).toEqual([missing(1, 5), []]);
  });

  test("tells a fault that returns under the key of a signal that has just retired", () => {
    const scratch = retired();
    const returnsAt = at + hours(27) + minutes(10);
    for (const signal of missing(1, 1, returnsAt)) scratch.add(signal);
    expect(scratch.advance(clockAt(returnsAt + seconds(5))).assessment.idle).toEqual([]);
    const { records } = scratch.advance(clockAt(returnsAt + minutes(3)));
    expect(records.map(({ finding }) => [finding.status, finding.firstSeen])).toEqual([["open", returnsAt]]);
  });

  test("forgets nothing that was left to do when an assessment threw", () => {
    const scratch = fromScratch();
    for (const signal of [...missing(1, 1), ...missing(2, 1)]) scratch.add(signal);
    let isBroken = true;
    const labels = new Proxy(
      {},
      {
        get: () => (isBroken ? assert.fail("broken") : undefined),
        ownKeys: () => (isBroken ? assert.fail("broken") : []),
      },
    );
    const track = createTracker(1);
    const attempt = () => track({ ...scratch.state(), labels }, catalogue).advance(clockAt(at + minutes(3)));
    expect(attempt).toThrow("broken");
    isBroken = false;
    expect(attempt().findings.map(({ after }) => after?.finding.status)).toEqual(["open", "open"]);
  });

  test("judges a finding again when heartbeats end, though their watermark was not behind", () => {
    const ahead = event(
      "shop",
      "cart-0",
      {
        type: "Warning",
        reason: "FailedMount",
        message: 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found',
        count: 4,
        firstTimestamp: new Date(at),
        lastTimestamp: new Date(at + minutes(3)),
      },
      at + minutes(3),
    ).map((signal) => ({ ...signal, receivedAt: at }));
    const tracked = new TrackedCluster(setting, catalogue);
    for (const signal of ahead) tracked.apply(signal);
    const statusAt = (wall: number, hasWatermark: boolean) => {
      tracked.advance({ ...clockAt(wall), hasWatermark });
      return tracked.records()[0].finding.status;
    };
    expect([statusAt(at + seconds(10), true), statusAt(at + seconds(20), true)]).toEqual(["settling", "settling"]);
    expect(statusAt(at + seconds(30), false)).toBe("open");
  });
});

test("a workload that has recovered stays resolved once the evidence for it is let go", () => {
  const tracked = new TrackedCluster(setting, catalogue);
  const pullFails = (namespace: string, count: number, now: number) =>
    event(
      namespace,
      "app-7d4b9c6f58-q8zlb",
      {
        metadata: { name: `pull-${namespace}` },
        type: "Warning",
        reason: "Failed",
        message: 'Failed to pull image "mirror.example.com/app:2": dial tcp 10.0.0.4:443: connect: connection refused',
        count,
        firstTimestamp: new Date(at),
        lastTimestamp: new Date(now),
      },
      now,
    );
  const replaced = (now: number) => [
    ...event(
      "web",
      "app-7d4b9c6f58",
      {
        involvedObject: { kind: "ReplicaSet", namespace: "web", name: "app-7d4b9c6f58" },
        type: "Normal",
        reason: "SuccessfulDelete",
        message: "Deleted pod: app-7d4b9c6f58-q8zlb",
      },
      now,
    ),
    ...event(
      "web",
      "app-7d4b9c6f58-q8zlc",
      { type: "Normal", reason: "Started", message: "Started container app" },
      now,
    ),
  ];
  const endings = new Set<string | undefined>();
  for (let turn = 1; turn < 60; turn++) {
    const now = at + minutes(5 * turn);
    const ofWeb = turn < 4 ? pullFails("web", turn, now) : turn === 4 ? replaced(now) : [];
    for (const signal of [...pullFails("shop", turn, now), ...ofWeb]) tracked.apply(signal);
    for (const signal of tracked.advance(clockAt(now)).idle) tracked.signals.remove(signal);
    endings.add(tracked.records()[0].finding.shares[1].ended?.status);
  }
  expect([...endings]).toEqual([undefined, "resolved"]);
});
