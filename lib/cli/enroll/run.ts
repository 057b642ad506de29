import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { version } from "../../../package.json";
import { NAMESPACE_NAME } from "../../agent/act/permit.ts";
import { renderManifests } from "../../agent/enroll/manifests.ts";
import { type Values, valuesSchema } from "../../agent/enroll/values.ts";
import { InputError } from "../../core/input-error.ts";
import { AGENT_NAME, AGENT_NAMESPACE } from "../../core/names/agent.ts";
import { expectClusters } from "../../diagnosis/fleet/expected.ts";
import { CLUSTER_NAME_RULE, clusterOfToken, isClusterName } from "../../intake/trust/token.ts";
import { specOf } from "../../runbooks/actions/index.ts";
import { type AllowOptions, allowListOf, checkWayOfActions } from "../shared/allow-list.ts";
import type { Connection } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { printLines, warn } from "../shared/terminal.ts";
import { renderReceiver } from "./alertmanager.ts";

export interface EnrollOptions extends StackOptions, AllowOptions {
  cluster: string;
  alertmanager?: boolean;
  image?: string;
  imagePullSecret?: string;
  namespace?: string;
  lastWords?: boolean;
  logLines?: number;
  customResources?: boolean;
  watchGroup?: string[];
  sqs?: boolean;
  roleArn?: string;
  proxy?: string;
  proxyBypass?: string;
  caFile?: string;
  gatewayUrl?: string;
  queueUrl?: string;
  token?: string;
  existingSecret?: string;
}

/** A name with no host would be pulled from a public registry, where anyone might own it. */
const IMAGE_ON_NODE = `localhost/${AGENT_NAME}:${version}`;
/** `kubectl apply` keeps a copy of each object in an annotation, which holds 256 KiB. */
const LONGEST_CA = 240 * 1024;

export async function run(options: EnrollOptions): Promise<void> {
  const { cluster, namespace = AGENT_NAMESPACE } = options;
  checkFlags(options);
  if (!isClusterName(cluster)) throw new InputError(`a cluster's name is ${CLUSTER_NAME_RULE}; "${cluster}" is not`);

  const values = await completed(await valuesFrom(options), options);
  if (options.alertmanager) return printLines([renderReceiver(values.gatewayUrl, values.token).trimEnd()]);
  if (values.allowActions.length > 0) checkWayOfActions(values.gatewayUrl);
  for (const caveat of caveats(values)) warn(caveat);
  await printLines([renderManifests({ namespace, values }).trimEnd()]);
}

export function checkFlags(options: Omit<EnrollOptions, "cluster">): void {
  // An unset shell variable must not fall back to another stack's address or a default.
  const empty = Object.entries(options).find(([name, given]) => given === "" && name !== "cluster");
  if (empty) throw new InputError(`${flagOf(empty[0])} is empty`);
  if (!NAMESPACE_NAME.test(options.namespace ?? AGENT_NAMESPACE))
    throw new InputError("--namespace must be lower-case letters, digits and dashes");
}

const OTHER_FLAGS: Record<string, string> = { noProxy: "--proxy-bypass", watchGroups: "--watch-group" };

const flagOf = (name: string): string =>
  OTHER_FLAGS[name] ?? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export async function valuesFrom(options: EnrollOptions): Promise<Values> {
  const { cluster, imagePullSecret, existingSecret, gatewayUrl, queueUrl, roleArn, logLines, proxy } = options;
  const { actions: allowActions, namespaces: allowNamespaces } = allowListOf(options);
  const { customResources, watchGroup: watchGroups } = options;
  if (watchGroups && !customResources) throw new InputError("give --watch-group or --no-custom-resources, not both");
  const parsed = valuesSchema.safeParse({
    ...{ cluster, imagePullSecret, existingSecret, gatewayUrl, queueUrl, roleArn, logLines, proxy },
    ...{ allowActions, allowNamespaces, customResources, watchGroups, lastWords: options.lastWords },
    image: options.image ?? IMAGE_ON_NODE,
    token: options.token && checkedToken(options.token, options),
    noProxy: options.proxyBypass,
    ca: options.caFile && (await certificatesIn(options.caFile)),
    // Enforcing `restricted` on somebody's existing namespace could stop its other pods.
    createNamespace: options.namespace === undefined,
  });
  if (parsed.success) return parsed.data;
  throw new InputError(
    parsed.error.issues.map(({ path, message }) => `${flagOf(String(path[0]))} ${message}`).join("\n"),
  );
}

