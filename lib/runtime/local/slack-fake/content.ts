import { jsonIn } from "../../../core/json.ts";
import { type ApiAnswer, type Arguments, type MessageMetadata, metadataSchema, refused } from "./api.ts";
import { blocksProblem } from "./block-kit.ts";

export interface MessageContent {
  text: string;
  blocks: object[];
  metadata?: MessageMetadata;
}

/** What a post or an edit says, with any warning that Slack would add, or Slack's refusal of it. */
export function readContent(args: Arguments): { content: MessageContent; warning?: string } | { refusal: ApiAnswer } {
  const blocks = args.blocks === undefined ? [] : jsonIn(args.blocks);
  if (!Array.isArray(blocks)) return { refusal: refused("invalid_blocks_format") };
  const problem = blocksProblem(blocks);
  if (problem) return { refusal: refused(problem.error, problem.detail) };
  if (!args.text && blocks.length === 0) return { refusal: refused("no_text") };

  const content = { text: args.text ?? "", blocks };
  if (args.metadata === undefined) return { content };
  const metadata = metadataSchema.safeParse(jsonIn(args.metadata)).data;
  if (!metadata) return { refusal: refused("invalid_metadata_format") };
  // Slack takes the message and drops the metadata.
  if (!/^\w+$/.test(metadata.event_type)) return { content, warning: "invalid_metadata_schema" };
  return { content: { ...content, metadata } };
}
