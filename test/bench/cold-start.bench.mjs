import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { functionBundle, root } from "../../infra/bundles.mjs";
import { load } from "./load.mjs";
import { median } from "./timing.mjs";

const ROUNDS = 15;
const GOAL = 1.5;

const BARE = `
import { DynamoDBClient, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { SendMessageBatchCommand, SQSClient } from "@aws-sdk/client-sqs";
import * as z from "zod";
export default [new DynamoDBClient(), PutItemCommand, new SQSClient(), SendMessageBatchCommand, z.object({ a: z.string() })];`;

function importMilliseconds(file, env) {
  const script = `const start = process.cpuUsage(); await import("${pathToFileURL(file)}"); const { user, system } = process.cpuUsage(start); console.log((user + system) / 1000)`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { env, stdio: "pipe" }));
}

/** Loading ingest in a new process, against loading a bundle of only the SDK's two clients and zod. Neither makes a call. */
export async function measure({ folder }) {
  const [ingest, bare, config] = [
    join(root, "dist/functions/ingest.mjs"),
    join(folder, "bare.mjs"),
    join(folder, "config.json"),
  ];
  writeFileSync(config, JSON.stringify((await load("config", "lib/runtime/config/schema.ts")).defaultConfig()));
  const { entryPoints: _, external: __, ...options } = functionBundle("bare");
  await build({ ...options, stdin: { contents: BARE, resolveDir: root }, outfile: bare });
  const env = {
    AWS_REGION: "us-east-1",
    AWS_EC2_METADATA_DISABLED: "true",
    TABLE_NAME: "unused",
    WORK_QUEUE_URL: "http://127.0.0.1/unused",
    MASTER_SECRET_PARAMETER: "/unused",
    STACK_NAME: "unused",
    CONFIG_PATH: config,
  };

  const rounds = Array.from({ length: ROUNDS }, () => [importMilliseconds(ingest, env), importMilliseconds(bare, env)]);
  const [ours, floor] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const { size } = statSync(ingest);
  return {
    title: `CPU time of a cold import of ingest, against the bare SDK clients and zod; medians of ${ROUNDS}`,
    lines: [
      `${(ours / floor).toFixed(2)} times (${ours.toFixed(0)} ms against ${floor.toFixed(0)} ms)`,
      `bundle: ${size} bytes`,
    ],
    goal: `at most ${GOAL} times`,
    met: ours / floor <= GOAL,
  };
}
