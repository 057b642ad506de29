import { expect, test, vi } from "vitest";
import { loaded } from "../../lib/diagnosis/assess/tracker.ts";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { defaultConfig } from "../../lib/runtime/config/schema.ts";
import { simulation } from "../../lib/runtime/simulation/simulation.ts";
import { NO_FAULTS, WORST_RATE } from "../support/faults/fault-windows.ts";
import { fleetStory, shortStory } from "../support/faults/fleet-story.ts";
import { PLANTED } from "../support/faults/planted.ts";
import { PLOTS } from "../support/faults/plots.ts";
import { DEPLOYS } from "../support/faults/setup.ts";
import { broken, CHECKS, trialOf } from "../support/faults/verdict.ts";
import { runWorld } from "../support/faults/world.ts";
import { START, timeAt } from "../support/timeline.ts";

const READS = ["get", "query", "count", "workItem", "due", "find"];
const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

vi.setConfig({ testTimeout: 300_000 });

test("for hours, with failures at every port, each promise is kept", async () => {
  const seen = new Set<string>();
  for (const seed of upTo(60)) {
    const trial = await trialOf(seed);
    expect(broken(trial), `npm run soak -- ${seed}`).toEqual([]);
    const { story, outcome } = trial;
    for (const word of [
      ...story.plots,
      ...outcome.written,
      story.setup.deploy?.change,
      ...story.outages.map(({ of }) => `${of} is down`),
      ...outcome.attempts.flatMap(({ kind, worked }) => (worked ? kind : [])),
      ...outcome.runs.map(({ runbook, outcome }) => `${runbook} ${outcome}`),
      ...outcome.runs.map(({ reason }) => reason),
      ...outcome.said.flatMap(({ channel, text }) => [
        channel,
        /more problem|^Still \w+|^Flapping|^Quiet|^Cause found/.exec(text)?.[0],
      ]),
      ...outcome.incidents.map(({ cause }) => cause),
    ])
      seen.add(word);
  }
  // The stories must get as far as what the checks are about.
  const reached = [
    ...Object.keys(PLOTS),
    ...DEPLOYS,
    ...["slack is down", "pager is down", "cluster.silent", "acknowledge", "snooze", "approve", "silence"],
    ...["#fleet", "#north", "#west", "more problem", "Still open", "Still broken", "Flapping", "Quiet", "Cause found"],
    ...["recreate-catalog-pod fixed", "issue-certificate fixed", "effect-unknown"],
    // The gateway fell back on the queue, and progress was summarised.
    ...["backlog", "cursors"],
  ];
  expect(reached.filter((one) => !seen.has(one))).toEqual([]);
});

test("a crash before or after any one write changes nothing", async () => {
  const story = shortStory();
  function crashAt(nth: number, when: string) {
    const count = { writes: 0 };
    const stops = (call: string, side: string) => side === when && !READS.includes(call) && ++count.writes === nth;
    return { count, stops };
  }
  const ends = ({ incidents }) =>
    incidents.map(({ cause, status, occurrences }) => `${cause} ${status} ${occurrences}`).sort();
  const whole = crashAt(0, "before");
  const fair = await runWorld(story, NO_FAULTS, whole);
  expect(fair.runs.map(({ outcome }) => outcome).sort()).toEqual(["fixed", "fixed", "refused"]);
  expect(fair.said.map(({ text }) => text).join()).toContain("Cause found");
  expect(whole.count.writes).toBeGreaterThan(200);

  for (const nth of upTo(whole.count.writes)) {
    for (const when of ["before", "after"]) {
      const outcome = await runWorld(story, NO_FAULTS, crashAt(nth, when));
      expect(broken({ story, outcome, faultPlan: NO_FAULTS }), `${when} write ${nth}`).toEqual([]);
      expect(ends(outcome), `${when} write ${nth}`).toEqual(ends(fair));
    }
  }
});

test.each(PLANTED)("it says $says when $bug", async ({ says, plots, plant }) => {
  const notices = async (seed: number, sabotage?: typeof plant) =>
    broken(await trialOf(seed, { plots, sabotage, rate: WORST_RATE })).some((problem) =>
      problem.startsWith(`${says}:`),
    );
  for (const seed of upTo(100)) {
    if (await notices(seed, plant)) return expect(await notices(seed), `seed ${seed}, without the bug`).toBe(false);
  }
  expect.unreachable("no seed noticed");
});

test("every check has a planted bug that fails it", () => {
  expect(new Set(PLANTED.map(({ says }) => says))).toEqual(new Set(Object.keys(CHECKS)));
});

test("reusing earlier work changes nothing that Slack hears", async () => {
  for (const seed of upTo(5)) {
    const [reusing, afresh] = await Promise.all(
      [{}, { track: loaded }].map(async (overrides) => {
        const fleet = simulation(defaultConfig(), START, overrides);
        for (const message of fleetStory(seed).messages) {
          await fleet.runUntil(message.sentAt);
          await ingest(fleet.ports, [message]);
        }
        await fleet.runUntil(timeAt("8h"));
        return fleet.slack();
      }),
    );
    expect(reusing, `seed ${seed}`).toEqual(afresh);
  }
});