function checkedToken(token: string, { cluster, existingSecret }: EnrollOptions): string {
  if (existingSecret) throw new InputError("give a token or --existing-secret, not both");
  const owner = clusterOfToken(token);
  if (!owner) throw new InputError(`that is not a cluster's token; \`triage token ${cluster}\` prints one`);
  if (owner !== cluster) throw new InputError(`that token is for ${owner}, not for ${cluster}`);
  return token.trim();
}

/** Only the certificates, so that a private key in the same file stays out of the ConfigMap. */
async function certificatesIn(path: string): Promise<string> {
  const text = await readFile(path, "utf8").catch((error: Error) => {
    throw new InputError(`cannot read --ca-file: ${error.message}`);
  });
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]*(-----END CERTIFICATE-----)?/g);
  if (!blocks) throw new InputError(`${path} holds no certificate in PEM form`);
  const certificates = blocks.map((block, index) => {
    try {
      return new X509Certificate(block.replace(/^[ \t]+/gm, "")).toString();
    } catch {
      throw new InputError(`certificate ${index + 1} in ${path} is damaged`);
    }
  });
  const ca = certificates.join("");
  if (ca.length > LONGEST_CA) throw new InputError(`${path} holds over 240 KiB of certificates; give only your own CA`);
  return ca;
}

/** What only the gateway can do is refused before any token is issued. */
export function addressIn(stack: Connection, options: Omit<EnrollOptions, "cluster">): Partial<Values> {
  const { queueUrl, gatewayUrl } = stack;
  if (options.sqs || options.roleArn) return { queueUrl };
  if (gatewayUrl) return { gatewayUrl };
  const instead = options.alertmanager
    ? "Alertmanager has no address to post to; send its alerts through SNS, as docs/3-connect/alertmanager.md says"
    : options.allowAction?.length
      ? "no agent can collect actions; leave out --allow-action, and give --role-arn or --sqs"
      : "the agent must send to the queue; give --role-arn, or --sqs if its pod has an AWS identity already";
  throw new InputError(`this stack's gateway URL is switched off, so ${instead}`);
}

/** Asks the stack for what the flags left out, and only then. */
async function completed(values: Values, options: EnrollOptions): Promise<Values> {
  const hasAddress = values.gatewayUrl || values.queueUrl;
  const hasToken = values.token || values.existingSecret;
  if (hasAddress && hasToken) return values;

  const [{ connect }, { clusterToken }] = await Promise.all([
    import("../shared/connect.ts"),
    import("../../intake/trust/issuer.ts"),
  ]);
  const stack = await connect(options).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message}\nWith --gateway-url and --token, no stack is needed.`);
  });
  const addressed = { ...values, ...(!hasAddress && addressIn(stack, options)) };
  if (values.allowActions.length > 0) checkWayOfActions(addressed.gatewayUrl);
  const token = hasToken ? values.token : await clusterToken(stack, values.cluster);
  await expectClusters(stack, [values.cluster]);
  return { ...addressed, token };
}

export function* caveats({ image, gatewayUrl, queueUrl, allowActions, allowNamespaces }: Values): Generator<string> {
  if (allowNamespaces.length === 0 && allowActions.some((type) => !specOf({ type }).clusterRole)) {
    yield "the agent may act in every namespace; --allow-namespace limits it, and its role.";
  }
  if (image === IMAGE_ON_NODE) {
    yield `no image is published, so the pod starts only on a node that already has ${image}.
Build infra/agent/Dockerfile, push it to your registry, and name it with --image.`;
  }
  const address = gatewayUrl || queueUrl;
  if (/^https?:\/\/(127\.|localhost[:/]|\[::1\])/.test(address)) {
    yield `a pod cannot reach ${address}, which is on this machine.
To try a cluster against a local stack, run \`triage local --context NAME\`.`;
  }
}
