import type { TriageCommand } from "../shared/options.ts";

export function addClusters(program: TriageCommand): void {
  const clusters = program
    .command("clusters")
    .description("list the clusters that were enrolled or heard from, or retire one")
    .groupOptions()
    .examples("triage clusters --region eu-west-1", "triage clusters retire edge-7 --stage prod")
    .action(async (options) => (await import("./run.ts")).list(options));

  clusters
    .command("retire")
    .description("forget a cluster that is gone for good; its open problems go quiet")
    .argument("<cluster>", "the cluster's name")
    .action(async (cluster) => (await import("./run.ts")).retire({ ...clusters.opts(), cluster }));
}
