import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { jsonIn } from "../../../core/json.ts";
import { shownAs } from "../../../core/names/channel.ts";
import { createJournal, type Journal } from "../../../notify/sinks/slack/recording.ts";
import { serveOnLoopback } from "../loopback.ts";
import { createAnswers, RESPONSE_PATH } from "./answers.ts";
import { type ApiAnswer, type Arguments, isTrue, metadataSchema, refused } from "./api.ts";
import { answerTo, createFaults } from "./faults.ts";
import { forwardingTo, type Upstream } from "./forward.ts";
import { createRequests, type Person } from "./requests.ts";
import { createWorkspace } from "./workspace.ts";

export interface SlackFakeOptions {
  token: string;
  /** The channels that exist. The bot is a member of each. */
  channels: string[];
  /** Those whose user groups can be looked up. */
  people?: Person[];
  now?: () => number;
  /** Lets real Slack answer in place of the fake workspace. `entries` still lists what was accepted. */
  forwardTo?: Upstream;
  /** A chance to add a channel before it is posted to. */
  beforeCall?(): Promise<unknown>;
}

export type SlackFake = Awaited<ReturnType<typeof startSlackFake>>;

const LARGEST_REQUEST = 1024 * 1024;
/** Stands for a method in faults and refusals. */
const RESPONSE_URL = "response_url";

/** The part of Slack's Web API that this program calls, on loopback, refusing what Slack refuses. */
export async function startSlackFake(options: SlackFakeOptions) {
  const { token, channels, people, now = Date.now, forwardTo, beforeCall } = options;
  const { call, channelOf, nameOf, ...byPeople } = createWorkspace(channels, now, people);
  const backend = forwardTo ? forwardingTo(forwardTo) : call;
  const journal = createJournal(now);
  const answers = createAnswers(now);
  const faults = createFaults();
  const refusals: { method: string; channel?: string; error: string }[] = [];

  function takeAnswer(path: string, body: unknown): ApiAnswer {
    const answer = answerTo(faults.take(RESPONSE_URL)) ?? answers.take(path, body);
    if (!answer.body.ok) refusals.push({ method: RESPONSE_URL, error: String(answer.body.error) });
    return answer;
  }

  /** Real Slack has ids of its own for the channels. */
  const knownAs: typeof channelOf = (name) => ({ ...channelOf(name), id: journal.idOf(name) ?? channelOf(name).id });

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: path = "" } = request;
    const method = RESPONSE_PATH.test(path) ? RESPONSE_URL : path.match(/^\/api\/(\w+(?:\.\w+)+)$/)?.[1];
    if (!method) return send(response, { ...refused("unknown_method"), status: 404 });
    if (!(Number(request.headers["content-length"]) <= LARGEST_REQUEST))
      return send(response, { ...refused("request_too_large"), status: 413 });
    if (method === RESPONSE_URL) return send(response, takeAnswer(path, jsonIn(await text(request))));

    const { token: formToken, ...args } = await argumentsOf(request);
    await beforeCall?.();
    const given = request.headers.authorization?.replace(/^Bearer /, "") ?? formToken;
    const fault = given === token ? faults.take(method) : undefined;
    const answer =
      given === token
        ? (answerTo(fault) ?? (await backend(method, args)))
        : refused(given ? "invalid_auth" : "not_authed");

    if (answer?.body.ok) record(journal, method, { ...args, channel: nameOf(args.channel) ?? args.channel }, answer);
    else if (answer) refusals.push({ method, channel: args.channel, error: String(answer.body.error) });

    if (!answer || fault?.kind === "lost-answer") response.destroy();
    else if (fault?.kind !== "hang") send(response, answer);
  }

  const { url, close } = await serveOnLoopback(handle);
  return {
    ...byPeople,
    ...createRequests({ url, answers, now, channelOf: knownAs }),
    /** What the app said to clicks and commands. */
    answers: answers.entries,
    apiUrl: `${url}/api/`,
    entries: journal.entries,
    /** Every call that was answered with an error, oldest first. */
    refusals: () => [...refusals],
    inject: faults.inject,
    close,
  };
}

async function argumentsOf(request: IncomingMessage): Promise<Arguments> {
  const body = await text(request);
  if (!request.headers["content-type"]?.startsWith("application/json"))
    return Object.fromEntries(new URLSearchParams(body));
  const fields = Object.entries(jsonIn(body) ?? {});
  return Object.fromEntries(
    fields.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

function record(journal: Journal, method: string, args: Arguments, { body }: ApiAnswer): void {
  const ref = { channel: String(body.channel), ts: String(body.ts) };
  const message = { text: args.text ?? "", blocks: (jsonIn(args.blocks) ?? []) as object[] };
  const incident = String(metadataSchema.safeParse(jsonIn(args.metadata)).data?.event_payload.incident ?? "");
  const { channel = ref.channel, thread_ts: thread } = args;
  const to = { channel: shownAs(channel), thread, broadcast: isTrue(args.reply_broadcast) };
  if (method === "chat.postMessage") journal.posted(to, ref, message, incident);
  if (method === "chat.update") journal.edited(ref, message, incident);
}

function send(response: ServerResponse, { status, retryAfter, scopes, body }: ApiAnswer): void {
  if (scopes !== undefined) response.setHeader("x-oauth-scopes", scopes);
  if (retryAfter !== undefined) response.setHeader("retry-after", retryAfter);
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(JSON.stringify(body));
}
