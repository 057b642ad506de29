import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { plain } from "../../../lib/core/text/hint.ts";
import { explain } from "../../../lib/runtime/simulation/offline.ts";
import {
  ago,
  causes,
  crashed,
  deployment,
  found,
  list,
  object,
  pod,
  ports,
  read,
  service,
  variables,
} from "../../support/related.ts";

const cart = pod("cart", { ports: ports(7070) });
const calling = (pairs, more) => pod("web", { env: variables(pairs) }, more);
const web = calling({ CART_ADDR: "cart:7070" });
const cartService = service("cart", { port: 7070 });

describe("a selector that misses its pods", () => {
  test.each([
    [{ app: "cart-v2" }],
    [{ app: "ca_rt" }],
    [{ application: "cart" }],
    [{ app: "cart", tier: "backend" }],
    [{ app: "something-else" }],
  ])("%j", async (selector) => {
    const [first, ...rest] = await found([cart, service("cart", { port: 7070 }, { selector })]);
    expect(first.cause).toBe("service.selector-mismatch");
    expect(first.why).toContain("the pods of cart have app=cart.");
    expect(first.fix).toBe(
      `kubectl -n shop patch service cart --type=json -p '[{"op":"add","path":"/spec/selector","value":{"app":"cart"}}]'`,
    );
    expect(rest).toEqual([]);
  });

  test("is found under another name, and when it has taken another workload's pods", async () => {
    const typo = service("basket", { port: 80, targetPort: 7070 }, { selector: { app: "carts" } });
    expect(await causes([cart, typo])).toEqual(["service.selector-mismatch"]);
    const taken = service("cart", { port: 7070 }, { selector: { app: "ads" } });
    expect(await causes([cart, pod("ads", { ports: ports(9555) }), taken])).toEqual(["service.selector-mismatch"]);
  });

  const member = (index, labels) =>
    pod(
      "db",
      { ports: ports(5432) },
      { name: `db-${index}`, labels, ownerReferences: [{ kind: "StatefulSet", name: "db", controller: true }] },
    );
  const db = (selector) => service("db", { port: 5432 }, { selector });

  test("the fix keeps the role that the selector asks for", async () => {
    const pods = [member(0, { app: "db", role: "primary" }), member(1, { app: "db", role: "replica" })];
    const [{ fix }] = await found([...pods, db({ app: "d-b", role: "primary" })]);
    expect(fix).toContain('{"app":"db","role":"primary"}');
  });

  test("a role that no pod holds is not the selector's fault, unless the template sets it", async () => {
    const items = [member(0, { app: "db", role: "replica" }), db({ app: "db", role: "primary" })];
    expect(await causes(items)).toEqual(["service.no-endpoints"]);
    const template = { metadata: { labels: { app: "db", role: "replica" } } };
    const fixed = object("apps/v1", "StatefulSet", "db", {
      spec: { replicas: 1, template },
      status: { readyReplicas: 1 },
    });
    expect(await causes([...items, fixed])).toEqual(["service.selector-mismatch"]);
  });

  test("is found beside a StatefulSet's headless Service", async () => {
    const peers = service("db-peers", { port: 5432 }, { selector: { app: "db" }, clusterIP: "None" });
    const items = [member(0, { app: "db", release: "shop" }), peers, db({ app: "db", release: "trial" })];
    expect(await causes(items)).toEqual(["service.selector-mismatch"]);
  });

  test("a sibling's pods are not its own", async () => {
    const zones = ["zone-a", "zone-b"].map((name) => service(name, { port: 7070 }));
    expect(await causes([pod("zone-a", { ports: ports(7070) }), ...zones])).toEqual([]);
  });

  test("needs proof that no other pod fits", async () => {
    const loose = [cart, service("cart", { port: 7070 }, { selector: { app: "cart-v2" } })];
    const lines = (all) => all.map((one) => JSON.stringify(one)).join("\n");
    expect(await causes(lines(loose))).toEqual([]);
    expect(await causes(lines([...loose, object("v1", "Endpoints", "cart")]))).toEqual(["service.selector-mismatch"]);
  });
});

