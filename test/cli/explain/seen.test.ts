import { expect, test } from "vitest";
import { explanation } from "../../../lib/cli/explain/print.ts";
import { explain } from "../../../lib/runtime/simulation/offline.ts";
import { ago, object, read } from "../../support/related.ts";

test.each([
  [undefined, "start unknown; created 2026-03-01 12:00"],
  [ago(7200), "since 2026-03-03 10:00"],
])("a condition dated %s is shown as %j", async (lastTransitionTime, words) => {
  const conditions = [{ type: "Ready", status: "False", reason: "SyncFailed", message: "failed", lastTransitionTime }];
  const topic = object(
    "example.com/v1",
    "Topic",
    "orders",
    { status: { conditions } },
    { creationTimestamp: ago(172_800) },
  );
  const evidence = await read([topic]);
  expect(explanation(await explain(evidence.observations, evidence.config), evidence, Date.now()).join("\n")).toContain(
    words,
  );
});
