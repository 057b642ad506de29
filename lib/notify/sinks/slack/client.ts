import {
  type Block,
  type ConversationsHistoryResponse,
  type Logger,
  LogLevel,
  type UsersConversationsResponse,
  WebClient,
} from "@slack/web-api";
import { bareName, isChannelId } from "../../../core/names/channel.ts";
import { minutes, seconds } from "../../../core/time.ts";
import type { SinkFailure } from "../sink.ts";
import { failureOf } from "./failure.ts";
import type { Destination, MessageRef, MessageTag, Slack, SlackMessage, SlackResult } from "./port.ts";

export interface SlackOptions {
  token: string;
  apiUrl?: string;
  /** For each request, in milliseconds. */
  timeout?: number;
}

/** Slack drops metadata whose type has a dot. */
const EVENT_TYPE = "fleet_triage_message";
const PAGE_SIZE = 200;
/** Slack stamps messages by its own clock. */
const CLOCK_ALLOWANCE = minutes(1);

/** Failures are results, which the caller logs. */
const ignore = (): void => {};
const silent: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export const webClient = ({ token, apiUrl, timeout = seconds(5) }: SlackOptions): WebClient =>
  new WebClient(token, {
    slackApiUrl: apiUrl,
    timeout,
    // The SDK's own retries outlast a Lambda and can post twice.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: silent,
  });

export interface JoinedChannel {
  id?: string;
  name?: string;
  is_archived?: boolean;
}

/** The bot's channels, a page at a time. */
export async function* joinedChannels(web: WebClient): AsyncGenerator<JoinedChannel[]> {
  const pages = web.paginate("users.conversations", { types: "public_channel,private_channel", limit: PAGE_SIZE });
  for await (const page of pages as AsyncIterable<UsersConversationsResponse>) yield page.channels ?? [];
}

export function createSlack(options: SlackOptions): Slack {
  const web = webClient(options);
  const channelIds = new Map<string, string>();

  async function idOf(channel: string): Promise<string | undefined> {
    if (isChannelId(channel)) return channel;
    const name = bareName(channel);
    if (channelIds.has(name)) return channelIds.get(name);
    for await (const page of joinedChannels(web)) {
      for (const joined of page) if (joined.name && joined.id) channelIds.set(joined.name, joined.id);
      if (channelIds.has(name)) break;
    }
    return channelIds.get(name);
  }

  const search: Slack["find"] = async (where, intent, since) => {
    const channel = await idOf(where.channel);
    if (!channel) return { ok: false, kind: "refused", error: "channel_not_found" };
    const oldest = (Math.max(0, since - CLOCK_ALLOWANCE) / 1000).toFixed(6);
    const method = where.thread ? "conversations.replies" : "conversations.history";
    const pages = web.paginate(method, {
      channel,
      ts: where.thread,
      oldest,
      limit: PAGE_SIZE,
      include_all_metadata: true,
    });
    for await (const { messages = [] } of pages as AsyncIterable<ConversationsHistoryResponse>) {
      const found = messages.find(
        ({ metadata }) =>
          metadata?.event_type === EVENT_TYPE &&
          (metadata.event_payload as Partial<MessageTag> | undefined)?.intent === intent,
      );
      if (found?.ts) return { ok: true, value: { channel, ts: found.ts } };
    }
    return { ok: true, value: undefined };
  };

  /** Slack promises to find only a public channel by its name. A private one takes its id. */
  async function postByName(name: string, postIn: PostIn): Promise<SlackResult<MessageRef>> {
    const byName = await postIn(name);
    if (byName.ok) channelIds.set(name, byName.value.channel);
    if (byName.ok || byName.error !== "channel_not_found") return byName;
    try {
      const id = await idOf(name);
      const byId = id ? await postIn(id) : byName;
      // The name may have passed to a new channel.
      if (!byId.ok && byId.kind === "refused") channelIds.delete(name);
      return byId;
    } catch (error) {
      const failure = readFailure(error);
      return failure.kind === "retry" ? failure : byName;
    }
  }

  return {
    post(to, message, tag) {
      const call = { ...content(message, tag), mrkdwn: false, unfurl_links: false, unfurl_media: false };
      const postIn: PostIn = (channel) =>
        web.chat.postMessage({ channel, ...call, ...placeIn(to) }).then(refIn, failureOf);
      return isChannelId(to.channel) ? postIn(to.channel) : postByName(bareName(to.channel), postIn);
    },

    edit: (ref, message, tag) =>
      web.chat
        .update({ channel: ref.channel, ts: ref.ts, ...content(message, tag) })
        .then((): SlackResult<MessageRef> => ({ ok: true, value: ref }), failureOf),

    find: (where, intent, since) => search(where, intent, since).catch(readFailure),
  };
}

type PostIn = (channel: string) => Promise<SlackResult<MessageRef>>;

/** Reading changes nothing, so it can always be tried again. */
function readFailure(error: unknown): SinkFailure {
  const failure = failureOf(error);
  return failure.kind === "unknown" ? { ...failure, kind: "retry" } : failure;
}

const content = ({ text, blocks }: SlackMessage, { incident, intent }: MessageTag) => ({
  text,
  blocks: blocks as Block[],
  parse: "none" as const,
  metadata: { event_type: EVENT_TYPE, event_payload: { incident, intent } },
});

type SearchScope = { thread_ts: string; reply_broadcast: true } | { thread_ts?: string };

const placeIn = ({ thread, broadcast }: Destination): SearchScope =>
  thread && broadcast ? { thread_ts: thread, reply_broadcast: true } : { thread_ts: thread };

const refIn = ({ channel, ts }: Partial<MessageRef>): SlackResult<MessageRef> =>
  channel && ts ? { ok: true, value: { channel, ts } } : { ok: false, kind: "unknown", error: "unreadable_answer" };
