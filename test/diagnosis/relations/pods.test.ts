import { describe, expect, test } from "vitest";
import {
  ago,
  causes,
  clusterWide,
  deployment,
  event,
  found,
  node,
  object,
  pending,
  pod,
  ports,
  read,
  service,
  variables,
} from "../../support/related.ts";

describe("probes", () => {
  const grpc = (port, more) => ({ grpc: { port }, ...more });
  const http = (port) => ({ httpGet: { port } });
  const refused = (type, port) => `${type} probe failed: dial tcp 10.1.0.7:${port}: connect: connection refused`;

  function killed(container, message, { lasted = 30, ready = true } = {}) {
    const terminated = { reason: "Error", exitCode: 143, startedAt: ago(10 + lasted), finishedAt: ago(10) };
    const status = { ready, restartCount: 2, state: { running: { startedAt: ago(10) } }, lastState: { terminated } };
    const one = pod("cart", { ports: ports(7070), ...container }, { status, age: 100 });
    return [
      one,
      event(one, "Unhealthy", message),
      event(one, "Killing", "Container app failed liveness probe, will be restarted", 2),
    ];
  }

  function unready(container, message, age = 90) {
    const one = pod("cart", { ports: ports(7070), ...container }, { status: { ready: false }, age });
    return [one, event(one, "Unhealthy", message)];
  }

  test("a liveness probe on the wrong port", async () => {
    const [first, ...rest] = await found(
      killed({ livenessProbe: grpc(8080), readinessProbe: grpc(7070) }, refused("Liveness", 8080)),
    );
    expect(first).toMatchObject({ cause: "probe.wrong-port", symptoms: ["probe.refused", "probe.restarted"] });
    expect(first.fix).toContain('"livenessProbe":{"grpc":{"port":7070}}');
    expect(rest).toEqual([]);
  });

  test.each([
    [
      "probe.wrong-port",
      unready({ readinessProbe: http(7071), livenessProbe: http(7070) }, refused("Readiness", 7071)),
    ],
    [
      "probe.wrong-port",
      [...unready({ readinessProbe: http(7071) }, refused("Readiness", 7071)), service("cart", { port: 7070 })],
    ],
    [
      "probe.wrong-protocol",
      unready(
        { readinessProbe: http(7070), livenessProbe: grpc(7070) },
        'Readiness probe failed: Get "http://10.1.0.7:7070/": EOF',
      ),
    ],
    [
      "probe.wrong-protocol",
      unready(
        { readinessProbe: http(7070) },
        'Readiness probe failed: Get "http://10.1.0.7:7070/": malformed HTTP response "\\x00"',
      ),
    ],
    [
      "probe.wrong-protocol",
      killed(
        { livenessProbe: grpc(7070), readinessProbe: http(7070) },
        'Liveness probe failed: timeout: failed to connect service "10.1.0.7:7070" within 1s',
      ),
    ],
    [
      "probe.too-early",
      killed({ livenessProbe: grpc(7070, { periodSeconds: 1, failureThreshold: 1 }) }, refused("Liveness", 7070), {
        lasted: 3,
        ready: false,
      }),
    ],
    [
      "probe.too-early",
      killed(
        {
          livenessProbe: grpc(7070, { periodSeconds: 1, failureThreshold: 1 }),
          readinessProbe: { tcpSocket: { port: 7070 }, initialDelaySeconds: 20 },
        },
        refused("Liveness", 7070),
        { lasted: 3, ready: false },
      ),
    ],
  ])("%s, case %#", async (cause, items) => {
    expect(await causes(items)).toEqual([cause]);
  });

  test.each([
    ["HTTPS", "http: server gave HTTP response to HTTPS client", "HTTP"],
    ["HTTP", String.raw`malformed HTTP response "\x15\x03\x01\x00\x02\x02"`, "HTTPS"],
  ])("a probe in %s is given the scheme that the port answers in", async (scheme, error, meant) => {
    const probes = {
      readinessProbe: { httpGet: { port: 7070, scheme } },
      livenessProbe: { tcpSocket: { port: 7070 } },
    };
    const message = `Readiness probe failed: Get "${scheme.toLowerCase()}://10.1.0.7:7070/": ${error}`;
    const [{ fix }] = await found(unready(probes, message));
    expect(fix).toContain(`"readinessProbe":{"httpGet":{"port":7070,"scheme":"${meant}"}}`);
  });

  test.each([
    [
      "a web server that hangs up",
      unready(
        {
          ports: ports({ containerPort: 7070, name: "http" }),
          readinessProbe: http(7070),
          livenessProbe: { tcpSocket: { port: 7070 } },
        },
        'Readiness probe failed: Get "http://10.1.0.7:7070/": EOF',
      ),
    ],
    [
      "both probes on an undeclared port while it starts",
      unready({ readinessProbe: http(8081), livenessProbe: http(8081) }, refused("Readiness", 8081), 25),
    ],
    [
      "a slow start, where two probes agree on an undeclared port",
      [
        ...unready({ readinessProbe: http(8081), livenessProbe: http(8081) }, refused("Readiness", 8081), 200),
        service("cart", { port: 7070 }),
      ],
    ],
    [
      "an undeclared port that answers",
      unready(
        { readinessProbe: http(8081), livenessProbe: http(7070) },
        "Readiness probe failed: HTTP probe failed with statuscode: 503",
      ),
    ],
    [
      "a port that a flag names",
      unready(
        { args: ["--health=:8081"], readinessProbe: http(8081), livenessProbe: http(7070) },
        refused("Readiness", 8081),
      ),
    ],
    ["a kill after a long run", killed({ livenessProbe: http(7070) }, refused("Liveness", 7070), { lasted: 900 })],
  ])("the probe is not blamed for %s", async (_, items) => {
    expect((await causes(items)).filter((cause) => /wrong|early/.test(cause))).toEqual([]);
  });
});

