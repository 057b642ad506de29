import { clip, MESSAGE_BUDGET, notification, type SlackBlock, sizeOf, textBlock } from "./blocks.ts";
import type { SlackMessage } from "./port.ts";

const MOST_BLOCKS = 45;
/** For the notification, and the words or buttons below a list. */
const ROOM_AROUND = 1500;

/** A list that a terminal shows whole, and Slack as far as it fits. */
export interface Listing {
  title: string;
  head: SlackBlock[];
  items: SlackBlock[];
  /** What ends it, given how many of the items were left out. */
  foot(leftOut: number): SlackBlock[];
}

export const saying = (words: string): SlackMessage => ({
  text: notification(words),
  blocks: [textBlock(clip(words, 1000))],
});

/** The first blocks that one message has room for, after `head`. */
export function thoseThatFit(blocks: Iterable<SlackBlock>, head: SlackBlock[]): SlackBlock[] {
  const fitting: SlackBlock[] = [];
  let room = MESSAGE_BUDGET - ROOM_AROUND - sizeOf(head);
  for (const block of blocks) {
    room -= sizeOf(block) + 1;
    if (room < 0 || head.length + fitting.length >= MOST_BLOCKS) break;
    fitting.push(block);
  }
  return fitting;
}

export function forSlack({ title, head, items, foot }: Listing): SlackMessage {
  const shown = thoseThatFit(items, head);
  return { text: notification(title), blocks: [...head, ...shown, ...foot(items.length - shown.length)] };
}
