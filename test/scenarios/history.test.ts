import { expect, test } from "vitest";
import { historyCsv, historyJson } from "../../lib/cli/history/export.ts";
import { historyHtml } from "../../lib/cli/history/page.ts";
import { reviewFor } from "../../lib/cli/history/question.ts";
import { historyLines } from "../../lib/cli/history/tables.ts";
import { days, minutes } from "../../lib/core/time.ts";
import { partitionOf } from "../../lib/core/work/partition.ts";
import { notify } from "../../lib/core/work/reconcile.ts";
import { acknowledge } from "../../lib/notify/acknowledge.ts";
import { lastWeek } from "../../lib/notify/policy/calendar.ts";
import { DIGEST } from "../../lib/notify/routing-rows.ts";
import { messageToText } from "../../lib/notify/sinks/slack/to-text.ts";
import { blocksProblem } from "../../lib/runtime/local/slack-fake/block-kit.ts";
import { failingChannels, outage } from "../support/daily-life.ts";
import { missingSecret, mountTimeout } from "../support/happenings.ts";
import { actingFleet, CATALOG_RULE, catalogPod } from "../support/runbooks.ts";
import { START, timeline } from "../support/timeline.ts";

const DAY = 24 * 60;
const ROUTES = [
  { match: { namespace: "shop" }, channel: "#shop" },
  { match: { namespace: "lab" }, digestOnly: true, channel: "#lab" },
];

const review = (story, question = {}) => reviewFor(story.ports, { days: "7", ...question });
const counts = (groups) => groups.map(({ name, incidents }) => `${name} ${incidents}`);
const replies = (story) => story.slack().flatMap((entry) => (entry.kind === "reply" ? messageToText(entry) : []));
const summaries = (story) => story.slack().filter(({ text }) => text.startsWith("Weekly summary"));

