import fc from "fast-check";
import { expect, test } from "vitest";
import { minutes } from "../../../lib/core/time.ts";
import { eventOf } from "../../../lib/intake/formats/event.ts";
import type { EventObservation } from "../../../lib/intake/observation.ts";
import { type Config, defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { replay as play } from "../../../lib/runtime/simulation/offline.ts";
import { eventPacker, eventReader } from "../../../lib/runtime/simulation/recording/packed-events.ts";
import { createRecorder, type Recording } from "../../../lib/runtime/simulation/recording/recorder.ts";
import { momentsOf } from "../../../lib/runtime/simulation/recording/track.ts";
import { assertFound, STORMS } from "../../bench/storm/index.mjs";
import { replay } from "../../support/replay.ts";

const START = Date.UTC(2026, 2, 1);
const options = { tail: minutes(10) };

const read = (events: Iterable<unknown>) => Array.from(events, (raw) => eventOf(raw, { cluster: "east", now: START }));

/** Plays every Event just as it was read, without packing it. */
const replayWhole = (events: EventObservation[], config: Config) =>
  play(createRecorder().finish(events, []), config, options);

function given({ tracks, events }: Recording) {
  const moments = tracks.flatMap((track) => [...momentsOf(track, eventReader(events))]);
  return moments.sort((a, b) => a.at - b.at).flatMap(({ observations }) => observations);
}

const event = (cluster: string, namespace: string | undefined, minute: number, reason: string, fields = {}) => ({
  clusterName: cluster,
  involvedObject: { kind: namespace ? "Pod" : "Node", namespace, name: "cart-0" },
  type: "Normal",
  reason,
  message: reason,
  lastTimestamp: START + minutes(minute),
  ...fields,
});

const fails = (cluster: string, minute: number) =>
  event(cluster, "shop", minute, "FailedMount", {
    type: "Warning",
    message: 'MountVolume.SetUp failed for volume "tls" : secret "cart-tls" not found',
  });

test("a packed Event comes back the same, or is refused", () => {
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: "binary" }),
    fc.constant("a\ud83d"),
    fc.constant("é".repeat(2000)),
  );
  const word = fc.oneof(fc.constantFrom("", "shop"), fc.string({ unit: "binary" }));
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
  const anyEvent = fc.record({
    type: fc.constant("event" as const),
    cluster: word,
    id: word,
    object: fc.record({ kind: word, namespace: maybe(word), name: word, uid: maybe(word) }),
    owner: maybe(fc.record({ kind: word, name: word })),
    labels: maybe(fc.dictionary(word, word)),
    node: maybe(word),
    container: maybe(fc.record({ name: word, init: fc.boolean() })),
    warning: fc.boolean(),
    reason: word,
    message: text,
    component: word,
    count: fc.constantFrom(1, 7, 2 ** 31, 2 ** 32 - 1, 2 ** 32),
    uncounted: fc.constantFrom(undefined, undefined, undefined, true),
    firstSeen: fc.double({ min: 0, max: 2 ** 48, noNaN: true }),
    lastSeen: fc.maxSafeNat(),
  });
  // An id that starts with its object's name, and a further Event about one object, are each packed shorter.
  const sample = fc.sample(anyEvent, { seed: 1, numRuns: 500 }).flatMap((one) => {
    const { namespace, name, uid = "" } = one.object;
    const others = [{ uid: `${uid}x` }, { kind: "Job" }, { namespace: "other" }].map((part) => ({
      ...one.object,
      ...part,
    }));
    return [
      one,
      { ...one, id: `${namespace}/${name}${one.id}` },
      ...others.flatMap((object) => [{ ...one, object }, one]),
    ];
  });
  const { packed, add } = eventPacker();
  const held = sample
    .map((original) => ({ original, index: add(original) }))
    .filter(({ index }) => index !== undefined);
  expect(held.length).toBeGreaterThan(1000);
  // A copy is what another thread gets.
  const { get } = eventReader(structuredClone(packed));
  for (const { original, index } of held) expect(get(index)).toEqual(original);
});

test("a cluster with only routine Events counts in the fleet from when it is first heard", async () => {
  const events = read([event("west", "shop", 0, "Pulled"), fails("east", 1), event("north", "shop", 9, "Pulled")]);
  const result = await replay(events, defaultConfig(), options);
  expect(JSON.stringify(result.slack[0])).toContain("1 of 2 clusters");
  expect(result).toEqual(await replayWhole(events, defaultConfig()));
});

test.each(["ordinary", "scattered"])("the %s storm, newest first, replays the same packed as whole", async (name) => {
  const storm = STORMS[name](name === "ordinary" ? 2000 : 300);
  const events = read(storm.events).reverse();
  const result = await replay(events, defaultConfig(), options);
  expect(result.incidents.length).toBeGreaterThan(10);
  expect(result).toEqual(await replayWhole(events, defaultConfig()));
  if (storm.incidents) assertFound(result.incidents, storm.incidents);
});

test("a recording of several pages, out of order, is played whole and in order", () => {
  const [first] = read([fails("east", 0)]);
  const message = "x".repeat(20_000);
  const events = Array.from({ length: 700 }, (_, count) => ({
    ...first,
    message,
    count,
    lastSeen: START + minutes(count % 7),
  }));
  const { hold, finish } = createRecorder();
  expect(given(finish(events.map(hold), []))).toEqual(events.toSorted((a, b) => a.lastSeen - b.lastSeen));
});
