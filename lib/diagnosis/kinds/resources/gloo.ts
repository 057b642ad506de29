import { anyMap, part, type ResourceKind, type ResourceVerdict, word } from "./verdict.ts";

/** Older releases write a state's place in this list. `Warning` means that part of the configuration is invalid. */
const STATES = ["Pending", "Accepted", "Rejected", "Warning"];

const report = part({ state: word, reason: word });

export const gloo: ResourceKind = {
  group: /^(?:gateway|gloo|enterprise\.gloo)\.solo\.io$/,
  kind: /./,
  verdict: part({ status: anyMap }).transform(({ status }): ResourceVerdict | undefined => {
    const byController = Object.entries(anyMap.parse(status.statuses));
    const reports = byController.map(([name, own]): [string, unknown] => [`status.statuses.${name}`, own]);
    const verdicts = [["status", status], ...reports].flatMap(([path, own]): ResourceVerdict | [] => {
      const { state: written, reason: message } = report.parse(own);
      const state = STATES[Number(written)] ?? written;
      const says = `${path}.state is ${state}`;
      if (state === "Rejected" || state === "Warning") return { health: "failed", says, message };
      return state ? { health: state === "Accepted" ? "healthy" : "unclear", says } : [];
    });
    return verdicts.find(({ health }) => health === "failed") ?? verdicts[0];
  }),
};