test("incidents are counted by team, cause and cluster, and a quiet ending is no recovery", async () => {
  const story = timeline({ routes: ROUTES });
  outage(story, "east", "shop/cart", 0, 30);
  outage(story, "west", "shop/cart", 0, 30);
  story.every("2m", "0m", "10m", missingSecret(story.pod("east", "bank/api"), "tls"));
  outage(story, "east", "lab/toy", 0, 400);
  const { id, openedAt } = (await story.incidentsAt("12m")).find(({ clusters }) => clusters.length === 2);
  await acknowledge(story.ports, { incident: id, channel: "#shop", user: "U1" });
  const { closedAt } = (await story.incidentsAt("3h")).find((incident) => incident.id === id);
  const lasted = Date.parse(closedAt) - Date.parse(openedAt);

  const week = await review(story);
  expect(week.totals).toEqual({
    ...{ incidents: 3, critical: 0, open: 1, resolved: 1, quiet: 1, acknowledged: 1 },
    medianToAcknowledge: START + minutes(12) - Date.parse(openedAt),
    medianToRecover: lasted,
  });
  expect(counts(week.byTeam)).toEqual(["#fleet-alerts 1", "#lab 1", "#shop 1"]);
  expect(counts(week.byCause)).toEqual(["volume.secret-missing 3"]);
  expect(counts(week.byCluster)).toEqual(["east 3", "west 1"]);
  expect((await review(story, { team: "shop" })).totals).toMatchObject({ incidents: 1, acknowledged: 1 });
  expect(historyLines(week).join("\n")).toMatch(/incomplete.*the week before was not wholly recorded.*#shop +1/s);
  expect(historyJson(week)).toMatchObject({ before: null, totals: { medianSecondsToRecover: lasted / 1000 } });
  expect(replies(story).sort()).toEqual([
    expect.stringContaining(`Lasted ${Math.floor(lasted / 60_000)}m · Was in`),
    expect.stringMatching(/nothing proved a recovery\. It was open for \d+m\./),
  ]);
});

test("a fault that reopens, or comes again another day, keeps returning", async () => {
  const story = timeline();
  for (const from of [0, 60, DAY]) outage(story, "east", "shop/cart", from, from + 10);
  outage(story, "east", "bank/api", 300, 310);
  await story.until("2d");
  const { totals, returning } = await review(story);
  expect(totals.incidents).toBe(3);
  expect(returning).toMatchObject([{ times: 3, clusters: ["east"], title: expect.stringContaining("tls") }]);
  expect(replies(story).filter((reply) => reply.includes("on and off"))).toHaveLength(1);
});

test("a symptom counts under its cause, and what was silenced under no team", async () => {
  const story = timeline({ silences: [{ match: { cluster: "west" }, until: "2099-01-01", reason: "rebuild" }] });
  const pod = story.pod("east", "shop/cart");
  story.every("2m", "0m", "40m", mountTimeout(pod));
  story.every("2m", "30m", "40m", missingSecret(pod, "tls"));
  outage(story, "west", "bank/api", 32, 40);
  await story.until("29m");
  expect(counts((await review(story)).byCause)).toEqual(["volume.mount-timeout 1"]);
  await story.until("1h");
  const { byCause, byTeam } = await review(story);
  expect(counts(byCause)).toEqual(["volume.secret-missing 2"]);
  expect(counts(byTeam)).toEqual(["#fleet-alerts 1", "(nobody told) 1"]);
});

test.each([
  ["heals", [{ runbook: CATALOG_RULE.name, targets: 2, incidents: 1 }]],
  ["fails-again", []],
] as const)("a runbook whose action %s is credited with what it fixed", async (effect, runbooks) => {
  const fleet = actingFleet({ runbooks: [{ ...CATALOG_RULE, mode: "auto" }] });
  fleet.effect = () => effect;
  fleet.break(catalogPod("east"), catalogPod("west"));
  await fleet.until("25m");
  expect(await review(fleet.story)).toMatchObject({ totals: { incidents: 1 }, runbooks });
});

test("crashes and repeats leave one small row, which is read by its day and kept for 90", async () => {
  const story = timeline();
  const { table } = story.ports;
  const [written, read] = [[], new Set()];
  let attempts = 0;
  story.ports.table = {
    ...table,
    query: (partition, prefix) => read.add(partition) && table.query(partition, prefix),
    async put(row, condition) {
      if (!row.partition.startsWith("history#")) return table.put(row, condition);
      // Each write fails once before it is made, and once after.
      if (++attempts % 2 === 0) written.push(await table.put(row, condition).then(() => row));
      throw new Error("crashed");
    },
  };
  outage(story, "east", "shop/cart", 0, 30);
  for (let minute = 1; minute <= 60; minute++)
    await story.until(`${minute}m`).catch((error) => expect(error.message).toBe("crashed"));
  await notify(story.ports, partitionOf("incident", written[0].value.fingerprint));
  await story.until("2h");
  expect(written.map(({ value }) => value.status)).toEqual(["open", "resolved"]);
  expect(JSON.stringify(written[1]).length).toBeLessThan(1000);
  expect(written[1].expiresAt).toBeGreaterThan(START + days(90));

  read.clear();
  expect((await review(story)).totals.incidents).toBe(1);
  expect(read.size).toBe(15);
  await story.until("89d");
  expect((await review(story, { days: "90" })).totals.incidents).toBe(1);
  await story.until("91d");
  expect(historyLines(await review(story, { until: "2026-05-05" }))).toContain(
    "This period was not recorded, or is no longer kept.",
  );
});

test("each channel gets one summary a week, which compares only with a week that was wholly recorded", async () => {
  const story = timeline({ digest: {}, routes: ROUTES });
  outage(story, "east", "bank/api", 0, 10);
  for (const day of [1, 8, 9]) outage(story, "east", "shop/cart", day * DAY, day * DAY + 10);
  await story.until("7d");
  const failures = failingChannels(story);
  failures.set("#shop", { ok: false, kind: "retry", error: "ratelimited" });
  await story.until("7d 65m");
  expect(summaries(story).map(({ channel }) => channel)).toEqual(["#fleet-alerts"]);
  failures.clear();
  await story.until("7d 2h");
  await notify(story.ports, DIGEST);
  await story.until("15d");

  expect(summaries(story).map(({ channel, text }) => `${channel} ${text}`)).toEqual([
    "#fleet-alerts Weekly summary for the fleet: 1 incident.",
    "#shop Weekly summary for this channel: 1 incident.",
    "#fleet-alerts Weekly summary for the fleet: 2 incidents, against 1 the week before.",
    "#shop Weekly summary for this channel: 2 incidents, against 1 the week before.",
  ]);
  const [first, , second] = summaries(story);
  expect(messageToText(first)).toContain("the week before was not wholly recorded");
  expect(messageToText(second)).toMatch(/By team\s+#shop: 2 \(was 1\).*Keeps returning\s.*tls.* 2 times · east/s);
  expect(blocksProblem(second.blocks)).toBeUndefined();
});

test.each([{ weekly: "off" }, { enabled: false }])("there is no summary with %o", async (digest) => {
  const story = timeline({ digest });
  for (const day of [0, 1]) outage(story, "east", "shop/cart", day * DAY, day * DAY + 10);
  await story.until("8d");
  expect(summaries(story)).toEqual([]);
});

test("a week follows the zone's clocks when they change", () => {
  const { from, until } = lastWeek(Date.parse("2026-04-06T06:59:00Z"), "mon", "09:00", "Europe/Berlin");
  expect([from, until]).toEqual(["2026-03-23T08:00:00Z", "2026-03-30T07:00:00Z"].map(Date.parse));
});

test("a cluster's words stay text in a spreadsheet and on the page", async () => {
  const story = timeline();
  outage(story, "east", "shop/cart", 0, 10);
  await story.until("1h");
  const week = await review(story);
  const title = '=SUM("1");=2\n<script>';
  const odd = { ...week, entries: week.entries.map((entry) => ({ ...entry, title, teams: [] })) };
  const [header, ...rows] = historyCsv(odd).split("\n");
  expect(header).toMatch(/^"id","team","cause","title",/);
  expect(rows).toEqual([expect.stringContaining(`,"'=SUM(""1""),=2 <script>","warning","resolved",`)]);
  expect(historyHtml(odd)).toMatch(/By team.*By cause.*By cluster.*&lt;script&gt;/s);
  expect(historyHtml(odd)).not.toContain("<script");
  expect(historyHtml(odd)).toContain('<meta name="referrer" content="no-referrer">');
});

test.each([
  [{ days: "91" }, "--days must be a whole number from 1 to 90"],
  [{ days: "7d" }, "--days must be"],
  [{ until: "friday" }, "--until must be a date"],
  [{ team: "shpo" }, 'nothing is routed to "shpo"'],
])("%o is refused", async (question, error) => {
  await expect(review(timeline({ routes: ROUTES }), question)).rejects.toThrow(error);
});
