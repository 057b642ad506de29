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