describe("a port that the pods do not serve", () => {
  test.each([
    ["a number", { port: 7070, targetPort: 7071 }, "7071/TCP"],
    ["a name", { port: 7070, targetPort: "api" }, "api/TCP"],
    ["a protocol", { name: "grpc", port: 7070, protocol: "UDP" }, "7070/UDP"],
  ])("%s", async (_, offered, target) => {
    const [{ cause, why, fix }] = await found([cart, web, service("cart", offered)]);
    expect(cause).toBe("service.port-mismatch");
    expect(why).toContain(`sends port 7070 to ${target}; its pods declare 7070/TCP`);
    expect(fix).toContain('"path":"/spec/ports/0/targetPort","value":7070');
  });

  test("one port may have a Service for each protocol", async () => {
    const logs = pod("logs", { ports: ports({ containerPort: 514, protocol: "UDP" }) });
    const overTcp = service("logs-tcp", { port: 514 }, { selector: { app: "logs" } });
    expect(await causes([logs, overTcp])).toEqual(["service.port-mismatch"]);
    expect(await causes([logs, overTcp, service("logs", { port: 514, protocol: "UDP" })])).toEqual([]);
  });

  test("traffic is not sent to a metrics port for want of another", async () => {
    const api = pod("api", { ports: ports({ containerPort: 9090, name: "metrics" }) });
    expect(await found([api, service("api", { port: 80, targetPort: "http" })])).toMatchObject([
      { fix: "kubectl -n shop edit service api" },
    ]);
  });

  test("the program's own PORT shows which was meant", async () => {
    const front = pod("front", { ports: ports(8080), env: variables({ PORT: "8080" }) });
    expect(await causes([front, service("front", { port: 80, targetPort: 9090 })])).toEqual(["service.port-mismatch"]);
  });
});

describe("a setting that leads nowhere", () => {
  test.each([
    [{ CART_ADDR: "cart-old:7070" }, "set env deployment/web -c app CART_ADDR=cart:7070"],
    [{ CART_ADDR: "nowhere:7070" }, "set env deployment/web -c app CART_ADDR=cart:7070"],
    [{ CART_ADDR: "cart-old:9999" }, "set env deployment/web -c app CART_ADDR=cart:7070"],
    [{ BACKEND_ADDR: "cart:7071" }, "set env deployment/web -c app BACKEND_ADDR=cart:7070"],
    [{ API_HOST: "cartt", API_PORT: "7070" }, "set env deployment/web -c app API_HOST=cart"],
    [{ API_HOST: "cart", API_PORT: "7071" }, "edit deployment/web"],
    [{ API: "http://cart.shop.svc.cluster.local:80/items" }, "edit deployment/web"],
  ])("%j", async (pairs, command) => {
    const all = await found([cart, cartService, calling(pairs)]);
    expect(all).toMatchObject(command ? [{ cause: "service.address-unknown", fix: `kubectl -n shop ${command}` }] : []);
  });

  test("a misspelt host with no port counts while its pod is held up", async () => {
    const typo = (ready) => [cart, cartService, calling({ API_HOST: "cartt" }, { status: { ready }, age: 600 })];
    expect(await found(typo(false))).toMatchObject([
      { fix: "kubectl -n shop set env deployment/web -c app API_HOST=cart" },
    ]);
    expect(await causes(typo(true))).toEqual([]);
  });

  test("a Service that nothing calls has the setting's word and port", async () => {
    const store = [pod("redis-cart", { ports: ports(6379) }), service("redis-cart", { port: 6379 })];
    const lost = calling({ REDIS_ADDR: "cache:6379" });
    expect(await found([...store, lost])).toMatchObject([
      { fix: "kubectl -n shop set env deployment/web -c app REDIS_ADDR=redis-cart:6379" },
    ]);
    expect(await causes([...store, lost, pod("cart", { env: variables({ DB_ADDR: "redis-cart:6379" }) })])).toEqual([]);
  });

  test.each([
    ["a workload without its Service", [web, cart, service("web", { port: 80 })], "service.address-unknown"],
    ["a Service without its pods", [web, cartService], "service.no-endpoints"],
    ["a similar Service", [calling({ CART_ADDR: "cart-v2:7070" }), cartService], "service.address-unknown"],
  ])("%s counts only if the list cannot have been picked by name", async (_, items, cause) => {
    expect(await causes(items)).toEqual([]);
    expect(await causes([...items, object("discovery.k8s.io/v1", "EndpointSlice", "ads-x2x4b")])).toEqual([cause]);
  });

  test("keeps nothing of a value but its host and port", async () => {
    const { observations } = await read([cart, cartService, calling({ DB: "postgres://ann:hunter2@cart:5432/books" })]);
    expect(JSON.stringify(observations)).toContain("cart:5432");
    expect(JSON.stringify(observations)).not.toMatch(/hunter2|books|"spec"/);
  });

  test("an absent Service counts only in a whole list", async () => {
    const items = [cart, cartService, calling({ CART_ADDR: "cart-old:7070" })];
    const labelled = items.map((one) => ({
      ...one,
      metadata: { ...one.metadata, labels: { ...one.metadata.labels, team: "a" } },
    }));
    for (const write of [JSON.stringify, (value) => dump(value, { noArrayIndent: true, noRefs: true })]) {
      const saved = (value) => write(JSON.parse(JSON.stringify(value)));
      expect(await causes(saved(list(items)))).toEqual(["service.address-unknown"]);
      expect(await causes(saved({ ...list(items), metadata: { continue: "abc" } }))).toEqual([]);
      expect(await causes(saved({ ...list([]), items: labelled }))).toEqual([]);
    }
  });
});

