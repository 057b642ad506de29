import { contextsOption, kubeconfigOption, type TriageCommand } from "../shared/options.ts";

export function addExplain(program: TriageCommand): void {
  program
    .command("explain")
    .readsInput()
    .description("say what is wrong now, why, and what to run")
    .option("--fresh", "the input was fetched just now, so count the time since its newest date")
    .addOption(contextsOption("read this live cluster of the kubeconfig").conflicts("allContexts"))
    .option("--all-contexts", "read every cluster of the kubeconfig")
    .addOption(kubeconfigOption())
    .examples(
      "kubectl get events,pods,nodes -A -o json | triage explain --cluster prod-eu",
      "kubectl describe pod cart-0 | triage explain",
      "kubectl get gateway edge -o json | triage explain --fresh",
      "triage explain --context prod-eu --context prod-us",
      "triage explain must-gather/",
      "triage explain --json events.json | jq '.incidents[].hint.title'",
    )
    .action(async (files, options) => {
      (await import("../shared/optimise-later.ts")).optimiseLater(1_500_000);
      await (await import("./run.ts")).run(files, options);
    });
}
