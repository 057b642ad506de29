import { counted, sentence } from "../../../core/text/words.ts";
import { isTrigger } from "../../policy/page-events.ts";
import { accountOf, newsOf, type Passage, reachOf, titleOf, withoutCommand } from "../account.ts";
import type { PageCall, Waiting } from "../pager.ts";

/** Teams takes about 28 KB, and may count in UTF-16. */
const MOST_BYTES = 24_000;
const MOST_NAMES = 8;
const MOST_LISTED = 15;

/** A TextRun takes no Markdown, but it does run these two functions. */
const TEXT_FUNCTION = /\{\{(?=(?:DATE|TIME)\()/g;

const run = (text: string, style: object = {}): object => ({
  type: "TextRun",
  text: text.replace(TEXT_FUNCTION, "{{ "),
  ...style,
});
const block = (...inlines: object[]): object => ({ type: "RichTextBlock", inlines });

function blocksOf(passage: Passage): object[] {
  const { label, text, command, link } = passage;
  if (command?.match(TEXT_FUNCTION)) return blocksOf(withoutCommand(passage));
  const action = link ? { color: "Accent", selectAction: { type: "Action.OpenUrl", url: link } } : {};
  return [
    block(...(label ? [run(`${label}: `, { weight: "Bolder" })] : []), run(text, action)),
    ...(command ? [block(run(command, { fontType: "Monospace" }))] : []),
  ];
}

function message(heading: string, color: string, passages: Passage[]): string {
  const content = {
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.4",
    msteams: { width: "Full" },
    body: [block(run(heading, { weight: "Bolder", size: "Medium", color })), ...passages.flatMap(blocksOf)],
  };
  return JSON.stringify({
    type: "message",
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content }],
  });
}

/** Commands go first, from the last, and then the last passages. */
function fitted(heading: string, color: string, passages: Passage[]): string {
  const body = message(heading, color, passages);
  if (Math.max(Buffer.byteLength(body), 2 * body.length) <= MOST_BYTES) return body;
  const last = passages.findLast(({ command }) => command);
  const fewer = last ? passages.map((one) => (one === last ? withoutCommand(one) : one)) : passages.slice(0, -1);
  return fitted(heading, color, fewer);
}

const colorOf = (severity: string | undefined): string => (severity === "critical" ? "Attention" : "Warning");

export function headingOf(call: PageCall): string {
  const { incident, incidentId, title = `incident ${incidentId}`, waiting } = call;
  if (!waiting) return `${newsOf(call).label}: ${incident ? titleOf(incident) : title}`;
  const critical = waiting.filter(({ severity }) => severity === "critical").length;
  return sentence([counted(waiting.length, "more incident"), critical > 0 ? `${critical} critical` : ""], ", ");
}

function waitingCard(heading: string, waiting: Waiting[]): string {
  const listed = waiting.slice(0, MOST_LISTED);
  const rest = waiting.length - listed.length;
  return fitted(heading, colorOf(waiting[0]?.severity), [
    {
      text: "This channel has had its cards for the hour. Each of these gets one when there is room, if it is still open.",
    },
    {
      text: `${rest > 0 ? `The worst ${listed.length} are below. ` : ""}To see all that is open, run:`,
      command: "triage incidents",
    },
    ...listed.map(({ severity, summary }) => ({ label: severity, text: summary })),
  ]);
}

/** Each card stands alone, since Teams gives no way to point at an earlier one. */
export function cardFor(call: PageCall): string {
  const { event, incident, incidentId, waiting } = call;
  const heading = headingOf(call);
  if (waiting) return waitingCard(heading, waiting);
  const { text } = newsOf(call);
  const news = text ? [{ text }] : [];
  if (incident && isTrigger(event))
    return fitted(heading, colorOf(incident.severity), [...news, ...accountOf(incident, MOST_NAMES)]);
  const reach = incident ? reachOf(incident, MOST_NAMES) : [];
  const color = event === "resolved" ? "Good" : "Default";
  return fitted(heading, color, [...news, ...reach, { text: `Incident ${incidentId}` }]);
}
