// test/deploy runs this again on Lambda's Node, whose major version it gives in LAMBDA_NODE.
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { stuckCatalog } from "../../lib/cli/demo/recording.ts";
import { minutes } from "../../lib/core/time.ts";
import { deriveToken } from "../../lib/intake/trust/token.ts";
import { readSelfCheck } from "../../lib/notify/self-check/self-check.ts";
import { personIn } from "../support/slack-person.ts";
import { stuckStack } from "../support/stuck-stack.ts";

const patiently = { timeout: 90_000, interval: 200 };

test("each function's bundle does its job, and logs no warning", async () => {
  expect(process.version).toMatch(new RegExp(`^v${process.env.LAMBDA_NODE ?? "\\d+"}\\.`));
  const stack = await stuckStack();
  onTestFinished(stack.close);

  const token = deriveToken(stack.masterSecret, { cluster: "east", generation: 1 });
  const { status } = await fetch(stack.gatewayUrl, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/gzip", "content-encoding": "gzip" },
    body: gzipSync(JSON.stringify(stuckCatalog("east", Date.now() - minutes(1)))),
  });
  expect(status).toBe(200);
  await expect.poll(stack.shown, patiently).toContain("east");

  await personIn(stack, "UANA").click("Acknowledge");
  await expect.poll(stack.shown, patiently).toContain("Acknowledged by @uana");
  await expect.poll(() => readSelfCheck(stack.table), patiently).toMatchObject({ workedAt: expect.any(Number) });
  // A busy machine can miss a deadline, and the work is then tried again.
  const isLate = (log) => /Timed out after|did not answer within/.test(JSON.stringify(log));
  expect(stack.logs.filter((log) => log.level !== "INFO" && !isLate(log))).toEqual([]);
}, 400_000);
