import { expect, test } from "vitest";
import { outage, saying } from "../support/daily-life.ts";
import { timeline } from "../support/timeline.ts";

const RECEIVERS = {
  teamsChannels: [{ name: "shop" }],
  tickets: [{ name: "backlog", url: "https://example.atlassian.net", project: "OPS" }],
};

function heardWhen(route: object, fails: (name: string, calls: number) => boolean, kind = "refused") {
  let calls = 0;
  const pager = async ({ name }, { step }) => {
    if (step === "recover") return { ok: true };
    return fails(name, ++calls) ? { ok: false, kind, error: "HTTP 401" } : { ok: true, value: "OPS-1" };
  };
  const story = timeline({ ...RECEIVERS, routes: [route] }, { pager });
  outage(story, "east", "shop/cart", 0, 30);
  return story.heardUntil("1h");
}

test.each([{ teamsChannel: "shop" }, { ticket: "backlog" }])(
  "the default channel hears of what %o does not take, and of its end",
  async (route) => {
    expect(await heardWhen(route, () => true)).toMatchObject([
      { kind: "post", channel: "#fleet-alerts", minute: expect.toSatisfy((minute) => minute < 15) },
      { text: saying("Resolved") },
    ]);
  },
);

test("Slack hears nothing if another receiver took it", async () => {
  expect(await heardWhen({ teamsChannel: "shop", ticket: "backlog" }, (name) => name === "shop")).toEqual([]);
});

test("Slack hears nothing of a passing failure, or of one after the ticket was filed", async () => {
  expect(await heardWhen({ teamsChannel: "shop" }, (_, calls) => calls === 1, "retry")).toEqual([]);
  expect(await heardWhen({ ticket: "backlog" }, (_, calls) => calls > 1)).toEqual([]);
});

test("a fault that ends and returns while Slack is down is back again, and has not spread", async () => {
  const story = timeline();
  outage(story, "east", "shop/cart", 0, 10);
  outage(story, "east", "shop/cart", 40, 90);
  await story.until("5m");
  const { slack } = story.ports;
  const down = async () => ({ ok: false, kind: "retry", error: "service_unavailable" });
  story.ports.slack = { post: down, edit: down, find: down };
  await story.until("60m");
  story.ports.slack = slack;
  expect(await story.heardUntil("85m")).toMatchObject([{ kind: "post" }, { text: saying("Back again") }]);
});
