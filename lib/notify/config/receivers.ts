import { joined } from "../../core/lists.ts";
import { ROLES } from "../sinks/roles.ts";
import type { PagerConfig } from "./routes.ts";
import type { NotifyConfig } from "./schema.ts";

/** Every pager, ticket tracker and Teams channel. No two have one name. */
export const receiversOf = (config: NotifyConfig): PagerConfig[] =>
  joined(Object.values(ROLES).map(({ section }): PagerConfig[] => config[section] ?? []));
