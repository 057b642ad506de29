import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../../core/digest.ts";
import { InputError } from "../../core/input-error.ts";
import { type Rows, storedRows } from "../../core/table/rows.ts";
import { hours, minutes, seconds } from "../../core/time.ts";
import type { PrivateReply } from "../../notify/sinks/slack/response-url.ts";
import { answerClick, privately } from "./clicks.ts";
import { answerCommand } from "./commands.ts";
import { FORMAT_1 } from "./format-1.ts";
import { decodeInteraction, type Interaction } from "./interaction.ts";
import type { InteractPorts } from "./ports.ts";

/** Later than this, the person has moved on and would not expect it to take effect. */
const TOO_LATE = minutes(15);
const BEFORE_SECOND_TRY = seconds(1);

/** A click claims its own second and the next, so that of two in quick succession exactly one gets both. */
function claimsOf({ ask, user, channel, at, trigger }: Interaction): string[] {
  if (!("incident" in ask)) return [trigger];
  return [at, at + seconds(1)].map((second) => JSON.stringify([user.id, channel.id, ask, second]));
}

async function isFirst({ table, now }: InteractPorts, interaction: Interaction, delivery: string): Promise<boolean> {
  const claims: Rows<number> = storedRows(table, FORMAT_1.claim);
  for (const key of claimsOf(interaction)) {
    if (!(await claims.claim(digest(key, 24), interaction.at, delivery, now() + hours(1)))) return false;
  }
  return true;
}

async function replyTo(
  ports: InteractPorts,
  interaction: Interaction,
  delivery: string,
): Promise<PrivateReply | undefined> {
  const { ask, at } = interaction;
  try {
    if (!(await isFirst(ports, interaction, delivery))) return undefined;
    if (ports.now() - at > TOO_LATE)
      return privately("That reached a worker too late, so it was not acted on. Try again.");
    return await ("incident" in ask ? answerClick(ports, interaction, ask) : answerCommand(ports, interaction, ask));
  } catch (error) {
    if (error instanceof InputError) return privately(`That was refused: ${error.message.replace(/(?<![?.])$/, ".")}`);
    ports.log.error("could not answer a request from Slack", { ask: ask.kind, error });
    return privately("That failed, and may not have taken effect. Try again; the work function's log has the error.");
  }
}

/**
 * Does what a person asked, and tells them. It never throws: the queue would retry only after minutes, and a person
 * does so at once. `delivery` is the queue message's id, which may go again after a crash; every action bears repeating.
 */
export async function answer(ports: InteractPorts, interaction: Interaction, delivery: string): Promise<void> {
  const reply = await replyTo(ports, interaction, delivery);
  if (!reply) return;
  const send = (): Promise<void> => ports.reply(interaction.responseUrl, reply);
  await send()
    // Only a private answer may be repeated.
    .catch((error: unknown) =>
      reply.placement === "channel" ? Promise.reject(error) : sleep(BEFORE_SECOND_TRY).then(send),
    )
    .catch((error: unknown) => ports.log.error("Slack did not take an answer", { ask: interaction.ask.kind, error }));
}

/** Answers the interactions in a batch of the work queue. */
export async function answerAll(ports: InteractPorts, records: { messageId: string; body: string }[]): Promise<void> {
  const asked = records.map(({ messageId, body }) => ({ messageId, interaction: decodeInteraction(body) }));
  await Promise.all(asked.map(({ messageId, interaction }) => interaction && answer(ports, interaction, messageId)));
}
