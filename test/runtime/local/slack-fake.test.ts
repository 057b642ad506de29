import { expect, test } from "vitest";
import { createWorkspace } from "../../../lib/runtime/local/slack-fake/workspace.ts";
import { slackOnLoopback, TOKEN } from "../../support/slack-fake.ts";

function workspace() {
  const clock = { now: Date.UTC(2026, 2, 4) };
  const { call } = createWorkspace(["#alerts", "#other"], () => clock.now);
  const post = (args = {}) => call("chat.postMessage", { channel: "#alerts", text: "Hello", ...args });
  const history = (channel, args = { include_all_metadata: "true" }) =>
    call("conversations.history", { channel, ...args }).body.messages;
  return { call, post, history, clock };
}

const plain = (length) => ({ type: "plain_text", text: "x".repeat(length) });
const section = (length) => ({ type: "section", text: plain(length) });
const button = { type: "button", text: plain(3), action_id: "run" };
const metadata = (type) => JSON.stringify({ event_type: type, event_payload: { intent: "a" } });

test.each([
  ["a full section", [section(3000)], undefined],
  ["a long section", [section(3001)], "invalid_blocks"],
  ["an empty section", [section(0)], "invalid_blocks"],
  ["a kind that is never sent", [{ type: "header", text: plain(1) }], "invalid_blocks"],
  ["50 blocks", Array(50).fill(section(1)), undefined],
  ["51 blocks", Array(51).fill(section(1)), "invalid_blocks"],
  ["11 context items", [{ type: "context", elements: Array(11).fill(plain(1)) }], "invalid_blocks"],
  ["a button", [{ type: "actions", elements: [button] }], undefined],
  ["a repeated action id", [{ type: "actions", elements: [button, button] }], "invalid_blocks"],
  ["an unknown field", [{ ...section(1), colour: "red" }], "invalid_blocks"],
  ["empty rich text", [{ type: "rich_text", elements: [] }], "invalid_blocks"],
  ["too much in all", Array(5).fill(section(3000)), "msg_blocks_too_long"],
  ["no list", {}, "invalid_blocks_format"],
])("blocks: %s", (_, blocks, error) => {
  expect(workspace().post({ blocks: JSON.stringify(blocks) }).body.error).toBe(error);
});

test("only a post may name its channel", () => {
  const { call, post } = workspace();
  const { ts } = post().body;
  for (const method of ["chat.update", "conversations.history", "conversations.replies"]) {
    expect(call(method, { channel: "#alerts", ts, text: "Again" }).body.error).toBe("channel_not_found");
  }
});

test("an edit with only text drops the blocks and keeps the metadata", () => {
  const { call, post, history } = workspace();
  const { channel, ts } = post({ blocks: JSON.stringify([section(5)]), metadata: metadata("note") }).body;
  expect(call("chat.update", { channel, ts, text: "x".repeat(4001) }).body.error).toBe("msg_too_long");
  call("chat.update", { channel, ts, text: "Again" });
  expect(history(channel)).toMatchObject([{ text: "Again", blocks: [], metadata: { event_payload: { intent: "a" } } }]);
  expect(history(channel, {})[0].metadata).toEqual({ event_type: "note" });
});

test("metadata whose type has a dot is dropped with a warning", () => {
  const { post, history } = workspace();
  const { channel, warning } = post({ metadata: metadata("fleet.note") }).body;
  expect(warning).toBe("invalid_metadata_schema");
  expect(history(channel)[0].metadata).toBeUndefined();
});

test("history is newest first, and has a reply only if it was broadcast", () => {
  const { post, history } = workspace();
  const { channel, ts } = post().body;
  post({ thread_ts: ts, text: "Hushed" });
  post({ thread_ts: ts, text: "Loud", reply_broadcast: "true" });
  expect(history(channel).map(({ text }) => text)).toEqual(["Loud", "Hello"]);
});

test("after a burst a channel takes one post a second", () => {
  const { post, clock } = workspace();
  for (let n = 0; n < 20; n++) expect(post().status).toBe(200);
  expect(post()).toMatchObject({ status: 429, retryAfter: 1 });
  expect(post({ channel: "#other" }).status).toBe(200);
  clock.now += 1000;
  expect([post().status, post().status]).toEqual([200, 429]);
});

test("edits share one limit across channels", () => {
  const { call, post } = workspace();
  const refs = [post().body, post({ channel: "#other" }).body];
  const edit = (_, n) =>
    call("chat.update", { channel: refs[n % 2].channel, ts: refs[n % 2].ts, text: "Again" }).status;
  expect(Array.from({ length: 51 }, edit)).toEqual([...Array(50).fill(200), 429]);
});

test("a call may be JSON, and needs a token", async () => {
  const { fake } = await slackOnLoopback();
  const post = (headers) =>
    fetch(`${fake.apiUrl}chat.postMessage`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify({ channel: "alerts", blocks: [section(5)] }),
    }).then((response) => response.json());
  expect((await post({})).error).toBe("not_authed");
  expect((await post({ authorization: `Bearer ${TOKEN}` })).ok).toBe(true);
  expect(fake.refusals()).toEqual([{ method: "chat.postMessage", channel: "alerts", error: "not_authed" }]);
});

test("forwarding swaps the token, passes answers back and logs what was accepted", async () => {
  const { fake: upstream } = await slackOnLoopback({ token: "xoxb-upstream", channels: ["#real"] });
  const { fake, slack } = await slackOnLoopback({ forwardTo: { token: "xoxb-upstream", apiUrl: upstream.apiUrl } });
  const post = () => slack.post({ channel: "#real" }, { text: "Hello", blocks: [] }, { incident: "i-1", intent: "a" });

  upstream.inject({ kind: "rate-limit", retryAfter: 3 });
  expect(await post()).toMatchObject({ kind: "retry", retryAfter: 3000 });
  expect((await post()).ok).toBe(true);
  expect(fake.entries()).toMatchObject([{ channel: "#real", incident: "i-1", ts: upstream.entries()[0].ts }]);
  upstream.inject({ kind: "lost-answer" });
  expect((await post()).kind).toBe("unknown");
});
