// A finding is one item of at most 400 KB, however much of its cluster fails.
import { expect, test } from "vitest";
import { itemBytes } from "../../lib/cli/cost/metered-table.ts";
import { digest } from "../../lib/core/digest.ts";
import { sumOf } from "../../lib/core/lists.ts";
import { toItem } from "../../lib/core/table/dynamo-items.ts";
import { mergeShares } from "../../lib/diagnosis/engine/findings/tally.ts";
import { clusterStore } from "../../lib/diagnosis/rows.ts";
import { pullBackOff, registryDown } from "../support/happenings.ts";
import { timeline } from "../support/timeline.ts";

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);

test("routes and silences find a workload that comes after a thousand others", async () => {
  const story = timeline({
    routes: [{ match: { namespace: "zebra" }, channel: "#zebra" }],
    silences: [{ match: { workload: "zoo/hushed" }, until: "2027-01-01T00:00:00Z", reason: "known" }],
  });
  for (const workload of [...upTo(1100).map((n) => `tenant-${n}/api`), "zebra/api", "zoo/hushed"])
    story.every("4m", "0m", "4m", registryDown(story.pod("east", workload)));
  const [incident] = await story.incidentsAt("6m");
  expect(incident.workloads).toHaveLength(1102);
  const shown = Object.fromEntries(story.messages().map((message) => [message.channel, JSON.stringify(message)]));
  expect(shown["#zebra"]).toContain("zebra/api");
  expect(shown["#fleet-alerts"]).toContain("1,100 pods");
}, 60_000);

const shareOf = (workload: string) => ({
  workload,
  objects: 1,
  failing: 1,
  occurrences: 3,
  active: true,
  example: `Pod/${workload}-${digest(workload, 15)}`,
});

test("five thousand workloads keep their names", () => {
  const shares = upTo(5000).map((n) => shareOf(`tenant-${n}/checkout`));
  expect(mergeShares(shares).filter(({ workload }) => workload)).toHaveLength(5000);
});

test("with more than an item can name, each namespace keeps some, and nothing goes uncounted", () => {
  const shares = mergeShares(upTo(20_000).map((n) => shareOf(`team-${n % 800}/${digest(String(n), 40)}`)));
  expect(itemBytes(toItem({ partition: "", sort: "", value: shares }))).toBeLessThan(180_000);
  expect(shares.filter(({ workload }) => !workload)).toHaveLength(1);
  expect(new Set(shares.flatMap(({ workload }) => workload?.split("/")[0] ?? [])).size).toBe(800);
  expect(sumOf(shares, ({ objects }) => objects)).toBe(20_000);
});

test("workloads that have lost their names are still counted as failing", async () => {
  const story = timeline();
  const long = (seed: string) =>
    BigInt(`0x${digest(seed, 64)}${digest(`${seed}.`, 16)}`)
      .toString(36)
      .slice(1);
  for (const n of upTo(2200))
    story.every("4m", "0m", "4m", registryDown(story.pod("east", `n${long(`a${n}`)}/w${long(`b${n}`).slice(0, 40)}`)));
  await story.until("6m");
  const [{ finding }] = await clusterStore(story.ports.table, "east").findings.all();
  expect(finding.shares[0]).toMatchObject({ workload: undefined, active: true, ended: undefined });
  expect(story.messages()[0].text).toContain("2,200 pods");
}, 60_000);

test("a cause lists a hundred of the symptoms that it absorbs, and all of them end", async () => {
  const story = timeline();
  const pods = upTo(130).map((n) => story.pod("east", `team-${n}/app-${n}-api`));
  story.every("2m", "0m", "12m", ...pods.map((pod) => pullBackOff(pod)));
  expect(await story.incidentsAt("9m")).toHaveLength(130);
  story.at("10m", ...pods.map(registryDown));
  const incidents = await story.incidentsAt("14m");
  expect(incidents.map(({ workloads }) => workloads.length)).toEqual([130]);
  const records = await clusterStore(story.ports.table, "east").findings.all();
  expect(records.find(({ finding }) => finding.status === "open")?.finding.absorbed).toHaveLength(100);
}, 60_000);
