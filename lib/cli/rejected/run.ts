import { SendMessageCommand } from "@aws-sdk/client-sqs";
import { concurrently } from "../../core/concurrently.ts";
import { messageOf } from "../../core/error-message.ts";
import { InputError } from "../../core/input-error.ts";
import { cleanText } from "../../core/text/clean.ts";
import { maskRecord } from "../../core/text/mask-record.ts";
import { counted, number } from "../../core/text/words.ts";
import { clockTime, iso } from "../../core/time.ts";
import { HORIZON } from "../../diagnosis/engine/windows.ts";
import { unreadIn } from "../../intake/formats/unread.ts";
import { parseJson } from "../../intake/json-pieces.ts";
import { bodyOf, dropRejected, listRejected, type Rejected, type Resender, resend } from "../../intake/rejected.ts";
import { MASTER_SECRET, parseSecrets } from "../../intake/trust/master-secret.ts";
import { generationOfSignature, signMessage } from "../../intake/trust/signature.ts";
import { deriveToken, isClusterName } from "../../intake/trust/token.ts";
import { attributesOf } from "../../runtime/aws/send-batches.ts";
import { type Connection, connect } from "../shared/connect.ts";
import { table } from "../shared/layout.ts";
import type { StackOptions } from "../shared/options.ts";
import { oneLine, printJson, printLines, warn } from "../shared/terminal.ts";

export interface RejectedOptions extends StackOptions {
  cluster?: string;
}

const TOO_OLD = "older than the 24-hour horizon: sent again, its events are history, and raise no alert";

const isTooOld = ({ sentAt }: Rejected): boolean => sentAt < Date.now() - HORIZON;

const summary = (message: Rejected): object => ({
  id: message.id,
  sentAt: iso(message.sentAt),
  cluster: message.cluster ?? null,
  bytes: message.bytes,
  reason: message.reason,
  signed: message.signature !== undefined,
  masked: message.masked !== undefined,
  whole: message.whole,
  tooOld: isTooOld(message),
});

const row = (message: Rejected): Record<string, string> => ({
  id: oneLine(message.id),
  "sent (UTC)": clockTime(message.sentAt) + (isTooOld(message) ? " *" : ""),
  cluster: oneLine(message.cluster ?? "-", 60),
  bytes: number(message.bytes),
  reason: oneLine(message.reason, 200),
});

const ofCluster = async ({ table }: Connection, wanted: string | undefined): Promise<Rejected[]> =>
  (await listRejected(table)).filter(({ cluster }) => wanted === undefined || cluster === wanted);

async function withId({ table }: Connection, id: string): Promise<Rejected> {
  const [only, ...others] = id ? await listRejected(table, id) : [];
  if (!only) throw new InputError(`no rejected message has the id "${id}"; \`triage rejected\` lists them`);
  if (others.length > 0) throw new InputError(`${others.length + 1} ids start with "${id}"; give more of it`);
  return only;
}

export async function list(options: RejectedOptions): Promise<void> {
  const messages = await ofCluster(await connect(options), options.cluster);
  if (options.json) return printJson(messages.map(summary));
  if (messages.length === 0)
    return printLines([`Nothing has been set aside${options.cluster ? ` for ${oneLine(options.cluster)}` : ""}.`]);
  await printLines([
    ...table(messages.map(row)),
    "",
    ...(messages.some(isTooOld) ? [`* Now ${TOO_OLD}.`] : []),
    `${counted(messages.length, "message")}. \`triage rejected show ID\` prints one, and \`resend ID\` queues it again.`,
  ]);
}

export async function show(id: string, options: RejectedOptions): Promise<void> {
  const stack = await connect(options);
  const message = await withId(stack, id);
  const { body: stored, whole } = await bodyOf(stack.table, message);
  const body = maskRecord(stored);
  const text = unreadIn(parseJson(body))?.text ?? body;
  if (options.json) return printJson({ ...summary(message), whole, body, text });
  const facts = { ...row(message), "sent (UTC)": clockTime(message.sentAt), reason: oneLine(message.reason) };
  await printLines([
    ...Object.entries(facts).map(([name, value]) => `${name.padEnd(12)}${value}`),
    ...(isTooOld(message) ? [`It is now ${TOO_OLD}.`] : []),
    ...(whole ? [] : ["A part of it is missing."]),
    "",
    cleanText(text, 2 * text.length + 100),
  ]);
}

/** With the attributes that it came with, even those that were its fault, so that it is judged as it was then. */
function enqueue({ sqs, queueUrl }: Connection, message: Parameters<Resender["enqueue"]>[0]): Promise<unknown> {
  const { body, cluster, signature } = message;
  return sqs.send(
    new SendMessageCommand({
      QueueUrl: queueUrl,
      MessageBody: body,
      MessageAttributes: attributesOf({ cluster, signature }),
      MessageGroupId: cluster && isClusterName(cluster) ? cluster : undefined,
    }),
  );
}

/** With the generation that signed it then, so that a token which has been revoked since is still refused. */
async function signAgain(stack: Connection, cluster: string, signature: string, body: string): Promise<string> {
  const generation = generationOfSignature(signature);
  if (!generation) throw new Error("its signature is malformed");
  const [secret] = parseSecrets(await stack.parameters.require(MASTER_SECRET));
  return signMessage(deriveToken(secret, { cluster, generation }), body);
}

type SelectionOptions = RejectedOptions & { all?: boolean };

async function chosen(ids: string[], options: SelectionOptions, verb: string): Promise<[Connection, Rejected[]]> {
  if (ids.length > 0 === Boolean(options.all || options.cluster)) {
    throw new InputError(`say what to ${verb}: either ids, or --all or --cluster NAME`);
  }
  const stack = await connect(options);
  if (ids.length === 0) return [stack, await ofCluster(stack, options.cluster)];
  return [stack, await concurrently([...new Set(ids)], (id) => withId(stack, id))];
}

export async function drop(ids: string[], options: SelectionOptions): Promise<void> {
  const [{ table }, messages] = await chosen(ids, options, "drop");
  await concurrently(messages, (message) => dropRejected(table, message));
  if (options.json) return printJson({ dropped: messages.map(({ id }) => id) });
  await printLines([`Dropped ${counted(messages.length, "message")}.`]);
}

export async function sendAgain(ids: string[], options: SelectionOptions): Promise<void> {
  const [stack, messages] = await chosen(ids, options, "send again");
  const resender: Resender = {
    enqueue: (one) => enqueue(stack, one),
    signAgain: (...what) => signAgain(stack, ...what),
  };
  const sent: Rejected[] = [];
  const failed: { id: string; error: string }[] = [];
  await concurrently(messages, (message) =>
    resend(stack.table, message, resender).then(
      () => sent.push(message),
      (error) => failed.push({ id: message.id, error: messageOf(error) }),
    ),
  );

  const tooOld = sent.filter(isTooOld).map(({ id }) => id);
  for (const { id, error } of failed) warn(`${id} is still set aside: ${error}`);
  for (const id of tooOld) warn(`${id} is now ${TOO_OLD}`);
  for (const { id, masked, signature } of sent) {
    if (masked === "not-verified" && signature) warn(`${id} went unsigned: it is masked, and was never verified`);
  }
  if (failed.length > 0) process.exitCode = 1;
  if (options.json) return printJson({ sent: sent.map(({ id }) => id), tooOld, failed });
  await printLines([`Queued ${counted(sent.length, "message")}. Any that is rejected again comes back with a new id.`]);
}
