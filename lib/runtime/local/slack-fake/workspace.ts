import { bareName, isChannelId } from "../../../core/names/channel.ts";
import { SLACK_SCOPES } from "../../../notify/sinks/slack/scopes.ts";
import { type ApiAnswer, type Arguments, accepted, isTrue, rateLimited, refused } from "./api.ts";
import { type MessageContent, readContent } from "./content.ts";
import { createRateLimits } from "./rate-limits.ts";
import type { Person } from "./requests.ts";

interface Message extends MessageContent {
  ts: string;
  thread_ts?: string;
  subtype?: "thread_broadcast";
}

interface Channel {
  id: string;
  name: string;
  configuredAs: string;
  archived: boolean;
  botIsMember: boolean;
  isPrivate?: boolean;
  /** The error with which it refuses every post and edit. */
  restriction?: string;
  /** Oldest first. */
  messages: Message[];
}

const LONGEST_EDITED_TEXT = 4000;

export function createWorkspace(names: string[], now: () => number, first: Person[] = []) {
  const channels: Channel[] = [];
  let people = first;
  /** Creates the channels that are not there yet, and makes these its people. */
  function add(more: string[], members: Person[]): void {
    people = members;
    for (const name of more.filter((one) => !channels.some((channel) => channel.name === bareName(one)))) {
      channels.push({
        id: isChannelId(name) ? name : `C${String(channels.length + 1).padStart(10, "0")}`,
        name: bareName(name),
        configuredAs: name,
        archived: false,
        botIsMember: true,
        messages: [],
      });
    }
  }
  add(names, first);
  const spend = createRateLimits(now);
  const scopes = new Set(SLACK_SCOPES);
  let lastMicroseconds = 0;

  function nextTs(): string {
    lastMicroseconds = Math.max(lastMicroseconds + 1, Math.floor(now()) * 1000);
    return `${Math.floor(lastMicroseconds / 1e6)}.${String(lastMicroseconds % 1e6).padStart(6, "0")}`;
  }

  const withId = (id?: string): Channel | undefined => channels.find((channel) => channel.id === id);
  const called = (name = ""): Channel | undefined =>
    withId(name) ?? channels.find((channel) => channel.name === bareName(name));

  function existing(name: string): Channel {
    const channel = called(name);
    if (!channel) throw new Error(`The workspace has no channel ${name}`);
    return channel;
  }

  const change = (name: string, fields: Partial<Channel>): void => void Object.assign(existing(name), fields);

  const inChannel: Record<string, (channel: Channel, args: Arguments) => ApiAnswer> = {
    "chat.postMessage": (channel, args) => post(channel, args, nextTs()),
    "chat.update": update,
    "conversations.info": ({ id, name }) => accepted({ channel: { id, name } }),
    "conversations.history": history,
    "conversations.replies": replies,
  };

  return {
    add,
    call(method: string, args: Arguments): ApiAnswer {
      // Only a post may name its channel, and only a public one.
      const named = method === "chat.postMessage" ? called(args.channel) : undefined;
      const channel = withId(args.channel) ?? (named?.isPrivate ? undefined : named);
      const wait = spend(method, channel?.id);
      if (wait > 0) return rateLimited(wait);
      if (method === "auth.test") return { ...accepted({ user: "triage", team: "local" }), scopes: [...scopes].join() };
      if (method === "users.conversations") return memberships(channels, args);
      if (method === "usergroups.users.list") return groupMembers(people, args);

      const handle = Object.hasOwn(inChannel, method) ? inChannel[method] : undefined;
      if (!handle) return refused("unknown_method");
      if (!channel) return refused("channel_not_found");
      if (!channel.botIsMember) return refused("not_in_channel");
      if (channel.archived && method.startsWith("chat.")) return refused("is_archived");
      if (channel.restriction && method.startsWith("chat.")) return refused(channel.restriction);
      return handle(channel, args);
    },
    // What people do behind the bot's back. A channel is a name or an id.
    deleteMessage(name: string, ts: string): void {
      const channel = existing(name);
      channel.messages = channel.messages.filter((message) => message.ts !== ts);
    },
    archive: (name: string) => change(name, { archived: true }),
    /** Changes only what `auth.test` reports. */
    dropScope: (scope: string) => void scopes.delete(scope),
    removeBot: (name: string) => change(name, { botIsMember: false }),
    makePrivate: (name: string) => change(name, { isPrivate: true }),
    /** With `is_inactive`, `restricted_action` or one of its kin. */
    restrict: (name: string, restriction: string) => change(name, { restriction }),
    /** A channel as the workspace was given it. */
    nameOf: (id?: string) => withId(id)?.configuredAs,
    /** A channel as a click or a command names it. */
    channelOf(asked: string): { id: string; name: string } {
      const { id, name, isPrivate } = existing(asked);
      return { id, name: isPrivate ? "privategroup" : name };
    },
  };
}