describe("a crash is followed to its dependency", () => {
  const client = pod("web", {}, { status: crashed("dial tcp 10.96.0.7:7070: connect: connection refused") });
  const withAddress = (spec) => service("cart", { port: 7070 }, { clusterIP: "10.96.0.7", ...spec });

  test.each([
    ["service.selector-mismatch", [cart, withAddress({ selector: { app: "cart-v2" } })]],
    ["workload.scaled-to-zero", [deployment("cart", 0), withAddress()]],
    [
      "container.permission-denied",
      [pod("cart", {}, { status: crashed("open /data/db: permission denied") }), withAddress()],
    ],
    ["service.no-endpoints", [withAddress()]],
  ])("%s", async (cause, items) => {
    expect(await found([client, ...items])).toMatchObject([
      { cause, symptoms: expect.arrayContaining(["container.dependency-unreachable"]) },
    ]);
  });

  test("into another namespace", async () => {
    const outside = { ...client, metadata: { ...client.metadata, namespace: "front" } };
    expect(await causes([outside, deployment("cart", 0), withAddress(), object("v1", "Endpoints", "cart")])).toEqual([
      "workload.scaled-to-zero",
    ]);
  });

  test("but not to one that is well", async () => {
    expect(await causes([client, cart, withAddress()])).toEqual(["container.dependency-unreachable"]);
  });
});

test("the clients of a full database are one incident in each namespace", async () => {
  const status = crashed("FATAL: sorry, too many clients already");
  const clients = [
    pod("web", {}, { status }),
    pod("cart", {}, { status }),
    pod("web", {}, { status, namespace: "bank" }),
  ];
  const { observations, config } = await read(clients);
  const { incidents } = await explain(observations, config);
  expect(incidents.map(({ hint, workloads }) => [plain(hint.title), workloads]).sort()).toEqual([
    ["Containers of 2 workloads keep crashing: their database takes no more connections", ["shop/cart", "shop/web"]],
    ["Containers of web keep crashing: their database takes no more connections", ["bank/web"]],
  ]);
});

test("a workload at zero that another calls", async () => {
  expect(await found([web, cartService, deployment("cart", 0)])).toMatchObject([
    { cause: "workload.scaled-to-zero", fix: "kubectl -n shop scale deployment/cart --replicas=1" },
  ]);
});

const chart = (component) => ({ "app.kubernetes.io/name": "kit", "app.kubernetes.io/component": component });
const health = { httpGet: { path: "/healthz", port: 8081 } };
const member = { ownerReferences: [{ kind: "StatefulSet", name: "db", controller: true }], name: "db-0" };

