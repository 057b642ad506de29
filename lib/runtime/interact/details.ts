import { plain } from "../../core/text/hint.ts";
import { capitalised, counted, number } from "../../core/text/words.ts";
import type { Catalogue } from "../../diagnosis/causes/catalogue.ts";
import type { Incident } from "../../incidents/incident.ts";
import { thoseThatFit } from "../../notify/sinks/slack/answers.ts";
import type { RichText } from "../../notify/sinks/slack/blocks.ts";
import {
  bold,
  clip,
  code,
  joined,
  lines,
  notification,
  type Paragraph,
  phrase,
  preformatted,
  richText,
  type SlackBlock,
  sizeOf,
  smallPrint,
  text,
  textBlock,
} from "../../notify/sinks/slack/blocks.ts";
import { detailsButton } from "../../notify/sinks/slack/controls.ts";
import type { SlackMessage } from "../../notify/sinks/slack/port.ts";
import { canShow } from "../../notify/sinks/slack/render/steps.ts";
import { boldTitle, titleWords } from "../../notify/sinks/slack/wording.ts";
import { targetName } from "../../runbooks/run.ts";
import { type MemberRow, stepsFor } from "./members.ts";

/** Two such commands, and all else in their row, fit on any page. */
const LARGEST_COMMAND = 1200;

function heading({ member, share, target, status, offered }: MemberRow): RichText[] {
  const facts = [
    status === "failing" ? member.severity : status,
    ...(share.workload && share.objects > 1 ? [`one of ${number(share.objects)}`] : []),
    ...(share.workload && share.occurrences > 0 ? [counted(share.occurrences, "time")] : []),
  ];
  const names = [bold(clip(member.cluster, 100)), code(clip(targetName(target.object), 150))];
  return [
    joined([...names, facts.join(" · ")], " · "),
    offered.length > 0 && `▶ Run covers this: ${clip(offered.join(", "), 130)}`,
  ];
}

/** A step's text may be the condition of its command, so it is left out only when the row above has the same. */
function* rowBlocks(rows: readonly MemberRow[], catalogue: Catalogue): Generator<SlackBlock> {
  let said: string[] = [];
  for (const row of rows) {
    const steps = stepsFor(row, catalogue);
    const paragraphs = steps.flatMap(({ role, text: words, command = "" }): Paragraph[] => [
      lines([bold(capitalised(role)), said.includes(plain(words)) ? ", as above:" : [": ", phrase(words, 400)]]),
      canShow(command) && sizeOf(command) <= LARGEST_COMMAND
        ? preformatted(command)
        : lines(text("(The command does not fit here.)", { italic: true })),
    ]);
    said = steps.map((step) => plain(step.text));
    yield richText(lines(...heading(row)), ...paragraphs);
  }
}

/** One page of an incident's members, starting at a row. Pages are as long as Slack allows. */
export function renderDetails(
  incident: Incident,
  rows: readonly MemberRow[],
  from: number,
  catalogue: Catalogue,
): SlackMessage {
  const head = [textBlock(boldTitle(incident.hint.title))];
  const pageOf = (some: readonly MemberRow[]): SlackBlock[] => thoseThatFit(rowBlocks(some, catalogue), head);
  // The list may have shrunk since the button was made.
  const start = from < rows.length ? from : 0;
  const page = pageOf(rows.slice(start));
  const end = start + Math.max(1, page.length);
  const previous = start - Math.max(1, pageOf(rows.slice(0, start).reverse()).length);
  const elements = [
    ...(start > 0 ? [detailsButton("Previous", incident.id, previous)] : []),
    ...(end < rows.length ? [detailsButton("Next", incident.id, end)] : []),
  ];
  const place = `${number(start + 1)} to ${number(end)} of ${number(rows.length)}`;
  const foot: SlackBlock[] = [
    smallPrint(`${place}. All at once: triage incidents ${incident.id}`),
    { type: "actions", elements },
  ];
  return {
    text: notification(`Details: ${titleWords(incident.hint.title)}`),
    blocks: [...head, ...page, ...(elements.length > 0 ? foot : [])],
  };
}
