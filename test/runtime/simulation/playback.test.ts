import { expect, test } from "vitest";
import { groupBy } from "../../../lib/core/lists.ts";
import { minutes } from "../../../lib/core/time.ts";
import { storeHeartbeat } from "../../../lib/diagnosis/fleet/feeds.ts";
import { listIncidents } from "../../../lib/incidents/list-incidents.ts";
import { eventOf } from "../../../lib/intake/formats/event.ts";
import type { EventObservation } from "../../../lib/intake/observation.ts";
import { defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { simulation, wholeSecond } from "../../../lib/runtime/simulation/simulation.ts";
import { STORMS } from "../../bench/storm/index.mjs";
import { replay } from "../../support/replay.ts";
import { joiningTenants } from "../../support/tenants.ts";

const TAIL = minutes(10);

const read = (events: Iterable<unknown>) => Array.from(events, (raw) => eventOf(raw, { cluster: "east", now: 0 }));

/** Stores every signal in the table, and reads it back for each assessment, as a deployment does. */
async function deployed(events: EventObservation[]) {
  const moments = [...groupBy(events, ({ lastSeen }) => String(wholeSecond(lastSeen)))].sort(([a], [b]) => +a - +b);
  const fleet = simulation(defaultConfig(), Number(moments[0][0]));
  for (const [at, own] of moments) {
    await fleet.runUntil(Number(at));
    await fleet.ingest(own);
  }
  await fleet.runUntil(fleet.ports.now() + TAIL);
  await fleet.catchUp();
  return listIncidents(fleet.ports.table, fleet.ports.catalogue);
}

test.each([
  ["ordinary", 3000],
  ["scattered", 500],
])("a replay of the %s storm finds the incidents that a deployment does", async (name, size) => {
  const events = read(STORMS[name](size).events);
  const { incidents } = await replay(events, defaultConfig(), { tail: TAIL });
  expect(incidents.length).toBeGreaterThan(20);
  expect(incidents).toEqual(await deployed(events));
});

test("a cluster that was played alone is played again when it could have joined an open incident", async () => {
  const events = read(joiningTenants());
  const { incidents } = await replay(events, defaultConfig(), { tail: TAIL });
  expect(incidents.map(({ clusters, workloads }) => [clusters, workloads.length])).toEqual([
    [["east", "west"], 1],
    [["west"], 6],
  ]);
  expect(incidents).toEqual(await deployed(events));
});

test("a replay counts a silent cluster's repeats when a deployment does", async () => {
  const [first] = read(joiningTenants());
  const at = (minute: number) => first.firstSeen + minutes(minute);
  const range = (length: number) => [...Array(length).keys()];
  const events = range(36).map((minute) => ({ ...first, count: minute + 1, lastSeen: at(minute) }));
  const beat = { cluster: "east", facts: {}, dropped: 0, forbidden: [] };
  const heartbeats = range(21).map((minute) => ({ ...beat, at: at(minute), mark: at(minute) - 5000 }));
  // Its return shows that the heartbeats did not just end with the recording.
  heartbeats.push({ ...beat, at: at(60), mark: at(60) });

  const fleet = simulation(defaultConfig(), at(0));
  for (const [minute, event] of events.entries()) {
    await fleet.runUntil(at(minute));
    await fleet.ingest([event]);
    if (minute <= 20) await storeHeartbeat(fleet.ports, heartbeats[minute], at(minute), false);
  }
  await fleet.runUntil(at(59));
  const { slack } = await replay(events, defaultConfig(), { tail: 0, heartbeats });
  const said = (entries: typeof slack) =>
    entries
      .slice(0, fleet.slack().length)
      .map((entry) => JSON.stringify(entry))
      .sort();
  expect(fleet.slack().map(({ text }) => text)).toContainEqual(expect.stringContaining("stopped reporting"));
  expect(said(slack)).toEqual(said(fleet.slack()));
});
