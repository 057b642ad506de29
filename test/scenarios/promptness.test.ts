import { expect, test } from "vitest";
import { missingSecret } from "../support/happenings.ts";
import { timeAt, timeline } from "../support/timeline.ts";

/** Seconds from a fault being due to its channel's roll-up naming it. Sweeps come on the minute. */
async function delayOf(arrival: number, lead: number, otherDue: number): Promise<number> {
  const story = timeline({ slack: { postsPerHour: 1 } });
  const fault = (name: string) => missingSecret(story.pod(name, `shop/${name}`), `${name}-tls`);
  story.at("0s", fault("first"), fault("second"));
  story.at(`${otherDue - 120}s`, fault("other"));
  const due = arrival + lead;
  story.sent({ arrives: `${arrival}s` }).at(`${due - 120}s`, fault("probe"));
  await story.until("15m");
  const shown = story.slack().find(({ blocks }) => JSON.stringify(blocks).includes("probe-tls"));
  return (Date.parse(shown.at) - timeAt(`${due}s`)) / 1000;
}

test("a roll-up names a fault within 75 seconds of its being due, wherever that falls between sweeps", async () => {
  const delays = [];
  for (const arrival of [296, 301, 320, 345])
    for (const lead of [0, 6, 30, 58, 70])
      for (const otherDue of [295, 325, 354]) delays.push(await delayOf(arrival, lead, otherDue));

  expect(Math.min(...delays)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...delays)).toBeLessThanOrEqual(75);
});

/** A posted fault whose pods grow in number while Slack refuses every edit. */
async function atTheLimit() {
  const story = timeline();
  const onePod = () => missingSecret(story.pod("east", "shop/cart"), "tls");
  story.every("1m", "0m", "9m", ...Array.from({ length: 50 }, onePod));
  // Each new pod wakes the incident, and together they are too few to be news.
  for (let second = 300; second < 540; second += 10) story.at(`${second}s`, onePod());
  await story.until("5m");
  const { slack } = story.ports;
  const limit = { isReached: true, refused: 0 };
  story.ports.slack = {
    ...slack,
    edit: async (...call) => {
      if (!limit.isReached) return slack.edit(...call);
      limit.refused += 1;
      return { ok: false, kind: "retry", error: "ratelimited", retryAfter: 2000 };
    },
  };
  await story.until("10m");
  limit.isReached = false;
  return { story, limit };
}

test("at Slack's limit, an edit with no news is tried at most once a minute, and is made in the end", async () => {
  const { story, limit } = await atTheLimit();
  expect(limit.refused).toBeGreaterThan(0);
  expect(limit.refused).toBeLessThanOrEqual(5);
  expect(JSON.stringify(story.slack().at(-1).blocks)).not.toContain("74 pods");
  await story.until("13m");
  expect(JSON.stringify(story.slack().at(-1).blocks)).toContain("74 pods");
});
