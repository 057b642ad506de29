// What Slack sends to an app when a person clicks or types.

import { randomUUID } from "node:crypto";
import { InputError } from "../../../core/input-error.ts";
import { jsonIn } from "../../../core/json.ts";
import { seconds } from "../../../core/time.ts";
import type { Control } from "../../../notify/sinks/slack/blocks.ts";
import { readBlocks } from "../../../notify/sinks/slack/read-blocks.ts";
import { SIGNATURE_HEADER, signRequest, TIMESTAMP_HEADER } from "../../../notify/sinks/slack/signature.ts";
import type { Answers, Asker } from "./answers.ts";

export interface Person {
  id: string;
  name: string;
  /** Ids of user groups. */
  groups?: string[];
}

export interface App {
  requestUrl: string;
  signingSecret: string;
}

export interface Choice {
  actionId: string;
  /** A button's, or that of a menu's option. */
  value: string;
}

/** `error` is what Slack would show the person. A slow app may still act. */
export interface Delivered {
  trigger: string;
  error?: "operation_timeout" | "dispatch_failed";
}

export interface RequestPorts {
  /** A channel as a request names it. */
  channelOf(name: string): { id: string; name: string };
  url: string;
  answers: Answers;
  now(): number;
}

const ACKNOWLEDGE_WITHIN = seconds(3);
const TEAM = "T0000000001";

function actionFor(control: Control, { actionId, value }: Choice): object | undefined {
  const { type, action_id } = control;
  if (action_id !== actionId) return undefined;
  if (control.type === "button") return control.value === value ? { type, action_id, value } : undefined;
  const selected_option = control.options.find((option) => option.value === value);
  return selected_option && { type, action_id, selected_option };
}

export const actionIn = (message: NonNullable<Asker["source"]>, choice: Choice): object | undefined =>
  readBlocks(message)
    .flatMap(({ controls = [] }) => controls.map((control) => actionFor(control, choice)))
    .find(Boolean);

export function createRequests({ url, answers, now, channelOf }: RequestPorts) {
  async function deliver(app: App, form: Record<string, string>): Promise<Partial<Delivered> & { text?: string }> {
    const body = new URLSearchParams(form).toString();
    const timestamp = String(Math.floor(now() / 1000));
    try {
      const response = await fetch(app.requestUrl, {
        method: "POST",
        headers: {
          "content-type": "application/x-www-form-urlencoded",
          [TIMESTAMP_HEADER]: timestamp,
          [SIGNATURE_HEADER]: signRequest(app.signingSecret, timestamp, body),
        },
        body,
        signal: AbortSignal.timeout(ACKNOWLEDGE_WITHIN),
      });
      const text = await response.text();
      return response.status === 200 ? { text } : { error: "dispatch_failed" };
    } catch (error) {
      return { error: (error as Error).name === "TimeoutError" ? "operation_timeout" : "dispatch_failed" };
    }
  }

  return {
    /** Throws an InputError unless the message has that control. It may be an older version, as a person may still see one. */
    async click(app: App, person: Person, source: NonNullable<Asker["source"]>, choice: Choice): Promise<Delivered> {
      const action = actionIn(source, choice);
      if (!action) throw new InputError("that message has no such button");
      const trigger = randomUUID();
      const channel = channelOf(source.channel);
      const { ts, text, blocks, privateTo } = source;
      const payload = {
        type: "block_actions",
        trigger_id: trigger,
        team: { id: TEAM },
        user: { id: person.id, username: person.name, team_id: TEAM },
        channel,
        container: { type: "message", message_ts: ts, channel_id: channel.id, is_ephemeral: privateTo !== undefined },
        message: privateTo === undefined ? { ts, text, blocks } : undefined,
        response_url: url + answers.open({ trigger, user: person.name, channel: source.channel, source }),
        actions: [action],
      };
      // Slack ignores what an app says in its acknowledgement of a click.
      const { error } = await deliver(app, { payload: JSON.stringify(payload) });
      return { trigger, error };
    },

    async command(app: App, person: Person, channel: string, typed: string): Promise<Delivered> {
      const trigger = randomUUID();
      const { id, name } = channelOf(channel);
      const path = answers.open({ trigger, user: person.name, channel });
      const { error, text } = await deliver(app, {
        command: "/triage",
        text: typed.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
        trigger_id: trigger,
        team_id: TEAM,
        user_id: person.id,
        user_name: person.name,
        channel_id: id,
        channel_name: name,
        response_url: url + path,
      });
      const isShown = !text || answers.take(path, jsonIn(text) ?? { text }).body.ok;
      return { trigger, error: isShown ? error : "dispatch_failed" };
    },
  };
}
