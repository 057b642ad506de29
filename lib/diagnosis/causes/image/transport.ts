import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause } from "../cause.ts";
import { DNS_FAILED, networkFault, REFUSED, SERVER_ERROR, TLS_FAILED } from "../errors.ts";
import { type DraftStep, describe, fix, look, named, podsOnNode, say, theNode, workloadName } from "../hint-kit.ts";
import { transient } from "../timing.ts";
import { withoutNames } from "../wording.ts";
import { endpointOf } from "./reference.ts";
import { pullCause, pullError, pullIsRetried, pullSays, pullTiming } from "./shared.ts";

const registryHost = ({ endpoint, image }: Details): string | undefined => endpoint ?? endpointOf(image, "");

const tryRegistry = (target: Target): DraftStep =>
  target.subject
    ? look(say`Try the registry from ${theNode(target)}; a 401 means that the path works.`, [
        "curl",
        "-v",
        `https://${target.subject}/v2/`,
      ])
    : look("Read which registry the node tried.", describe(target));

function certificateFix(message: string): string {
  if (/HTTP response to HTTPS|first record/.test(message))
    return "The registry speaks plain HTTP on this port. Serve TLS there, or use its TLS port.";
  if (/expired|not yet valid/.test(message))
    return "Renew the registry's certificate. If its dates are right, correct the node's clock.";
  if (/valid for|SANs/.test(message))
    return "Reissue the certificate for this host name, or pull by a name that it lists.";
  return "Give the runtime on every node the CA of the registry, or of the proxy in between.";
}

export const tlsFailed: Cause = {
  ...pullCause,
  id: "image.tls-failed",
  label: "a registry certificate that fails",
  meaning: "The node does not accept the registry's certificate, or the registry speaks plain HTTP.",
  match: pullSays(TLS_FAILED),
  subject: registryHost,
  scope: "subject",
  hint: (target) => ({
    title: say`Images cannot be pulled: TLS to ${named("registry", target.subject)} fails`,
    why: "The node's runtime cannot verify the registry. Usually it uses a private CA, a proxy intercepts the traffic, its certificate has expired, or it speaks plain HTTP.",
    steps: [tryRegistry(target), fix(certificateFix(target.message)), pullIsRetried(target)],
    avoid: "Do not mark the registry insecure: anyone on the path could swap your images.",
  }),
  examples: [
    pullError("tls: failed to verify certificate: x509: certificate signed by unknown authority", {
      subject: "registry.example.com",
    }),
    pullError("remote error: tls: expired certificate"),
  ],
};

const NETWORK_FIXES: Record<string, string> = {
  dns: "Check the host's spelling, then the node's own resolver.",
  refused: "Bring the registry or proxy back, or correct its port.",
  timeout: "Open the nodes' way out: firewall, NAT, or the runtime's proxy setting.",
};

export const registryUnreachable: Cause = {
  ...pullCause,
  id: "image.registry-unreachable",
  label: "an unreachable registry",
  meaning: "The node cannot resolve or connect to the registry, or the registry answers with a server error.",
  match: [
    { reason: "RegistryUnavailable" },
    ...pullSays(
      DNS_FAILED,
      REFUSED,
      SERVER_ERROR,
      /[\]_]: 5\d\d\b|dial tcp(?!:? (?:lookup )?\S{1,260} operation was canceled)|proxyconnect|i\/o timeout|connection timed out|handshake timeout|while (?:waiting for connection|awaiting headers)|timeout awaiting|RegistryUnavailable|registry is (?:temporarily )?unavailable/,
      /(?:Head|Get|Post) "?_"?: (?:(?:unexpected )?EOF|Forbidden|Not Found|Access Denied|authenticationrequired|context deadline|Proxy Authentication|stopped after)/,
    ),
  ],
  details: (clue) => ({ ...pullCause.details(clue), fault: networkFault(clue.read(withoutNames)) }),
  subject: registryHost,
  scope: "subject",
  severity: "critical",
  explains: [...pullCause.explains, "image.pull-interrupted"],
  hint: (target) => ({
    title: say`Images cannot be pulled: ${named("registry", target.subject)} is unreachable`,
    why: "The node gets no usable answer from the registry. It is down, or the node's DNS, proxy or firewall is in the way.",
    steps: [
      tryRegistry(target),
      fix(
        NETWORK_FIXES[target.details.fault ?? ""] ??
          "Check the health of the registry, and of any proxy in front of it.",
      ),
      pullIsRetried(target),
    ],
    avoid: "Do not restart CoreDNS, which pulls do not use, or running pods, which may not come back.",
  }),
  examples: [
    pullError("dial tcp: lookup registry.example.com on 10.0.0.2:53: no such host", {
      subject: "registry.example.com",
    }),
    pullError('Head "https://cache.example.com:5000/v2/shop/cart/manifests/2?ns=registry.example.com": EOF', {
      subject: "cache.example.com:5000",
    }),
    {
      reason: "FailedCreatePodSandBox",
      message:
        'Failed to create pod sandbox: failed to get sandbox image "registry.k8s.io/pause:3.9": dial tcp 10.0.0.9:443: i/o timeout',
      subject: "registry.k8s.io",
    },
    pullError('Head "https://registry.example.com/v2/": stopped after 10 redirects'),
  ],
};

export const pullThrottled: Cause = {
  ...pullCause,
  id: "image.pull-throttled",
  label: "the kubelet's pull limit",
  meaning: "The kubelet holds pulls back, because more were asked for than its own limit allows.",
  match: pullSays(/pull QPS exceeded/),
  severity: "info",
  timing: (details) => transient(pullTiming(details)),
  hint: (target) => ({
    title: say`Pods of ${workloadName(target)} start late: the kubelet is throttling pulls`,
    why: "Many pods started on one node at once and passed the kubelet's own pull rate. The registry is not at fault.",
    steps: [
      look("See how many pods are starting on the node.", podsOnNode(target)),
      fix(
        "It passes by itself. If it keeps coming back, raise registryPullQPS and registryBurst, or use IfNotPresent.",
      ),
    ],
  }),
  examples: [pullError("pull QPS exceeded")],
};

export const pullInterrupted: Cause = {
  ...pullCause,
  id: "image.pull-interrupted",
  label: "interrupted pulls",
  meaning: "A pull starts, but is cancelled, runs out of time or gets a corrupt layer.",
  match: pullSays(
    /context (?:cancell?ed|deadline exceeded)|code = (?:Canceled|DeadlineExceeded)|unexpected EOF|: EOF|(?:request|operation was) canceled|sent GOAWAY|client connection lost|no progress|operation timeout|stream error|short read/,
    /unexpected commit (?:digest|size)|failed size validation|digest (?:mismatch|did not match)|verification failed for digest|invalid (?:checksum|tar header)|gzip: invalid|flate: corrupt|wrong diff id|bad record MAC/i,
  ),
  timing: (details) => transient(pullTiming(details)),
  hint: (target) => ({
    title: say`Pods of ${workloadName(target)} cannot start: their image pull keeps breaking off`,
    why: "The download starts and does not finish intact. Usually the image is too large for a slow link or disk, or a proxy cuts or corrupts it.",
    steps: [
      look("See how long each attempt runs; equal times point to a timeout.", describe(target)),
      fix(
        "Raise the runtime's pull timeout, or serve the image from a nearer mirror. If a digest is wrong, push the image again.",
      ),
    ],
    avoid: "Do not delete the pod: that cancels the pull in progress.",
  }),
  examples: [pullError("rpc error: code = Canceled desc = failed to copy: context canceled")],
};
