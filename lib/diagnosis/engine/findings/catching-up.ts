// An agent that returns sends its backlog, and a heartbeat after it. The queue may deliver them in either order, so
// until the cluster's return has held, a lack of reports from the time of its silence proves nothing.
import { minutes } from "../../../core/time.ts";
import type { Case, Clock, FindingRecord } from "./lifecycle.ts";

/** The fingerprint of a cluster's own silence. */
export const SILENCE = "cluster.silent";
export const LOOK_AGAIN_AFTER = minutes(1);

/** Where the watermark stopped, if the silence is still open. */
export const silentSince = (silence: FindingRecord | undefined, { hasWatermark }: Clock): number | undefined =>
  hasWatermark && silence?.finding.status === "open" ? silence.finding.lastSeen : undefined;

export const awaitsBacklog = ({ previous, problems, takesOver }: Case, since: number | undefined): boolean =>
  since !== undefined &&
  !takesOver &&
  previous?.finding.status === "open" &&
  previous.finding.cause !== SILENCE &&
  problems.some(({ state, endsAt }) => state === "silent" && endsAt > since);
