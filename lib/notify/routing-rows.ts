import { type Conversion, convertedRows, type Rows, storedRows } from "../core/table/rows.ts";
import type { Table } from "../core/table/table.ts";
import { partitionOf } from "../core/work/partition.ts";
import { FORMAT_1, type HoldV1, type PageV1, type SinkSettingsV1 } from "./format-1.ts";
import type { Hold } from "./policy/holds.ts";
import type { Page } from "./policy/paging.ts";
import type { Silence } from "./policy/silence.ts";
import type { Intent } from "./rows.ts";
import type { Waiting } from "./sinks/pager.ts";

export const silenceRows = (table: Table): Rows<Silence> => storedRows(table, FORMAT_1.silence);

/** A digest of the config that the open incidents were last woken for. */
export const configRows = (table: Table): Rows<string> => storedRows(table, FORMAT_1.configDigest);

/** A hold is one item, which has room to name 10,000 members once. */
const NAMED_ONCE: Conversion<Hold, HoldV1> = {
  toStored: ({ objects, ...hold }) => ({
    ...hold,
    counts: objects && Object.keys(hold.members).map((key) => objects[key] ?? 0),
  }),
  fromStored: ({ counts, ...hold }) =>
    counts
      ? { ...hold, objects: Object.fromEntries(Object.keys(hold.members).map((key, n) => [key, counts[n] ?? 0])) }
      : hold,
};

/** Apart from the deliveries, because people write these while a worker holds the incident. */
export const holdRows = (table: Table, fingerprint: string): Rows<Hold> =>
  convertedRows(table, FORMAT_1.hold, NAMED_ONCE, fingerprint);

export const holdId = ({ kind, channel }: Pick<Hold, "kind" | "channel">): string => `${kind}/${channel}`;

export const pageRows = (table: Table, fingerprint: string): Rows<Page> =>
  storedRows<Page & { target?: SinkSettingsV1 }, PageV1>(table, FORMAT_1.page, fingerprint);

export interface WaitingList {
  /** What began to wait by this time has been listed. */
  through: number;
  triedAt: number;
}

export const waitingStore = (table: Table, receiver: string): { entries: Rows<Waiting>; lists: Rows<WaitingList> } => ({
  entries: storedRows(table, FORMAT_1.waiting, `pager/${receiver}`),
  lists: storedRows(table, FORMAT_1.waitingList, `pager/${receiver}`),
});

/** A channel that Slack will not let us post in. */
export interface Outage {
  error: string;
  since: number;
  /** The default channel has been told. */
  noted?: boolean;
}

export const outageRows = (table: Table, channel: string): Rows<Outage> => storedRows(table, FORMAT_1.outage, channel);

export interface DigestState {
  /** The time of day and the zone that it was kept by. */
  schedule: string;
  /** When the last digest that reached every channel was due. */
  doneFor: number;
}

export const DIGEST = partitionOf("digest", "daily");

export const digestStore = (table: Table): { state: Rows<DigestState>; intents: Rows<Intent> } => ({
  state: storedRows(table, FORMAT_1.digest),
  intents: storedRows(table, FORMAT_1.digestIntent),
});
