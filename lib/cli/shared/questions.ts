import { didYouMean } from "../../config/nearest.ts";
import { InputError } from "../../core/input-error.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { channelsOf, sameChannel } from "../../notify/policy/routes.ts";
import type { Listing } from "../../notify/sinks/slack/answers.ts";
import { messageToText } from "../../notify/sinks/slack/to-text.ts";
import type { QuestionPorts } from "../../runtime/interact/ports.ts";
import { type Connection, connect } from "./connect.ts";
import type { StackOptions } from "./options.ts";

export interface QuestionOptions extends StackOptions {
  channel?: string;
}

export async function portsFor(options: QuestionOptions): Promise<Connection & QuestionPorts & { channel?: string }> {
  const stack = await connect(options);
  const channels = channelsOf(stack.config);
  const asked = options.channel;
  const channel = asked === undefined ? undefined : channels.find((known) => sameChannel(known, asked));
  if (asked !== undefined && !channel)
    throw new InputError(`nothing is routed to "${asked}"${didYouMean(asked, channels)}`);
  return { ...stack, catalogue: createCatalogue(stack.config), channel };
}

/** What Slack would answer, with nothing left out for room. */
export const listingLines = ({ head, items, foot }: Listing): string[] => [
  [...head, ...items, ...foot(0)].map((block) => messageToText({ text: "", blocks: [block] })).join("\n\n"),
];
