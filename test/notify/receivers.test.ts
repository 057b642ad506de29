// What the commands say of tickets, Teams channels and digests.
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { outcome } from "../../lib/cli/replay/print.ts";
import { compare } from "../../lib/cli/replay/report/changes.ts";
import { routeJson } from "../../lib/cli/route/answer.ts";
import { routeLines } from "../../lib/cli/route/print.ts";
import { keyOf, schemaProblems } from "../../lib/config/problems.ts";
import { listIncidents } from "../../lib/incidents/list-incidents.ts";
import { receiverSchema } from "../../lib/notify/config/schema.ts";
import { createPager, PAGER_SINKS } from "../../lib/notify/sinks/index.ts";
import { pagerSettings } from "../../lib/notify/sinks/pager.ts";
import { ROLES } from "../../lib/notify/sinks/roles.ts";
import { isSilenced } from "../../lib/runbooks/decisions/guards.ts";
import { doubtsIn, errorsIn, mistakesIn } from "../../lib/runtime/config/checks.ts";
import { configSchema } from "../../lib/runtime/config/schema.ts";
import { startTicketsAndTeams } from "../../lib/runtime/local/tickets-and-teams.ts";
import { pagerTabs } from "../../lib/runtime/local/web/pagers.ts";
import { asking } from "../support/asking.ts";
import { outage } from "../support/daily-life.ts";
import { notice } from "../support/notices.ts";
import { START, timeline } from "../support/timeline.ts";

const tickets = [{ name: "backlog", url: "https://jira.invalid", project: "OPS" }];
const teamsChannels = [{ name: "shop" }];
const BOTH = { tickets, teamsChannels, routes: [{ ticket: "backlog", teamsChannel: "shop" }] };
const FACTS = { cause: "x.y", cluster: "east", severity: "warning", clusterLabels: {}, namespaceLabels: {} };
const SILENCE = { id: "s", source: "command", match: { cluster: "east" }, reason: "rebuild", until: START + 1 };

test.each([
  [{ tickets, routes: [{ ticket: "baklog" }] }, 'routes[0].ticket: "baklog" is not among the tickets; did you mean'],
  [{ tickets, routes: [{ pager: "backlog" }] }, 'routes[0].pager: "backlog" is not among the pagers'],
  [{ tickets, teamsChannels: [{ name: "backlog" }] }, "teamsChannels[0].name: is also a name in tickets"],
  [{ tickets, routes: [{ digestOnly: true, ticket: "backlog" }] }, "routes[0]: with digestOnly, it can have only"],
  [{ digest: { enabled: false }, routes: [{ digestOnly: true }] }, "routes[0].digestOnly: nobody would hear of it"],
  [{ teamsChannels }, "teamsChannels[0]: is never used, as no route has `teamsChannel: shop`"],
  [{ tickets, routes: [{ ticket: "backlog", mention: { warning: "@here" } }] }, "routes[0].mention: pings nobody"],
])("check refuses %j", (config, problem) => {
  const errors = errorsIn(config);
  const found = errors.length > 0 ? errors : mistakesIn(configSchema.parse(config));
  expect(found.map(({ path, message }) => `${keyOf(path)}: ${message}`)).toEqual([expect.stringContaining(problem)]);
});

test("check warns of a runbook whose button would have no message to be on", () => {
  const runbook = {
    name: "kick",
    mode: "approve",
    approvers: { users: ["U0ONCALL1"] },
    action: { type: "delete-pod" },
  };
  const runbooks = [{ ...runbook, match: { cause: "container.crash-loop" } }];
  const doubts = (routes: object[]) => doubtsIn(configSchema.parse({ tickets, routes, runbooks }));
  expect(doubts([{ ticket: "backlog" }])).toMatchObject([{ message: expect.stringContaining("kick gets no button") }]);
  expect(doubts([{ ticket: "backlog", channel: "#ops" }])).toEqual([]);
});

