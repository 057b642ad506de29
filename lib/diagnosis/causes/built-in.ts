import { alertCauses } from "./alerts/index.ts";
import type { Cause } from "./cause.ts";
import { clusterCauses } from "./cluster-causes.ts";
import { containerCauses } from "./container/index.ts";
import { imageCauses } from "./image/index.ts";
import { lastWordsCauses } from "./last-words/causes.ts";
import { askingForName } from "./nameless.ts";
import { withOverrides } from "./overrides.ts";
import { probeCauses } from "./probe/index.ts";
import { relationCauses } from "./relations/index.ts";
import { volumeCauses } from "./volume/index.ts";

/** In the order in which they are tried. A full disk explains a failed pull or mount, so the cluster's causes lead. */
export const builtInCauses: readonly Cause[] = [
  ...clusterCauses,
  ...volumeCauses,
  ...imageCauses,
  ...containerCauses,
  ...lastWordsCauses,
  ...probeCauses,
  ...relationCauses,
  ...alertCauses,
]
  .map(withOverrides)
  .map(askingForName);
