import { setTimeout as sleep } from "node:timers/promises";
import { type MessageAttributeValue, SendMessageBatchCommand, type SQSClient } from "@aws-sdk/client-sqs";
import pMap from "p-map";

export interface Outgoing {
  body: string;
  delaySeconds?: number;
  /** The sender. It is also the message group, so that SQS lets no cluster's backlog delay another. */
  cluster?: string;
  signature?: string;
}

const MAX_ENTRIES = 10;
const MAX_BATCH_BYTES = 1024 * 1024;
/** Attributes count towards a batch's size. */
const ATTRIBUTE_BYTES = 512;
const ATTEMPTS = 4;

/** Throws unless every message was queued. */
export async function sendAll(client: SQSClient, queueUrl: string, messages: Outgoing[]): Promise<void> {
  await pMap(batchesOf(messages), (batch) => sendBatch(client, queueUrl, batch), { concurrency: 8 });
}

function* batchesOf(messages: Outgoing[]): Generator<Outgoing[]> {
  let batch: Outgoing[] = [];
  let bytes = 0;
  for (const message of messages) {
    const size = Buffer.byteLength(message.body) + (message.cluster ? ATTRIBUTE_BYTES : 0);
    if (batch.length === MAX_ENTRIES || (batch.length > 0 && bytes + size > MAX_BATCH_BYTES)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(message);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

/** A message's attributes, without those that it lacks. */
export function attributesOf(given: Pick<Outgoing, "cluster" | "signature">): Record<string, MessageAttributeValue> {
  const entries = Object.entries(given).filter(([, value]) => value);
  return Object.fromEntries(entries.map(([name, StringValue]) => [name, { DataType: "String", StringValue }]));
}

/** SQS answers 200 even when it refused some entries, and the SDK does not resend those. */
async function sendBatch(client: SQSClient, QueueUrl: string, batch: Outgoing[]): Promise<void> {
  let Entries = batch.map(({ body, delaySeconds, cluster, signature }, index) => ({
    Id: String(index),
    MessageBody: body,
    DelaySeconds: delaySeconds,
    MessageGroupId: cluster,
    MessageAttributes: cluster ? attributesOf({ cluster, signature }) : undefined,
  }));
  for (let attempt = 1; ; attempt++) {
    const { Failed = [] } = await client.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
    const worst = Failed.find((failure) => failure.SenderFault) ?? Failed[0];
    if (!worst) return;
    if (worst.SenderFault || attempt === ATTEMPTS) {
      throw new Error(`SQS refused ${Failed.length} of ${batch.length} messages: ${worst.Message ?? worst.Code}`);
    }
    Entries = Entries.filter((entry) => Failed.some((failure) => failure.Id === entry.Id));
    await sleep(25 * 2 ** attempt);
  }
}