describe("scheduling", () => {
  const message =
    "0/3 nodes are available: 1 node(s) were unschedulable, 2 node(s) didn't match Pod's node affinity/selector.";
  const nodeSelector = { pool: "gpu" };
  const affinity = {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key: "pool", operator: "Exists" }] }],
      },
    },
  };
  const cordoned = { unschedulable: true };
  const tainted = { taints: [{ key: "reserved", value: "ml", effect: "NoSchedule" }] };

  test.each([
    [{ nodeSelector }, cordoned, "schedule.no-nodes", "kubectl uncordon n2"],
    [{ affinity }, cordoned, "schedule.no-nodes", "kubectl uncordon n2"],
    [{ nodeSelector }, tainted, "schedule.untolerated-taint", "kubectl -n shop edit deployment/cart"],
    [
      { nodeSelector },
      { taints: [{ key: "example.com/agent-not-ready", effect: "NoSchedule" }] },
      "schedule.untolerated-taint",
      undefined,
    ],
    [{ nodeSelector: { pool: "arm" } }, tainted, "schedule.node-affinity", undefined],
    [
      { nodeSelector, tolerations: [{ key: "reserved", operator: "Exists" }] },
      tainted,
      "schedule.node-affinity",
      undefined,
    ],
  ])("%j on a node with %j is %s", async (spec, nodeSpec, cause, fix) => {
    const waiting = pending("cart", spec, message);
    const items = [
      waiting,
      event(waiting, "FailedScheduling", message),
      node("n1"),
      node("n2", nodeSelector, nodeSpec),
    ];
    expect(await found(items)).toMatchObject([{ cause, fix }]);
  });

  test("the scheduler's word stands while some nodes are not shown", async () => {
    expect(await causes([pending("cart", { nodeSelector }, message), node("n2", nodeSelector, cordoned)])).toEqual([
      "schedule.node-affinity",
    ]);
  });

  test("pods that no scheduler answers are one problem", async () => {
    expect(await causes([pod("web"), pending("cart", {}), pending("ads", {})])).toEqual(["schedule.scheduler-down"]);
  });

  test("a scheduler's name that nothing answers to", async () => {
    const items = [pod("batch-scheduler"), pending("cart", { schedulerName: "bacth" }, undefined, 900)];
    expect(await causes(items)).toEqual(["schedule.scheduler-down"]);
  });

  test.each([
    ["a well-known queue", [pending("cart", { schedulerName: "volcano" }, undefined, 900)]],
    [
      "the only pod of a scheduler that runs",
      [pod("batch-scheduler"), pending("cart", { schedulerName: "batch" }, undefined, 900)],
    ],
    ["a new pod", [pending("cart", {}, undefined, 5)]],
    ["a scheduler that has placed a later pod", [pending("cart", {}), pod("web", {}, { age: 30 })]],
    [
      "a batch scheduler's queue",
      [
        pending("cart", { schedulerName: "batch" }, undefined, 900),
        pod("web", {}, { spec: { schedulerName: "batch" } }),
      ],
    ],
  ])("nothing is wrong with %s", async (_, items) => expect(await causes(items)).toEqual([]));
});

