import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/input-error.ts";
import { seconds } from "../../core/time.ts";
import {
  clusterToken,
  finishClusterRotation,
  finishMasterRotation,
  masterSecrets,
  revokeCluster,
  rotateCluster,
  rotateMasterSecret,
} from "../../intake/trust/issuer.ts";
import { GENERATIONS_KEPT, NEW_SECRET_KNOWN, SECRETS_KEPT } from "../../intake/trust/verifier.ts";
import { type Connection, connect } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { printLines, warn } from "../shared/terminal.ts";

export interface TokenOptions extends StackOptions {
  cluster?: string;
  rotate?: boolean;
  finish?: boolean;
  revoke?: boolean;
  master?: boolean;
}

export async function run(options: TokenOptions): Promise<void> {
  const { cluster, master } = options;
  if (cluster === undefined && !master) throw new InputError("name a cluster, or give --master");
  if (cluster !== undefined && master) throw new InputError("--master is about every cluster, so it takes no name");
  const stack = await connect(options);
  await printLines([cluster === undefined ? await onMaster(stack, options) : await onCluster(stack, cluster, options)]);
}

const within = (time: number): string => `within ${time / seconds(1)} seconds`;

/** Where a token is printed it is alone on standard output, for `$(triage token ...)`. */
async function onCluster(stack: Connection, cluster: string, options: TokenOptions): Promise<string> {
  if (options.revoke) {
    if (!(await revokeCluster(stack, cluster))) warn(`${cluster} has never been given a token; is it spelt right?`);
    return `${cluster} is revoked. Its tokens are refused ${within(GENERATIONS_KEPT)}.`;
  }
  if (options.finish) {
    await finishClusterRotation(stack, cluster);
    return `The older token of ${cluster} is refused ${within(GENERATIONS_KEPT)}.`;
  }
  const { token, overlaps } = options.rotate
    ? await rotateCluster(stack, cluster)
    : { token: await clusterToken(stack, cluster), overlaps: false };
  if (overlaps)
    warn("the old token still works; once this one is in use, run this again with --finish in place of --rotate");
  const { gatewayUrl, queueUrl } = stack;
  return options.json ? JSON.stringify({ cluster, token, gatewayUrl: gatewayUrl || null, queueUrl }) : token;
}

async function onMaster(stack: Connection, { rotate, finish }: TokenOptions): Promise<string> {
  if (finish) {
    await finishMasterRotation(stack);
    return `Tokens from the older master secret are refused ${within(SECRETS_KEPT)}.`;
  }
  if (rotate) {
    await rotateMasterSecret(stack);
    // So that a token printed next is accepted at its first use.
    await sleep(NEW_SECRET_KNOWN);
  }
  const [, previous] = await masterSecrets(stack);
  return previous
    ? "Tokens from two master secrets are accepted. Give every cluster its new token, then run --master --finish."
    : "The master secret is in place.";
}
