import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { causes, crashed, found, list, pod, ports, service, variables } from "../../support/related.ts";

const app = (name, port = 7070) => [pod(name, { ports: ports(port) }), service(name, { port })];
const calling = (name, pairs, more) => pod(name, { env: variables(pairs) }, more);
const OTHERS = ["ads", "mail", "pay", "ship", "tax"];
const FORMATS = [JSON.stringify, (value) => dump(JSON.parse(JSON.stringify(value)), { noArrayIndent: true })];

describe("a list that may have been picked by name", () => {
  const web = calling("web", { CART_ADDR: "cart:7070" });
  const [cart] = app("cart");

  test.each(FORMATS)("proves no absence by its number of Services", async (write) => {
    const services = OTHERS.map((name) => service(name, { port: 80 }));
    expect(await causes(write(list([web, cart, ...services])))).toEqual([]);
  });

  test("nor beside a separate list of all pods", async () => {
    const all = [web, cart, ...OTHERS.flatMap((name) => app(name, 80))];
    const lists = ["Pod", "Service"].map((kind) => JSON.stringify(list(all.filter((one) => one.kind === kind))));
    expect(await causes(lists.join("\n"))).toEqual([]);
  });

  test.each(FORMATS)("is whole if it holds Services and many pods", async (write) => {
    const [{ why }] = await found(write(list([web, cart, ...OTHERS.flatMap((name) => app(name, 80))])));
    expect(why).toContain("namespace shop has no such Service, though a workload of that name runs there");
  });

  test("claims only what it shows of a similar name", async () => {
    const items = [...app("cart"), calling("web", { CART_ADDR: "cart-v2:7070" })];
    expect((await found(items))[0].why).toContain("no such Service is among those given");
    expect(await causes([...items, pod("cart-v2", { ports: ports(7070) })])).toEqual([]);
  });
});

test("another Service's name on the right port is corrected by its name", async () => {
  expect(await found([...app("cart"), ...app("ads", 9555), calling("web", { CART_ADDR: "ads:7070" })])).toMatchObject([
    { fix: "kubectl -n shop set env deployment/web -c app CART_ADDR=cart:7070" },
  ]);
});

test("a port that all callers use and the Service lacks is one fault, of the Service", async () => {
  const cart = [pod("cart", { ports: ports(7070) }), service("cart", { port: 80, targetPort: 7070 })];
  const callers = ["web", "pay"].map((name) => calling(name, { CART_ADDR: "cart:7070" }));
  expect(await found([...cart, ...callers])).toMatchObject([
    { cause: "service.port-mismatch", fix: expect.stringContaining('"path":"/spec/ports/0/port","value":7070') },
  ]);
  expect(await causes([...cart, ...callers, calling("ads", { CART_ADDR: "cart:80" })])).toEqual([
    "service.address-unknown",
    "service.address-unknown",
  ]);
});

describe("two containers that declare one port", () => {
  function withSidecar(port, status) {
    const own = pod("web", { ports: ports(8080) }, { status });
    own.spec.containers.push({ name: "proxy", image: "proxy", ports: ports(port) });
    own.status.containerStatuses.push({ ...pod("web").status.containerStatuses[0], name: "proxy" });
    return [own];
  }

  test("explain a crash that left no words", async () => {
    expect(await found(withSidecar(8080, crashed()))).toMatchObject([
      { cause: "container.port-taken", why: expect.stringContaining("proxy and app both declare port 8080") },
    ]);
  });

  test("and nothing else", async () => {
    expect(await causes(withSidecar(8080, {}))).toEqual([]);
    expect(await causes(withSidecar(9090, crashed()))).toEqual(["container.crash-loop"]);
    expect(await causes(withSidecar(8080, crashed("open /data: permission denied")))).toEqual([
      "container.permission-denied",
    ]);
  });
});

describe("a setting that is named for a Service and points elsewhere", () => {
  const FIX = "kubectl -n shop set env deployment/web -c app CART_ADDR=cart:7070";
  const beside = (address, status, name = "CART_ADDR") => [
    ...app("cart"),
    calling("web", { [name]: address }, { status }),
  ];
  const refused = (address) => crashed(`dial tcp ${address}: connect: connection refused`);

  test.each([
    ["localhost:7070", refused("[::1]:7070")],
    ["127.0.0.1:7070", refused("127.0.0.1:7070")],
    ["localhost:7070", crashed()],
    ["localhost:7070", { ready: false }],
    ["192.0.2.9:7070", refused("192.0.2.9:7070")],
    ["cart.default:7070", crashed("dial tcp: lookup cart.default on 10.96.0.10:53: no such host")],
    ["cart.example.com:7070", refused("cart.example.com:7070")],
  ])("%s is told when its container fails (%#)", async (address, status) => {
    expect(await found(beside(address, status))).toMatchObject([{ cause: "service.address-unknown", fix: FIX }]);
    expect(await causes(beside(address, {}))).toEqual([]);
  });

  test("an unrelated name and port", async () => {
    const whole = (status) => [...beside("basket:1234", status), ...OTHERS.flatMap((name) => app(name, 80))];
    expect(await found(whole(crashed()))).toMatchObject([{ cause: "service.address-unknown", fix: FIX }]);
    expect(await causes(whole({}))).toEqual([]);
  });

  test("a name that no Service can have", async () => {
    expect(await found(beside("ca_rt:7070", {}))).toMatchObject([{ cause: "service.address-unknown", fix: FIX }]);
    expect(await causes(beside("ca_rt", {}, "CART_BACKEND"))).toEqual([]);
  });

  test.each([
    ["an address outside", "container.crash-loop", beside("192.0.2.9:7070", crashed())],
    ["another port", "container.crash-loop", beside("localhost:9000", crashed())],
    ["another error", "container.disk-full", beside("localhost:7070", crashed("no space left on device"))],
    ["another peer", "container.dependency-unreachable", beside("localhost:7070", refused("192.0.2.9:5432"))],
    [
      "a tracer's default",
      "container.crash-loop",
      [...app("jaeger", 4317), calling("web", { JAEGER_ENDPOINT: "localhost:4317" }, { status: crashed() })],
    ],
  ])("%s is not blamed on it", async (_, cause, items) => {
    expect(await causes(items)).toEqual([cause]);
  });

  test("a proxy in the pod may serve localhost", async () => {
    const items = beside("localhost:7070", refused("127.0.0.1:7070"));
    items.at(-1).spec.containers.push({ name: "proxy", image: "proxy" });
    expect(await causes(items)).toEqual(["container.dependency-unreachable"]);
  });

  test("an address that a program listens on still shows that it serves that port", async () => {
    const cart = pod("cart", { ports: ports(7070), env: variables({ HTTP_ADDR: "localhost:8080" }) });
    const web = calling("web", { CART_ADDR: "cart:7070" });
    expect(await causes([cart, web, service("cart", { port: 7070, targetPort: 8080 })])).toEqual([]);
  });
});