test("route says where it goes, and pages nobody", () => {
  const reach = { clusters: 1, objects: 1 };
  const supposed = { cause: { id: "x.y", severity: "warning" }, facts: FACTS, reach, labelsByNamespace: {} };
  const lines = (config: object, silences = []) =>
    routeLines(routeJson(configSchema.parse(config), supposed, silences, START), []).slice(2);
  expect(lines(BOTH)).toEqual(["Files a ticket in backlog", "Goes to the Teams channel shop"]);
  expect(lines(BOTH, [SILENCE])[0]).toBe("Would file a ticket in backlog, but for a silence");
  expect(lines({ routes: [{ digestOnly: true }] })).toEqual([
    "Is listed in the daily digest of #fleet-alerts, and nothing else: no post, page or reminder",
  ]);
});

test("a silence holds a runbook whose target has no Slack channel", () => {
  expect(isSilenced(FACTS, { silences: [SILENCE], config: configSchema.parse(BOTH), now: START })).toBe(true);
});

async function under(config: object) {
  const story = timeline(config);
  outage(story, "east", "shop/cart", 0, 20);
  await story.until("1h");
  const incidents = await listIncidents(story.ports.table, story.ports.catalogue);
  const replay = { from: START, to: story.ports.now(), incidents, slack: story.slack(), pages: story.pages() };
  return { story, replay: { ...replay, insights: new Map(), runs: [] }, config: configSchema.parse(config) };
}

test("why, replay and --against tell of tickets and cards, and of no page", async () => {
  const side = await under(BOTH);
  const { shown } = await asking(side.story).type("why shop/cart");
  expect(shown).toMatch(/Ticket: backlog: .*08:02.*\nTeams: shop: card posted 08:02/);
  expect(outcome(side.replay)).toMatch(
    /heard nothing\. 1 ticket would have been filed\. Teams would have had 2 cards\.$/,
  );
  const comparison = JSON.stringify(compare(await under({}), side, "b.yaml"));
  expect(comparison).toContain("backlog close ×1, backlog file ×1");
  expect(comparison).toContain("tickets filed");
  expect(shown + comparison).not.toMatch(/paged|Pager/);
});

test("a local stack stands in for both, and shows what they get as text", async () => {
  const own = { issueType: "Bug", fields: { components: [{ name: "k8s" }] } };
  const config = configSchema.parse({ ...BOTH, tickets: [{ ...tickets[0], ...own }] });
  const local = await startTicketsAndTeams(config);
  onTestFinished(local.close);
  const call = createPager(async (name, role) => new Map(local.secrets).get(`${ROLES[role].secrets}/${name}`));
  const { incident } = notice();
  incident.hint.title = ["<b>bold</b>"];
  const opened = { step: "open", event: "opened", key: "k", id: "m", at: START, incidentId: incident.id, incident };
  for (const receiver of [...local.tickets, ...config.teamsChannels]) await call(receiver, opened);

  expect(local.entries()).toMatchObject(["file", "card"].map((kind) => ({ kind, incident: "i-1" })));
  const shown = pagerTabs(local.entries()).map(({ name, count, noun, body }) => `${name} ${count} ${noun} ${body()}`);
  expect(shown.join()).toMatch(/backlog 1 ticket.*OPS-1 &lt;b&gt;.*shop 1 card.*&lt;b&gt;/);
});

test("a second ticket sink needs only its line in the registry", () => {
  const other = { type: "other", role: "ticket", settings: pagerSettings("other", { board: z.string() }) };
  const entry = receiverSchema("ticket", [...PAGER_SINKS, other]);
  const problems = (given: object) =>
    schemaProblems(entry, { name: "work", ...given }).map(({ path, message }) => `${path} ${message}`);
  expect(problems({ type: "other", board: "ops" })).toEqual([]);
  expect(problems({ type: "other" })).toEqual(["board is required"]);
  expect(problems({ type: "other", board: "ops", project: "OPS" })).toEqual([
    expect.stringMatching(/^project unknown key.*board/),
  ]);
  expect(entry.parse({ name: "work", url: "https://example.atlassian.net", project: "OPS" }).type).toBe("jira");
});