const volume = (spec = {}, phase = "Available") =>
  clusterWide("v1", "PersistentVolume", "disk", {
    spec: { capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"], ...spec },
    status: { phase },
  });

describe("claims", () => {
  const claim = (spec = {}) =>
    object(
      "v1",
      "PersistentVolumeClaim",
      "data",
      {
        spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1024Mi" } }, ...spec },
        status: { phase: "Pending" },
      },
      { creationTimestamp: ago(120) },
    );
  const storageClass = (provisioner, volumeBindingMode) =>
    clusterWide("storage.k8s.io/v1", "StorageClass", "local", { provisioner, volumeBindingMode });
  const local = { storageClassName: "local" };
  const small = volume({ ...local, capacity: { storage: "500M" } });

  test.each([
    [claim({ resources: { requests: { storage: "2Gi" } } }), volume(), "holds 1Gi, and the claim asks for 2Gi"],
    [claim({ accessModes: ["ReadWriteMany"] }), volume(), "offers RWO, and the claim asks for RWX"],
    [claim({ selector: { matchLabels: { disk: "ssd" } } }), volume(), "does not meet the claim's selector on disk"],
    [claim(), volume({ claimRef: { namespace: "shop", name: "other" } }, "Bound"), "belongs to claim shop/other"],
    [claim(), volume({ claimRef: { namespace: "shop", name: "data" } }, "Released"), "is Released"],
    [claim({ volumeName: "disk" }), volume(local), "has class local, and the claim has no class"],
    [claim({ volumeName: "dsik" }), volume(), "names volume dsik, which is not among"],
  ])("case %#", async (asked, offered, why) => {
    const refusal = event(
      asked,
      "FailedBinding",
      "no persistent volumes available for this claim and no storage class is set",
    );
    expect(await found([asked, offered, refusal])).toMatchObject([
      { cause: "volume.claim-mismatch", why: expect.stringContaining(why) },
    ]);
  });

  test.each([
    ["1Gi", `kubectl patch persistentvolume disk -p '{"spec":{"claimRef":null}}'`],
    ["2Gi", undefined],
  ])("a released volume is freed only if it would fit %s", async (storage, fix) => {
    const released = volume({ claimRef: { namespace: "shop", name: "old" } }, "Released");
    expect(await found([claim({ resources: { requests: { storage } } }), released])).toMatchObject([{ fix }]);
  });

  test("the controller's own word on a named volume is the same problem", async () => {
    const asked = claim({ volumeName: "disk" });
    const refusal = event(
      asked,
      "VolumeMismatch",
      'Cannot bind to requested volume "disk": storageClassName does not match',
    );
    expect(await found([asked, volume(local), refusal])).toMatchObject([
      { cause: "volume.claim-mismatch", why: expect.stringContaining("has class local") },
    ]);
  });

  test("a class that is gone, while the volumes that it made are in use", async () => {
    const made = volume({ storageClassName: "fast", claimRef: { namespace: "shop", name: "old" } }, "Bound");
    made.metadata.name = "pvc-0a1b2c3d-1111-2222-3333-444455556666";
    const items = [claim({ storageClassName: "fast" }), made, storageClass("disk.example.com")];
    expect(await causes(items)).toEqual(["volume.class-missing"]);
  });

  test("a claim with no class, where a class would provision and the only volume is in use", async () => {
    const asked = claim();
    const message = "no persistent volumes available for this claim and no storage class is set";
    const taken = volume({ claimRef: { namespace: "shop", name: "other" } }, "Bound");
    const items = [asked, taken, storageClass("disk.example.com"), event(asked, "FailedBinding", message)];
    expect(await causes(items)).toEqual(["volume.class-missing"]);
  });

  const usesData = { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] };
  test.each([
    ["no pod uses it", [pod("web")], []],
    ["a pod waits for it", [pending("db", usesData, undefined, 5)], ["volume.claim-pending"]],
    ["no pods are shown", [], ["volume.claim-pending"]],
  ])("an old claim whose class waits for a pod, where %s", async (_, pods, expected) => {
    const old = claim(local);
    old.metadata.creationTimestamp = ago(7200);
    expect(await causes([old, storageClass("disk.example.com", "WaitForFirstConsumer"), ...pods])).toEqual(expected);
  });

  test("a class that is not among those listed", async () => {
    expect(await causes([claim({ storageClassName: "fast" }), storageClass("disk.example.com")])).toEqual([
      "volume.class-missing",
    ]);
  });

  test.each([
    ["a volume that fits", [claim(), volume()]],
    ["a class that provisions", [claim(local), small, storageClass("disk.example.com")]],
    [
      "a claim that waits for its first pod",
      [claim(local), small, storageClass("kubernetes.io/no-provisioner", "WaitForFirstConsumer")],
    ],
    ["a class that is not shown", [claim(local), small]],
  ])("nothing is wrong with %s", async (_, items) => expect(await causes(items)).toEqual([]));
});

