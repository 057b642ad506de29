import type { SinkFailure } from "../sink.ts";

export interface SlackMessage {
  /** The notification, which must stand alone. */
  text: string;
  blocks: object[];
}

/** Where a posted message is. `channel` is the id that Slack answered with. */
export interface MessageRef {
  channel: string;
  ts: string;
}

/** Travels in a message's metadata, so that a post whose answer was lost can be found again. */
export interface MessageTag {
  incident: string;
  intent: string;
}

export interface Destination {
  /** A name or an id. */
  channel: string;
  /** The parent's `ts`, for a reply. */
  thread?: string;
  broadcast?: boolean;
}

/** After a failure of the kind `retry`, Slack has done nothing. */
export type SlackResult<T> = { ok: true; value: T } | SinkFailure;

/** Never throws, retries or sleeps. */
export interface Slack {
  post(to: Destination, message: SlackMessage, tag: MessageTag): Promise<SlackResult<MessageRef>>;
  edit(ref: MessageRef, message: SlackMessage, tag: MessageTag): Promise<SlackResult<MessageRef>>;
  /** Looks in the channel, or in the thread, for a message with this intent that was posted after `since`. */
  find(where: Destination, intent: string, since: number): Promise<SlackResult<MessageRef | undefined>>;
}

/** One call that Slack accepted, as `triage replay` and `triage local` report it. */
export interface SlackEntry extends SlackMessage {
  at: string;
  kind: "post" | "edit" | "reply";
  channel: string;
  incident: string;
  /** The message's own `ts`; for an edit, that of the edited message. */
  ts: string;
  thread?: string;
  broadcast?: boolean;
}

/** The `error` of a call that Slack answered with 429. */
export const RATE_LIMITED = "ratelimited";
