import { expect, test } from "vitest";
import { plain } from "../../lib/core/text/hint.ts";
import { explain } from "../../lib/runtime/simulation/offline.ts";
import { causes, read } from "../support/related.ts";

test.each([
  [
    "admission.invalid-spec",
    "spec.selector cannot be changed",
    'Error: UPGRADE FAILED: cannot patch "cart" with kind Deployment: Deployment.apps "cart" is invalid: spec.selector: Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"app":"cart2"}, MatchExpressions:[]v1.LabelSelectorRequirement(nil)}: field is immutable\n',
  ],
  [
    "admission.invalid-spec",
    "does not serve kind ServiceMonitor",
    'Error: INSTALLATION FAILED: unable to build kubernetes objects from release manifest: resource mapping not found for name: "cart" namespace: "" from "": no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1"\nensure CRDs are installed first\n',
  ],
  [
    "job.backoff-limit",
    "A Job failed",
    "Error: UPGRADE FAILED: pre-upgrade hooks failed: 1 error occurred:\n\t* job cart-migrate failed: BackoffLimitExceeded\n",
  ],
  [
    "admission.invalid-spec",
    "spec.template.spec.containers[0].image is invalid",
    'The Deployment "cart" is invalid: spec.template.spec.containers[0].image: Required value\n',
  ],
  [
    "admission.policy-denied",
    "replicas",
    "The deployments \"cart\" is invalid: : ValidatingAdmissionPolicy 'replicas' with binding 'replicas' denied request: failed expression: object.spec.replicas <= 5\n",
  ],
  [
    "node.not-ready",
    "not ready",
    'Mar 03 12:00:01 n1 kubelet[812]: E0303 12:00:01.100000     812 run.go:72] "command failed" err="failed to run Kubelet: running with swap on is not supported, please disable swap or set --fail-swap-on flag to false"\nMar 03 12:00:01 n1 systemd[1]: kubelet.service: Main process exited, code=exited, status=1/FAILURE\n',
  ],
  [
    "node.disk-full",
    "disk",
    'Mar 03 12:00:01 n1 kubelet[812]: I0303 12:00:01.100000     812 eviction_manager.go:366] "Eviction manager: attempting to reclaim" resourceName="ephemeral-storage"\nMar 03 12:00:02 n1 kubelet[812]: E0303 12:00:02.100000     812 kubelet.go:1466] "Image garbage collection failed multiple times in a row" err="Failed to garbage collect required amount of images. Attempted to free 5102 bytes, but only found 0 bytes eligible to free."\n',
  ],
])("%s: %s", async (cause, title, text) => {
  const { observations, config } = await read(text);
  const { incidents } = await explain(observations, config);
  expect(incidents.map((one) => [one.cause, plain(one.hint.title)])).toEqual([[cause, expect.stringContaining(title)]]);
});

test("each of Helm's joined errors is read, with its own object", async () => {
  const { observations } = await read(
    'Error: INSTALLATION FAILED: server-side apply failed for object shop/a /v1, Kind=Service: services "a" is forbidden: exceeded quota: objects, requested: services=1, used: services=5, limited: services=5\nserver-side apply failed for object shop/cart networking.k8s.io/v1, Kind=Ingress: admission webhook "validate.kyverno.svc-fail" denied the request: nope\n',
  );
  expect(observations.map(({ object }) => `${object.namespace}/${object.name}`)).toEqual(["shop/a", "shop/cart"]);
});

const journal = (minute: number, entry: string, ...below: string[]): string =>
  [`E0303 12:0${minute}:01.100000 812 ${entry}`, ...below]
    .map((line) => `Mar 03 12:0${minute}:01 n1 kubelet[812]: ${line}\n`)
    .join("");

test("a probe's output is read from the lines below its entry", async () => {
  const failed = 'prober.go:1] "Probe failed" probeType="Readiness" pod="shop/web-0" containerName="app" output=<';
  const output = '\ttimeout: failed to connect service ":8080" within 1s';
  const { observations } = await read(journal(0, failed, output, " >"));
  expect(observations).toMatchObject([{ message: `Readiness probe failed: ${output.trim()}` }]);
});

