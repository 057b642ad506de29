// Frozen: deployed tables hold these. Only optional fields and new rows may be added. See test/stored-format.test.ts.

import { rowKind } from "../core/table/row-kind.ts";

export const FORMAT_2 = {
  /** It takes the place of format 1's time, so that a release which would miss the shards stops instead. */
  rest: rowKind<number | { until: number; isLarge: boolean }>("incident#", "rest#", 2),
};
