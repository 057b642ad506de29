import prettyMs from "pretty-ms";
import { capitalised } from "../../../../core/text/words.ts";
import { bold, clip, code, notification, textBlock } from "../blocks.ts";
import type { SlackMessage } from "../port.ts";

export const age = (span: number): string => prettyMs(Math.max(60_000, span), { unitCount: 2, hideSeconds: true });

/** What replaces a message whose workloads have all left its incident, which goes on elsewhere. */
export function renderMoved(label: string): SlackMessage {
  const words = `${capitalised(clip(label, 200))}: the workloads shown here now belong to another incident.`;
  return { text: notification(words), blocks: [textBlock(`↪ ${words}`)] };
}

const ALLOW_POSTS = "Have an admin let this app post and reply there, or change its route in triage.yaml.";

export const UNREACHABLE: Record<string, { why: string; fix: string }> = {
  is_archived: { why: "it is archived", fix: "Unarchive it, or change its route in triage.yaml." },
  channel_not_found: {
    why: "it does not exist, or is private",
    fix: "Invite this app to it, or correct its name in triage.yaml.",
  },
  not_in_channel: { why: "this app is not a member", fix: "Invite this app to it." },
  is_inactive: { why: "it is frozen, archived or deleted", fix: "Change its route in triage.yaml." },
  restricted_action: { why: "this app may not post there", fix: ALLOW_POSTS },
  restricted_action_read_only_channel: { why: "it is read-only", fix: ALLOW_POSTS },
  restricted_action_thread_only_channel: { why: "it takes only replies in threads", fix: ALLOW_POSTS },
  restricted_action_non_threadable_channel: { why: "it takes no replies in threads", fix: ALLOW_POSTS },
};

export function renderFallback(channel: string, error: string): SlackMessage {
  const { why = error, fix = "" } = UNREACHABLE[error] ?? {};
  const rest = `: ${why}. Its alerts come here instead.`;
  return {
    text: notification(`Cannot post in ${channel}${rest}`),
    blocks: [textBlock(["⚠ ", bold("Cannot post in "), code(channel), rest], fix)],
  };
}