test("a kubelet that starts is no fault, even after it once refused to", async () => {
  const log = [
    'run.go:1] "command failed" err="failed to run Kubelet: running with swap on is not supported"',
    'server.go:1] "Started kubelet"',
    'kubelet.go:1] "Skipping pod synchronization" err="[PLEG is not healthy: pleg has yet to be successful]"',
  ];
  expect(await causes(log.map((entry) => journal(0, entry)).join(""))).toEqual([]);
});

test.each([
  "$ helm upgrade --install cart ./chart -n shop\nError: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress\n",
  "Error: another operation (install/upgrade/rollback) is in progress\n",
])("a pending release is named in %j", async (text) => {
  const { observations, config } = await read(text);
  const { incidents } = await explain(observations, config);
  expect(incidents.map((one) => [one.cause, plain(one.hint.title)])).toEqual([
    ["addon.gitops-failed", "Helm cannot change a release: its last operation has not finished"],
  ]);
});

const pod = { name: "web-0", namespace: "shop" };
const jsonLog = (prefix: string, ...entries: object[]): string =>
  entries.map((entry) => `${prefix}${JSON.stringify({ ts: 1772539201100.25, ...entry })}\n`).join("");
const PREFIX = "Mar 03 12:00:01 n1 kubelet[812]: ";

test.each([PREFIX, ""])("a kubelet's log in JSON format is read after %j", async (prefix) => {
  const log = jsonLog(
    prefix,
    { caller: "kubelet/kubelet.go:2400", msg: "SyncLoop ADD", v: 2, pods: [pod] },
    {
      caller: "kubelet/pod_workers.go:1301",
      msg: "Error syncing pod, skipping",
      pod,
      err: 'failed to "StartContainer" for "app" with CreateContainerConfigError: "secret \\"db\\" not found"',
    },
    {
      caller: "prober/prober.go:107",
      msg: "Probe failed",
      v: 1,
      probeType: "Readiness",
      pod: "shop/web-1",
      containerName: "app",
      output: "not\nready",
    },
    {
      caller: "nestedpendingoperations/nestedpendingoperations.go:348",
      msg: 'Operation for "{volumeName:a}" failed. Error: MountVolume.SetUp failed for volume "tls" (UniqueName: "a") pod "web-0" (UID: "1") : secret "tls" not found\n',
    },
  );
  expect((await read(log)).observations).toMatchObject([
    { object: pod, node: prefix ? "n1" : undefined, message: 'Error: secret "db" not found' },
    { object: { name: "web-1" }, message: "Readiness probe failed: not ready" },
    { object: pod, message: 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found' },
  ]);
});

test("a node's own fault is read in JSON format, unless it is over", async () => {
  const stalled = {
    caller: "kubelet/kubelet.go:1",
    msg: "Skipping pod synchronization",
    err: "container runtime is down",
  };
  const later = { ts: 1772539501100, caller: "kubelet/kubelet.go:2", msg: "SyncLoop ADD", v: 2 };
  expect((await read(jsonLog(PREFIX, stalled))).observations).toMatchObject([{ object: { kind: "Node", name: "n1" } }]);
  expect((await read(jsonLog(PREFIX, stalled, later))).observations).toEqual([]);
});

test("a kubelet's JSON log is read however long it is", async () => {
  const routine = Array.from({ length: 5000 }, () => ({ caller: "kubelet/kubelet.go:2", msg: "SyncLoop ADD", v: 2 }));
  const stalled = { caller: "kubelet/pod_workers.go:1301", msg: "Error syncing pod, skipping", pod };
  const err = 'failed to "StartContainer" for "app" with CreateContainerConfigError: "secret \\"db\\" not found"';
  const log = jsonLog("", ...routine, { ...stalled, err });
  expect(log.length).toBeGreaterThan(256 * 1024);
  expect((await read(log)).observations).toMatchObject([{ object: pod, message: 'Error: secret "db" not found' }]);
});
