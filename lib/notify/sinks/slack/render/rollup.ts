import { capitalised, counted, number, sentence } from "../../../../core/text/words.ts";
import type { RollupEntry, RollupNotice } from "../../../notice.ts";
import {
  bold,
  clip,
  joined,
  lines,
  MESSAGE_BUDGET,
  notification,
  phrase,
  preformatted,
  richText,
  type SlackBlock,
  sizeOf,
  smallPrint,
  textBlock,
} from "../blocks.ts";
import { entryControls, rolledUpButton } from "../controls.ts";
import type { SlackMessage } from "../port.ts";
import { boldTitle, clusterNames, markOf, titleWords, workloadNames } from "../wording.ts";
import { waitBlocks } from "./runbook-waits.ts";
import { canShow } from "./steps.ts";

export const LISTED = 10;
const WITH_COMMAND = 3;
const ROOM_FOR_FOOTER = 600;

/** "2 critical, 180 warnings, 5 resolved" */
function breakdown(entries: RollupEntry[]): string {
  const tally = { critical: 0, warning: 0, info: 0, quiet: 0, resolved: 0 };
  for (const { status, severity } of entries) tally[status === "open" ? severity : status]++;
  const counts = Object.entries(tally).map(([word, count]) => {
    if (count === 0) return "";
    return word === "warning" ? counted(count, word) : `${number(count)} ${word}`;
  });
  return sentence(counts, ", ");
}

const extentOf = ({ clusters, clusterCount, affected = "" }: RollupEntry): string =>
  sentence([clusterNames(clusters, clusterCount, 2), affected]);

function entryBlock(entry: RollupEntry, withCommand: boolean): SlackBlock {
  const { status, command, acknowledgedBy, hushedBy } = entry;
  const title =
    status === "open"
      ? boldTitle(entry.title)
      : [bold(`${capitalised(status)}: `), phrase(entry.title, 300), ` · was ${entry.severity}`];
  const about = lines(
    [`${markOf(status, entry.severity)} `, title],
    joined([workloadNames(entry.workloads, entry.workloadCount, 1), extentOf(entry)], " · "),
    acknowledgedBy && `👀 Acknowledged by ${clip(acknowledgedBy, 60)}`,
    hushedBy && `🔕 ${clip(hushedBy, 80)}`,
  );
  const showsCommand = withCommand && status === "open" && command && canShow(command);
  return showsCommand ? richText(about, preformatted(command)) : richText(about);
}

function entryBlocks(entry: RollupEntry, serial: number, withCommand: boolean): SlackBlock[] {
  const block = entryBlock(entry, withCommand);
  if (entry.status !== "open") return [block];
  return [block, ...waitBlocks(entry.wait && [entry.wait]), entryControls(entry, serial)];
}

/** The blocks of each of the first entries, as far as there is room beside `head` and a footer. */
function thoseWithRoom(entries: RollupEntry[], head: SlackMessage): SlackBlock[][] {
  const shown: SlackBlock[][] = [];
  let room = MESSAGE_BUDGET - ROOM_FOR_FOOTER - sizeOf(head);
  for (const [serial, entry] of entries.slice(0, LISTED).entries()) {
    const full = entryBlocks(entry, serial, serial < WITH_COMMAND);
    const size = sizeOf(full);
    const blocks = size < room ? full : entryBlocks(entry, serial, false);
    room -= blocks === full ? size : sizeOf(blocks);
    if (room < 0) break;
    shown.push(blocks);
  }
  return shown;
}

/** One page of a channel's open entries, for whoever asked to see them all. */
export function renderRolledUp(entries: RollupEntry[], from: number): SlackMessage {
  const heading = `Open in this channel's roll-ups: ${breakdown(entries) || "nothing"}`;
  const head = { text: notification(heading), blocks: [textBlock(bold(heading))] };
  if (entries.length === 0) return head;
  // The list may have shrunk since the button was made.
  const start = from < entries.length ? from : 0;
  const page = thoseWithRoom(entries.slice(start), head);
  const end = start + Math.max(1, page.length);
  const elements = [
    ...(start > 0 ? [rolledUpButton("First page", 0)] : []),
    ...(end < entries.length ? [rolledUpButton("Next", end)] : []),
  ];
  const place = smallPrint(`${number(start + 1)} to ${number(end)} of ${number(entries.length)}`);
  const foot: SlackBlock[] = elements.length > 0 ? [place, { type: "actions", elements }] : [];
  return { ...head, blocks: [...head.blocks, ...page.flat(), ...foot] };
}

export function renderRollup({ entries, postsPerHour, isReminder, isWorse }: RollupNotice): SlackMessage {
  const lead = isWorse ? "Worse in this roll-up" : counted(entries.length, "more problem");
  const heading = `${isReminder ? "Still open in this roll-up" : lead}: ${breakdown(entries)}`;
  const worst = entries.find(({ status }) => status === "open");
  const reason = isReminder
    ? "Acknowledge one to stop its reminders."
    : `Gathered here because this channel gets at most ${counted(postsPerHour, "new message")} an hour. One that gets worse gets its own when there is room.`;
  const message = {
    text: notification(
      sentence([heading, worst ? `Worst: ${titleWords(worst.title)}` : "", worst && isWorse ? extentOf(worst) : ""]),
    ),
    blocks: [textBlock(bold(heading)), smallPrint(reason)],
  };

  const shown = thoseWithRoom(entries, message);
  message.blocks.push(...shown.flat());
  const rest = entries.slice(shown.length);
  if (rest.length > 0) message.blocks.push(smallPrint(`And ${number(rest.length)} more: ${breakdown(rest)}.`));
  if (rest.some(({ status }) => status === "open"))
    message.blocks.push({ type: "actions", elements: [rolledUpButton("List all", 0)] });
  return message;
}
