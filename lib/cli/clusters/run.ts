import { didYouMean } from "../../config/nearest.ts";
import { InputError } from "../../core/input-error.ts";
import { listClusters, retireCluster } from "../../diagnosis/fleet/clusters.ts";
import { neverReported } from "../../diagnosis/fleet/expected.ts";
import { connect } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { oneLine, printJson, printLines, warn } from "../shared/terminal.ts";
import { clusterJson, clusterTable, expectedJson } from "./print.ts";

export async function list(options: StackOptions): Promise<void> {
  const stack = await connect(options);
  const [known, expected] = await Promise.all([listClusters(stack.table), neverReported(stack.table)]);
  const clusters = [
    ...known.map((cluster) => clusterJson(cluster, stack.config)),
    ...expected.map((cluster) => expectedJson(cluster, stack.config)),
  ];
  await (options.json ? printJson(clusters) : printLines(clusterTable(clusters, stack.now())));
}

export async function retire({ cluster, ...options }: StackOptions & { cluster: string }): Promise<void> {
  const stack = await connect(options);
  const known = await listClusters(stack.table);
  const found = known.find(({ name }) => name === cluster);
  const names = [...known, ...(await neverReported(stack.table))].map(({ name }) => name);
  if (!names.includes(cluster)) {
    throw new InputError(`no cluster named "${cluster}" has been enrolled or heard from${didYouMean(cluster, names)}`);
  }
  await retireCluster(stack, cluster);
  if (found?.feed && !found.silence) warn(`${cluster} was still reporting; it comes back unless its agent is removed`);
  const done = `${cluster} is retired. Its token works until \`triage token ${cluster} --revoke\`.`;
  await (options.json ? printJson({ retired: cluster }) : printLines([oneLine(done)]));
}
