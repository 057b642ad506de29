import * as z from "zod";
import { jsonIn } from "../../core/json.ts";
import { readClick } from "../../notify/sinks/slack/controls.ts";
import type { SlackMessage } from "../../notify/sinks/slack/port.ts";
import { parseCommand, renderUsage } from "./command-text.ts";
import type { Interaction } from "./interaction.ts";

const id = z.string().regex(/^[A-Z0-9]{1,40}$/);
const short = z.string().max(255);
const url = z.string().max(2000);

const commandSchema = z.object({
  text: z.string().default(""),
  trigger_id: short,
  user_id: id,
  user_name: short.optional(),
  channel_id: id,
  channel_name: short.optional(),
  response_url: url,
});

const clickSchema = z.object({
  type: z.literal("block_actions"),
  trigger_id: short,
  user: z.object({ id, username: short.optional() }),
  channel: z.object({ id, name: short.optional() }),
  container: z.object({ is_ephemeral: z.boolean().optional() }).optional(),
  response_url: url,
  actions: z.array(
    z.object({ action_id: short, value: short.optional(), selected_option: z.object({ value: short }).nullish() }),
  ),
});

/** Work to queue, or an answer that needs none. */
export type Received = { interaction: Interaction } | { answer: SlackMessage };

function fromCommand(form: object, at: number): Received | undefined {
  const fields = commandSchema.safeParse(form).data;
  if (!fields) return undefined;
  const parsed = parseCommand(fields.text);
  if ("usage" in parsed) return { answer: renderUsage(parsed.usage, parsed.problem) };
  return {
    interaction: {
      at,
      trigger: fields.trigger_id,
      user: { id: fields.user_id, name: fields.user_name },
      channel: { id: fields.channel_id, name: fields.channel_name },
      responseUrl: fields.response_url,
      ask: parsed.command,
    },
  };
}

function fromClick(payload: string, at: number): Received | undefined {
  const fields = clickSchema.safeParse(jsonIn(payload)).data;
  const action = fields?.actions[0];
  const ask = action && readClick(action.action_id, action.selected_option?.value ?? action.value ?? "");
  if (!fields || !ask) return undefined;
  return {
    interaction: {
      at,
      trigger: fields.trigger_id,
      user: { id: fields.user.id, name: fields.user.username },
      channel: fields.channel,
      responseUrl: fields.response_url,
      fromPrivate: fields.container?.is_ephemeral,
      ask,
    },
  };
}

/** Reads the form that Slack sends for a command or a click. Undefined for anything else. */
export function readPayload(form: URLSearchParams, at: number): Received | undefined {
  const payload = form.get("payload");
  return payload === null ? fromCommand(Object.fromEntries(form), at) : fromClick(payload, at);
}
