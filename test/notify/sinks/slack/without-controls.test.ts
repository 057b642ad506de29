import { expect, onTestFinished, test, vi } from "vitest";
import { sizeOf } from "../../../../lib/notify/sinks/slack/blocks.ts";
import { renderIncident } from "../../../../lib/notify/sinks/slack/render/incident.ts";
import { renderRollup } from "../../../../lib/notify/sinks/slack/render/rollup.ts";
import { withoutControls } from "../../../../lib/notify/sinks/slack/without-controls.ts";
import { slackWithToken } from "../../../../lib/runtime/aws/slack.ts";
import { startSlackFake } from "../../../../lib/runtime/local/slack-fake/index.ts";
import { notice, rollupEntry } from "../../../support/notices.ts";

const FLAGS = "--stage prod --region eu-west-1";
const lastWords = ({ blocks }) => blocks.at(-1).elements[0].text.split("\n");

test("where Slack has no URL, a post and an edit show commands in place of buttons", async () => {
  const fake = await startSlackFake({ token: "xoxb-1", channels: ["#alerts"] });
  onTestFinished(() => fake.close());
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("FLAGS_FOR_BUTTONS", FLAGS);
  const slack = slackWithToken(async () => "xoxb-1", fake.apiUrl);
  const offer = { id: "abc", runbook: "repair", label: "repair it", targets: [{ cluster: "east", name: "cart-0" }] };
  const tag = { incident: "i-1", intent: "1" };

  const { value } = await slack.post({ channel: "#alerts" }, renderIncident(notice({}, { offers: [offer] })), tag);
  await slack.edit(value, renderIncident(notice({}, { acknowledged: { by: "ana", at: 0 } })), tag);
  expect(fake.entries().map(lastWords)).toEqual(
    [
      ["approve i-1", "ack i-1", "snooze i-1 --for 1h", "incidents i-1"],
      ["snooze i-1 --for 1h", "incidents i-1"],
    ].map((commands) => commands.map((command) => `triage ${command} ${FLAGS}`)),
  );
});

test("a full roll-up loses every button, and does not grow", () => {
  const rollup = renderRollup({ entries: Array.from({ length: 40 }, (_, n) => rollupEntry(n)), postsPerHour: 10 });
  const shown = withoutControls(rollup, FLAGS);
  expect(JSON.stringify(shown)).not.toContain("action_id");
  expect(lastWords(shown)).toEqual([`triage incidents ${FLAGS}`]);
  expect(sizeOf(shown)).toBeLessThanOrEqual(sizeOf(rollup));
});