const hasParent = ({ messages }: Channel, ts?: string): boolean =>
  messages.some((message) => message.ts === ts && !message.thread_ts);

function post(channel: Channel, args: Arguments, ts: string): ApiAnswer {
  const read = readContent(args);
  if ("refusal" in read) return read.refusal;
  const { thread_ts } = args;
  if (thread_ts && !hasParent(channel, thread_ts)) return refused("cannot_reply_to_message");
  const subtype = thread_ts && isTrue(args.reply_broadcast) ? "thread_broadcast" : undefined;
  const message: Message = { ...read.content, ts, thread_ts, subtype };
  channel.messages.push(message);
  return accepted({ channel: channel.id, ts, message: { ...message }, warning: read.warning });
}

/** Text and blocks are both replaced, even when one is left out; metadata that is left out stays. */
function update(channel: Channel, args: Arguments): ApiAnswer {
  const message = channel.messages.find(({ ts }) => ts === args.ts);
  if (!message) return refused("message_not_found");
  const read = readContent(args);
  if ("refusal" in read) return read.refusal;
  if (read.content.text.length > LONGEST_EDITED_TEXT) return refused("msg_too_long");
  Object.assign(message, read.content);
  return accepted({ channel: channel.id, ts: message.ts, message: { ...message }, warning: read.warning });
}

function history({ messages }: Channel, args: Arguments): ApiAnswer {
  return messagePage(messages.filter(({ thread_ts, subtype }) => !thread_ts || subtype).reverse(), args);
}

function replies(channel: Channel, args: Arguments): ApiAnswer {
  if (!hasParent(channel, args.ts)) return refused("thread_not_found");
  const thread = channel.messages.filter(({ ts, thread_ts }) => (thread_ts ?? ts) === args.ts);
  return messagePage(thread, args);
}

function messagePage(messages: Message[], args: Arguments): ApiAnswer {
  const oldest = Number(args.oldest ?? 0);
  if (Number.isNaN(oldest)) return refused("invalid_ts_oldest");
  const shown = messages
    .filter(({ ts }) => Number(ts) > oldest)
    .map(({ metadata, ...message }) => ({
      ...message,
      metadata: isTrue(args.include_all_metadata) ? metadata : metadata && { event_type: metadata.event_type },
    }));
  return page("messages", shown, args);
}

function memberships(channels: Channel[], args: Arguments): ApiAnswer {
  const types = (args.types ?? "public_channel").split(",");
  const joined = channels
    .filter(
      ({ botIsMember, isPrivate }) => botIsMember && types.includes(`${isPrivate ? "private" : "public"}_channel`),
    )
    .map(({ id, name, archived }) => ({ id, name, is_archived: archived }));
  return page("channels", joined, args);
}

function groupMembers(people: Person[], { usergroup = "" }: Arguments): ApiAnswer {
  const users = people.filter(({ groups }) => groups?.includes(usergroup)).map(({ id }) => id);
  return users.length > 0 ? accepted({ users }) : refused("no_such_subteam");
}

/** Slack may give fewer than were asked for, so a caller has to follow the cursor. */
const LARGEST_PAGE = 15;

function page(field: string, items: object[], { cursor, limit }: Arguments): ApiAnswer {
  const start = Number(cursor ?? 0);
  if (!Number.isInteger(start) || start < 0) return refused("invalid_cursor");
  const end = start + Math.min(Number(limit) || LARGEST_PAGE, LARGEST_PAGE);
  const hasMore = end < items.length;
  return accepted({
    [field]: items.slice(start, end),
    has_more: hasMore,
    response_metadata: { next_cursor: hasMore ? String(end) : "" },
  });
}