describe("quotas", () => {
  const quota = (resource, used, hard) =>
    object("v1", "ResourceQuota", "limits", { status: { used: { [resource]: used }, hard: { [resource]: hard } } });
  const web = [pod("web", { env: variables({ CART_ADDR: "cart:7070" }) }), service("web", { port: 80 })];
  const cart = [pod("cart", { ports: ports(7070) }), deployment("cart", 1)];
  const waiting = pending("db", {}, '0/1 nodes are available: persistentvolumeclaim "data" not found.');
  const inUse = (storageClassName) =>
    object("v1", "PersistentVolumeClaim", "logs", { spec: { storageClassName }, status: { phase: "Bound" } });
  const onFast = "fast.storageclass.storage.k8s.io/persistentvolumeclaims";

  test.each([
    [[...web, ...cart, quota("services", "1", "1")], ["admission.quota"]],
    [[...web, ...cart, quota("services", "1", "2")], ["service.address-unknown"]],
    [[...web, pod("worker", { ports: ports(9000) }), quota("services", "1", "1")], []],
    [[waiting, quota("persistentvolumeclaims", "0", "0")], ["admission.quota"]],
    [[waiting, inUse("fast"), quota(onFast, "1", "1")], ["admission.quota"]],
    [[waiting, inUse("slow"), quota(onFast, "0", "0")], ["schedule.claim-unbound"]],
    [[waiting, volume(), quota("requests.storage", "0", "500Mi")], ["admission.quota"]],
    [[waiting, volume(), quota("requests.storage", "0", "5Gi")], ["schedule.claim-unbound"]],
  ])("case %#", async (items, expected) => expect(await causes(items)).toEqual(expected));

  const serving = { ports: ports(8080), readinessProbe: { httpGet: { port: 8080 } } };
  const amongServed = (name, container, metadata) => [
    ...["a", "b", "c"].flatMap((app) => [pod(app), service(app, { port: 80 }, {}, metadata)]),
    ...[pod(name, container), deployment(name, 1), quota("services", "3", "3")],
  ];

  test.each(["mail", "mail-worker"])("of %s, which nothing calls, no more is claimed than is known", async (name) => {
    expect(await found(amongServed(name, serving))).toMatchObject([
      { cause: "admission.quota", why: expect.stringContaining("nothing shows that one was applied or is called") },
    ]);
  });

  test("that guess is for whoever asks, and is no fault to an agent or a replay", async () => {
    const guesses = async (isSnapshot) =>
      (await read(amongServed("mail", serving), isSnapshot)).observations.flatMap(({ relations = [] }) => relations);
    expect(await guesses(true)).toMatchObject([{ cause: "admission.quota" }]);
    expect(await guesses(false)).toEqual([]);
  });

  test.each([
    ["only declares a port", { ports: ports(8080) }],
    ["has a port for its liveness probe", { ports: ports(8080), livenessProbe: { httpGet: { port: 8080 } } }],
    ["has a port for its health", { ...serving, ports: ports({ name: "health", containerPort: 8080 }) }],
    ["came while the quota had room", serving, { creationTimestamp: ago(600) }],
  ])("a workload with no Service is no fault if it %s", async (_, container, metadata) => {
    expect(await causes(amongServed("mail", container, metadata))).toEqual([]);
  });
});
