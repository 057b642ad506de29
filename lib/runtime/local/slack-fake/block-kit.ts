import * as z from "zod";

/** Slack's real ceiling is undocumented and near 13,000; this is the size that is known to be safe. */
const LARGEST_BLOCKS = 10_000;

const words = (limit: number): z.ZodString => z.string().min(1).max(limit);
const id = words(255).optional();

const plainText = (limit: number): z.ZodType =>
  z.strictObject({ type: z.literal("plain_text"), text: words(limit), emoji: z.boolean().optional() });
const anyText = (limit: number): z.ZodType =>
  z.union([
    plainText(limit),
    z.strictObject({ type: z.literal("mrkdwn"), text: words(limit), verbatim: z.boolean().optional() }),
  ]);

const style = z.partialRecord(z.enum(["bold", "italic", "code"]), z.boolean()).optional();
const inline = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string().min(1), style }),
  z.strictObject({ type: z.literal("link"), url: z.url().max(3000), text: z.string().min(1).optional(), style }),
  z.strictObject({
    type: z.literal("date"),
    timestamp: z.int(),
    format: z.string().min(1),
    fallback: z.string().optional(),
    style,
  }),
]);
const paragraph = z.strictObject({
  type: z.enum(["rich_text_section", "rich_text_preformatted"]),
  elements: z.array(inline).min(1),
});

const buttonStyle = z.enum(["primary", "danger"]).optional();
const confirm = z
  .strictObject({
    title: plainText(100),
    text: anyText(300),
    confirm: plainText(30),
    deny: plainText(30),
    style: buttonStyle,
  })
  .optional();
const control = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("button"),
    text: plainText(75),
    action_id: id,
    value: words(2000).optional(),
    style: buttonStyle,
    confirm,
  }),
  z.strictObject({
    type: z.literal("static_select"),
    action_id: id,
    placeholder: plainText(150).optional(),
    options: z
      .array(z.strictObject({ text: plainText(75), value: words(75) }))
      .min(1)
      .max(100),
    confirm,
  }),
]);

function areDistinct(ids: (string | undefined)[]): boolean {
  const given = ids.filter((one) => one !== undefined);
  return new Set(given).size === given.length;
}

const block = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("rich_text"), elements: z.array(paragraph).min(1) }),
  z.strictObject({ type: z.literal("context"), elements: z.array(anyText(3000)).min(1).max(10) }),
  z.strictObject({ type: z.literal("section"), text: anyText(3000) }),
  z
    .strictObject({ type: z.literal("actions"), elements: z.array(control).min(1).max(25) })
    .refine(({ elements }) => areDistinct(elements.map((one) => one.action_id)), "an action_id is used twice"),
]);

const blockList = z.array(block).max(50);

/** Why Slack would refuse these blocks, if it would. Kinds of block that this program has no use for are refused too. */
export function blocksProblem(blocks: unknown): { error: string; detail: string } | undefined {
  const issue = blockList.safeParse(blocks).error?.issues[0];
  if (issue)
    return { error: "invalid_blocks", detail: `${issue.message} [json-pointer:/blocks/${issue.path.join("/")}]` };
  const size = JSON.stringify(blocks).length;
  return size > LARGEST_BLOCKS ? { error: "msg_blocks_too_long", detail: `${size} characters of blocks` } : undefined;
}
