import { judgeErrorText } from "./phases.ts";
import { anyMap, many, part, type ResourceKind, type ResourceVerdict } from "./verdict.ts";

/** Each of its pods lists what it could not compile. */
export const gatekeeper: ResourceKind = {
  group: /\.gatekeeper\.sh$/,
  kind: /./,
  verdict: part({ status: part({ byPod: many(anyMap) }) }).transform(({ status }): ResourceVerdict | undefined => {
    for (const [index, { errors }] of status.byPod.entries()) {
      const listed = judgeErrorText({ errors });
      if (listed) return { ...listed, says: `status.byPod[${index}].errors holds an error` };
    }
    return undefined;
  }),
};
