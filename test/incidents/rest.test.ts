import { expect, test } from "vitest";
import { seconds } from "../../lib/core/time.ts";
import { CURRENT } from "../../lib/core/work/partition.ts";
import { reconcile } from "../../lib/core/work/reconcile.ts";
import { readUnlessResting, wakeIncident } from "../../lib/incidents/rest.ts";
import { incidentStore } from "../../lib/incidents/rows.ts";
import { START, timeline } from "../support/timeline.ts";

test.each([true, false])(
  "a member that comes while a worker with a fast clock reads is not left unread (large: %s)",
  async (isLarge) => {
    const { ports } = timeline();
    const rest = { until: START + seconds(10), isLarge };
    await incidentStore(ports.table, "fault").rest.put(CURRENT, rest);
    await wakeIncident(ports, "fault", rest);

    const worker = { ...ports, now: () => rest.until };
    let passes = 0;
    await reconcile(worker, "incident#fault", async () => {
      await readUnlessResting(worker, "fault", ports.notifyMemory.members);
      if (passes++ === 0) await wakeIncident(ports, "fault", rest);
      return undefined;
    });
    const isStillDue = (await ports.table.workItem("incident#fault"))?.dueAt !== undefined;
    expect({ passes, isStillDue }).toEqual(
      isLarge ? { passes: 1, isStillDue: true } : { passes: 2, isStillDue: false },
    );
  },
);
