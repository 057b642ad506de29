// Frozen: deployed tables hold these. Only optional fields and new rows may be added. See test/stored-format.test.ts.
import { rowKind } from "../core/table/row-kind.ts";

export const FORMAT_1 = {
  generations: rowKind<GenerationsV1>("trust", "generations#"),
  backlog: rowKind<boolean>("backlog#", "backlog#"),
  rejected: rowKind<RejectedRecordV1>("rejected", "part#"),
  rejectedBody: rowKind<string>("rejected", "body#"),
};

type GenerationsV1 = { oldest: number; newest: number };

interface RejectedRecordV1 {
  apart?: { parts: number; bytes: number };
  masked?: "was-verified" | "not-verified";
  message: string;
  part: number;
  parts: number;
  body: string;
  reason: string;
  sentAt: number;
  cluster?: string;
  signature?: string;
}
