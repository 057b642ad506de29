import { createSlack } from "../../notify/sinks/slack/client.ts";
import type { Slack, SlackMessage, SlackResult } from "../../notify/sinks/slack/port.ts";
import { withoutControls } from "../../notify/sinks/slack/without-controls.ts";

/** Asks for the token only when there is something to say, so that a missing one delays messages and nothing else. */
export function slackWithToken(readToken: () => Promise<string>, apiUrl?: string): Slack {
  // A client remembers the ids of the channels that it has looked up.
  let current: { token: string; client: Slack } | undefined;
  async function call<T>(use: (slack: Slack) => Promise<SlackResult<T>>): Promise<SlackResult<T>> {
    let token: string;
    try {
      token = await readToken();
    } catch (error) {
      return { ok: false, kind: "retry", error: error instanceof Error ? error.message : String(error) };
    }
    if (current?.token !== token) current = { token, client: createSlack({ token, apiUrl }) };
    return use(current.client);
  }
  // infra/public-urls.cjs sets it where Slack has no URL to send a click to.
  const flags = process.env.FLAGS_FOR_BUTTONS;
  const shown = (message: SlackMessage): SlackMessage => (flags ? withoutControls(message, flags) : message);
  return {
    post: (to, message, tag) => call((slack) => slack.post(to, shown(message), tag)),
    edit: (ref, message, tag) => call((slack) => slack.edit(ref, shown(message), tag)),
    find: (...args) => call((slack) => slack.find(...args)),
  };
}
