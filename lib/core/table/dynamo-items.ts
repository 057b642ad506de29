import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { pack, unpack } from "./packing.ts";
import { RECORD_VERSION, type Row, type RowKey } from "./table.ts";

export type Item = Record<string, AttributeValue>;

/** Keeps rows apart from the work item, whatever their sort key. */
export const ROW_PREFIX = "r#";

export const text = (value: string): AttributeValue => ({ S: value });
export const number = (value: number): AttributeValue => ({ N: String(value) });

export const rowKey = ({ partition, sort }: RowKey): Item => ({ pk: text(partition), sk: text(ROW_PREFIX + sort) });
/** "head" is the stored name of a work item. */
export const workItemKey = (partition: string): Item => ({ pk: text(partition), sk: text("head") });

/** Shorter text gains little from packing, and stays readable in the console. */
const PACKED_FROM = 200;

const contextOf = ({ partition, sort, stamp = "" }: Omit<Row<unknown>, "value">): string => partition + sort + stamp;

export function toItem<T>(row: Row<T>): Item {
  const json = JSON.stringify(row.value);
  return {
    ...rowKey(row),
    v: number(row.version ?? 1),
    ...(json.length < PACKED_FROM ? { json: text(json) } : { packed: { B: pack(json, contextOf(row)) } }),
    ...(row.stamp !== undefined && { stamp: text(row.stamp) }),
    // DynamoDB's time to live is in seconds.
    ...(row.expiresAt !== undefined && {
      expiresAt: number(row.expiresAt),
      ttl: number(Math.ceil(row.expiresAt / 1000)),
    }),
  };
}

export function toRow<T>(item: Item): Row<T> {
  checkVersion(item);
  const row = {
    partition: textOf(item, "pk"),
    sort: textOf(item, "sk").slice(ROW_PREFIX.length),
    ...(item.stamp && { stamp: item.stamp.S }),
    ...(Number(item.v?.N) > 1 && { version: Number(item.v?.N) }),
    ...(item.expiresAt && { expiresAt: Number(item.expiresAt.N) }),
  };
  const json = item.packed?.B ? unpack(item.packed.B, contextOf(row)) : textOf(item, "json");
  return { ...row, value: JSON.parse(json) as T };
}

/** After a rollback, older code must not act on records that it would misread. */
export function checkVersion(item: Item): void {
  const version = Number(item.v?.N);
  if (version > RECORD_VERSION) {
    throw new Error(
      `${describe(item)} has record version ${version}, but this release reads up to ${RECORD_VERSION}. Deploy the newer release again.`,
    );
  }
}

export function textOf(item: Item, attribute: string): string {
  const value = item[attribute]?.S;
  if (value === undefined) throw new Error(`${describe(item)} has no "${attribute}" attribute.`);
  return value;
}

const describe = (item: Item): string => `The item ${item.pk?.S} ${item.sk?.S}`;
