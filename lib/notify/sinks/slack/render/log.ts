import { maskCredentials } from "../../../../core/text/mask.ts";
import type { Target } from "../../../../diagnosis/finding.ts";
import { bold, clip, code, lines, notification, preformatted, richText } from "../blocks.ts";
import type { SlackMessage } from "../port.ts";
import { clusterNames } from "../wording.ts";

/** A thread reply with the end of a crashed container's log. */
export function renderLog({ cluster, object, container }: Target, log: string): SlackMessage {
  const name = clip(container?.name ? `${object.name}/${container.name}` : object.name, 200);
  const where = ` in ${clusterNames([cluster]) || "the cluster"}`;
  return {
    text: notification(`Last log lines of ${name}${where}`),
    blocks: [richText(lines([bold("Last log lines"), " of ", code(name), where]), preformatted(maskCredentials(log)))],
  };
}
