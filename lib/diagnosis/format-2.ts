// Frozen: deployed tables hold these. Only optional fields and new rows may be added. See test/stored-format.test.ts.

import { rowKind } from "../core/table/row-kind.ts";
import type { ProgressSignalV1 } from "./format-1.ts";

export const FORMAT_2 = {
  /** Batches lie among format 1's single signals, so that a release which would miss them stops instead. */
  progress: rowKind<ProgressBatchV2 | ProgressSignalV1>("cluster#", "progress#", 2),
  cursors: rowKind<{ namespace: string; at: number }[]>("cluster#", "cursors#", 2),
};

type ProgressBatchV2 = { at: number; signals: ProgressSignalV1[]; expiries?: number[] };
