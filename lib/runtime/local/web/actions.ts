import type { HonoRequest } from "hono";
import * as z from "zod";
import { jsonIn } from "../../../core/json.ts";
import type { SlackEntry } from "../../../notify/sinks/slack/port.ts";
import type { AnswerEntry } from "../slack-fake/answers.ts";
import { actionIn, type Choice, type Delivered, type Person } from "../slack-fake/requests.ts";
import { visibleTo } from "./visit.ts";

/** A person's side of Slack. Clicks and commands reach the app as signed requests. */
export interface SlackUsers {
  people: Person[];
  channels: string[];
  /** Only ever grows. */
  answers(): AnswerEntry[];
  click(person: Person, message: SlackEntry | AnswerEntry, choice: Choice): Promise<Delivered>;
  command(person: Person, channel: string, text: string): Promise<Delivered>;
}

type PageAnswer = [status: number, words: string];

const LARGEST_BODY = 64 * 1024;

const where = { person: z.string(), channel: z.string() };
const actSchema = z.union([
  z.strictObject({ ...where, ts: z.string(), actionId: z.string(), value: z.string() }),
  z.strictObject({ ...where, text: z.string() }),
]);

const FAILURES: Record<NonNullable<Delivered["error"]>, PageAnswer> = {
  operation_timeout: [504, "The app did not answer within 3 seconds. It may still act."],
  dispatch_failed: [502, "The app refused the request. Its log is in the terminal."],
};

/** Browsers name the page that posts, and send JSON to another origin only after a preflight, which is never granted. */
const isFromThePage = ({ origin, host, "content-type": type }: Record<string, string>): boolean =>
  type === "application/json" && (origin === undefined || origin === `http://${host}`);

const outcomeOf = ({ error }: Delivered): PageAnswer => (error ? FAILURES[error] : [200, "Sent."]);

/** Passes on a click or a command from the page. */
export async function act(request: HonoRequest, users: SlackUsers, messages: SlackEntry[]): Promise<PageAnswer> {
  if (!isFromThePage(request.header())) return [403, "Only this page may post here, and only JSON."];
  if (!(Number(request.header("content-length")) <= LARGEST_BODY)) return [413, "That is too long."];
  const asked = actSchema.safeParse(jsonIn(await request.text())).data;
  if (!asked) return [400, "That is neither a click nor a command."];
  const person = users.people.find(({ id }) => id === asked.person);
  if (!person || !users.channels.includes(asked.channel)) return [404, "No such person or channel."];
  if ("text" in asked) {
    return outcomeOf(await users.command(person, asked.channel, asked.text.replace(/^\s*\/triage\b\s*/, "")));
  }
  const message = visibleTo(person, messages).findLast(
    (one) => one.channel === asked.channel && one.ts === asked.ts && actionIn(one, asked),
  );
  if (!message) return [404, "That message has no such button."];
  return outcomeOf(await users.click(person, message, asked));
}
