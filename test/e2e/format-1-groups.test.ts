// The first release told as one what is now two, and as many what is now one. What it told must run on as it was.
import { expect, test } from "vitest";
import { plain } from "../../lib/core/text/hint.ts";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { listIncidents } from "../../lib/incidents/list-incidents.ts";
import { runsOf } from "../../lib/runbooks/runs-of.ts";
import { configSchema } from "../../lib/runtime/config/schema.ts";
import { simulation } from "../../lib/runtime/simulation/simulation.ts";
import { sampleTable } from "../support/sample-table.ts";
import { timeAt } from "../support/timeline.ts";
import { FIXED_AT, UPGRADE_AT, upgradeConfig, upgradeStory } from "../support/upgrade-story.ts";

test("open incidents keep their messages, acknowledgements, pages and runs to the end", async () => {
  const table = await sampleTable("format-1-groups");
  const [paged, acted]: string[][] = [[], []];
  const { ports, runUntil, slack } = simulation(configSchema.parse(upgradeConfig), timeAt(UPGRADE_AT), {
    table,
    token: () => crypto.randomUUID(),
    async pager(_, { event }) {
      paged.push(event);
      return { ok: true };
    },
    runner: {
      async start(_, { run }) {
        acted.push(run);
        return { ok: true };
      },
      status: async () => ({ state: "succeeded" }),
    },
  });
  const incidents = () => listIncidents(ports.table, ports.catalogue);
  const ids = async (status: string) => (await incidents()).flatMap((one) => (one.status === status ? one.id : []));
  async function play(from: number, to: number) {
    for (const message of upgradeStory().filter(({ sentAt }) => sentAt > from && sentAt <= to)) {
      await runUntil(message.sentAt);
      await ingest(ports, [message]);
    }
    await runUntil(to);
  }

  const told = await ids("open");
  const started = (await runsOf(ports.table)).flatMap(({ id, start }) => (start ? id : []));
  expect([told.length, started.length]).toEqual([14, 2]);

  await play(timeAt(UPGRADE_AT), timeAt(FIXED_AT) - 1000);
  expect((await ids("open")).sort()).toEqual(told.sort());
  expect(paged).toEqual([]);
  expect(slack().filter(({ kind, text }) => kind !== "edit" && !text.includes("mirror-image"))).toEqual([]);
  const edits = slack().filter(({ kind }) => kind === "edit");
  expect(edits.length).toBeGreaterThan(0);
  for (const { blocks } of edits) expect(JSON.stringify(blocks)).toContain("Acknowledged");
  expect((await incidents()).map(({ hint }) => plain(hint.title))).toEqual(
    expect.arrayContaining([
      "Pods cannot be scheduled: no node has enough cpu (bank) or memory (games)",
      "Changes are denied by policy owner-label (bank) or no-latest (games)",
    ]),
  );

  await play(timeAt(FIXED_AT) - 1000, timeAt("140m"));
  expect(await ids("resolved")).toHaveLength(12);
  expect(await ids("quiet")).toHaveLength(2);
  expect(paged.filter((event) => event === "resolved")).toHaveLength(12);
  expect(paged).toHaveLength(14);
  expect(slack().filter(({ kind }) => kind === "post")).toEqual([]);
  expect(new Set([...started, ...acted]).size).toBe(started.length + acted.length);
});
