import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { explanation } from "../../../lib/cli/explain/print.ts";
import { defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { explain } from "../../../lib/runtime/simulation/offline.ts";
import { lines, read } from "../../support/pasted-text.ts";

async function printed(...rows: string[]) {
  const { observations } = read(lines(...rows));
  const config = defaultConfig();
  const input = { events: 0, objects: observations.length, rejected: 0 };
  const output = explanation(await explain(observations, config), { observations, input, notLookedAt: [] }, Date.now());
  return stripVTControlCharacters(output.join("\n"));
}

const PODS = "NAME READY STATUS RESTARTS AGE";

test.each([
  [PODS, "cart-0 0/1 ContainerCreating 0 12h", "kubectl --context east -n default describe pod cart-0"],
  [PODS, "cart-0 0/1 Running 0 12m", "Pod default/cart-0: not ready"],
  ["NAME READY UP-TO-DATE AVAILABLE AGE", "cart 0/3 3 0 3h", "Deployment default/cart: 0 of 3 ready"],
  [PODS, "cart-0 0/1 Error 0 9h", "Pod default/cart-0: "],
  [PODS, "cart-0 0/1 Init:Error 0 9h", "Pod default/cart-0: "],
  [PODS, "cart-0 0/1 ContainerStatusUnknown 0 9h", "Pod default/cart-0: "],
  [PODS, "cart-0 0/1 Terminating 0 9h", "may only be starting or stopping"],
  [PODS, "cart-0 1/1 Running 300 (1m ago) 9h", "restarted 300 times"],
  ["NAME READY UP-TO-DATE AVAILABLE AGE", "cart 1/3 3 1 3h", "Deployment default/cart: 1 of 3 ready"],
  ["NAME DISPLAY VERSION REPLACES PHASE", "db.v1 Db 1.0 Pending", "describe clusterserviceversion db.v1"],
  ["NAME STATUS VOLUME CAPACITY AGE", "data Pending 3h", "describe persistentvolumeclaim data"],
])("what is stuck is not called healthy: %s, %s", async (header, row, wanted) => {
  const text = await printed(header, row);
  expect(text).toContain(wanted);
  expect(text).not.toContain("Nothing is wrong");
});

test.each(["cart-0 0/1 ContainerCreating 0 20s", "cart-0 0/1 Completed 0 2h", "cart-0 0/1 CrashLoopBackOff 9 2h"])(
  "what is starting, done or explained is left out: %s",
  async (row) => expect(await printed(PODS, row)).not.toContain("does not say why"),
);

test("a healthy table is still called healthy", async () => {
  expect(await printed(PODS, "cart-0 1/1 Running 4 (3d ago) 9d", "job-0 0/1 Completed 0 2h")).toMatch(
    /^Nothing is wrong\./,
  );
});