test.each([
  ["a Service with no selector", [web, service("cart", { port: 7070 }, { selector: undefined }), cart]],
  ["an external name", [web, service("cart", [], { type: "ExternalName", externalName: "cart.example.com" })]],
  ["a Service left behind", [cart, cartService, service("flags", { port: 8013 })]],
  ["a workload that a person parked", [cartService, deployment("cart", 0)]],
  ["one that is marked as parked", [web, cartService, deployment("cart", 0, { annotations: { parked: "true" } })]],
  [
    "one that a downscaler parked",
    [web, cartService, deployment("cart", 0, { annotations: { "downscaler/original-replicas": "2" } })],
  ],
  [
    "one that KEDA parked",
    [
      web,
      cartService,
      deployment("cart", 0),
      object("autoscaling/v2", "HorizontalPodAutoscaler", "keda-hpa-cart", {
        spec: { scaleTargetRef: { name: "cart" } },
      }),
    ],
  ],
  ["a canary at rest", [cartService, deployment("cart", 0), pod("cart-primary", { ports: ports(7070) })]],
  [
    "a canary's Service",
    [cart, cartService, service("cart-canary", { port: 7070 }, { selector: { app: "cart", track: "canary" } })],
  ],
  [
    "a replicas' Service beside a lone primary",
    [
      pod("db", { ports: ports(5432) }, { ...member, labels: { cluster: "db", role: "primary" } }),
      service("db-rw", { port: 5432 }, { selector: { cluster: "db", role: "primary" } }),
      service("db-ro", { port: 5432 }, { selector: { cluster: "db", role: "replica" } }),
    ],
  ],
  [
    "the Service of a part that is switched off",
    [
      pod("kit-worker", { ports: ports({ name: "http", containerPort: 8080 }) }, { labels: chart("worker") }),
      service("kit-ui", { port: 80, targetPort: "http" }, { selector: chart("ui") }),
    ],
  ],
  ["pods that are starting", [web, cartService, pod("cart", {}, { age: 40, status: { ready: false } })]],
  ["a rollout between two pods", [web, cartService, deployment("cart", 1)]],
  [
    "a rollout that brings a named port",
    [
      cart,
      pod(
        "cart",
        { ports: ports({ name: "api", containerPort: 7070 }) },
        { name: "cart-5f6d7c8b9-b2b4c", age: 20, status: { ready: false } },
      ),
      service("cart", { port: 7070, targetPort: "api" }),
    ],
  ],
  ["a pod that declares no port", [web, pod("cart"), cartService]],
  [
    "a pod that declares only its health port",
    [web, pod("cart", { ports: ports(8081), livenessProbe: health }), cartService],
  ],
  [
    "a template's port 80 beside the image's own",
    [
      calling({ UI_URL: "http://ui:80" }),
      pod("ui", { ports: ports(80) }),
      service("ui", { port: 80, targetPort: 8080 }),
    ],
  ],
  [
    "HTTP/3 in a Service of its own",
    [
      pod("gate", { ports: ports(443) }),
      service("gate", { name: "https", port: 443 }),
      service("gate-udp", { name: "https", port: 443, protocol: "UDP" }, { selector: { app: "gate" } }),
    ],
  ],
  [
    "a default that a later variable overrides",
    [cart, cartService, pod("web", { env: ["cart:1", "cart:7070"].map((value) => ({ name: "CART_ADDR", value })) })],
  ],
  ["an undeclared second port", [cart, web, service("cart", [{ port: 7070 }, { port: 9090 }])]],
  [
    "an undeclared port in a second Service",
    [cart, cartService, service("cart-extra", { port: 9090 }, { selector: { app: "cart" } })],
  ],
  [
    "a stale declaration beside a flag",
    [
      web,
      pod("cart", { ports: ports(7070), args: ["--listen=:8080"] }),
      service("cart", { port: 7070, targetPort: 8080 }),
    ],
  ],
  [
    "a metrics port that is switched off",
    [cart, service("cart", [{ port: 7070 }, { name: "metrics", port: 9090, targetPort: "metrics" }])],
  ],
  [
    "UDP on a port declared with no protocol",
    [pod("statsd", { ports: ports(8125) }), service("statsd", { port: 8125, protocol: "UDP" })],
  ],
  [
    "a headless Service's token port",
    [cart, web, service("cart", { port: 1, targetPort: "none" }, { clusterIP: "None" })],
  ],
  ["the address of an optional part", [cart, cartService, calling({ ASSISTANT_ADDR: "assistant:80" })]],
  ["an optional twin", [cart, cartService, calling({ CART_ADDR: "cart:7070", REPLICA_ADDR: "cart-replica:7070" })]],
  [
    "an image, a bucket and a public name",
    [cart, cartService, calling({ IMAGE: "cart:12", LOGS_URL: "s3://cart-logs", PUBLIC_URL: "https://cart" })],
  ],
  ["a URL whose client adds the port", [cart, cartService, calling({ CART_URL: "http://cart" })]],
  ["an optional part with a similar name", [cart, cartService, calling({ CART_DOCS_ADDR: "cart-docs:7070" })]],
  ["a name outside", [cart, cartService, calling({ CART_URL: "https://cart.example" })]],
  [
    "a host alias",
    [cart, cartService, calling({ CART_ADDR: "cart-old:7070" }, { spec: { hostAliases: [{ ip: "192.0.2.1" }] } })],
  ],
  [
    "an error that a ready program once logged",
    [
      cart,
      cartService,
      pod(
        "web",
        {},
        {
          status: {
            restartCount: 1,
            lastState: {
              terminated: {
                reason: "Error",
                exitCode: 1,
                message: "dial tcp cart:1: connect: connection refused",
                finishedAt: ago(3600),
              },
            },
          },
        },
      ),
    ],
  ],
])("nothing is wrong with %s", async (_, items) => {
  expect(await causes(items)).toEqual([]);
});
