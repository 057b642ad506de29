// Which peer a line is about.

export interface Address {
  host?: string;
  port?: string;
}

const HOST = String.raw`(?<host>[a-z0-9][\w.-]{0,252})`;
const PORT = String.raw`(?<port>\d{2,5})\b`;

/** Go names the resolver's address too, so the name that was looked up is tried first. */
const PLACES = [
  `lookup (?!address information)${HOST}`,
  `(?:ENOTFOUND|EAI_AGAIN|getaddrinfo for|resolve host:|host not found in upstream|server host|host name|Failed to resolve|bad address|resolution failed for(?: target)?) ["']?(?:dns:/{0,3})?${HOST}`,
  `UnknownHostException: ${HOST}(?::|$)`,
  `server at \`?${HOST}\`?:\`?${PORT}`,
  String.raw`server at "${HOST}"(?: \([^)]{1,60}\))?, port ${PORT}`,
  `host='${HOST}', port=${PORT}`,
  String.raw`Connect call failed \('${HOST}', ${PORT}`,
  String.raw`\d:${PORT} \(${HOST}\): `,
  `(?:Addr: |address=)${HOST}:${PORT}`,
  `connect to ${HOST} port ${PORT}`,
  `server on '${HOST}(?::${PORT})?'`,
  String.raw`(?<![\w.-])${HOST}/(?:[\d.]{7,15}|<unresolved>):${PORT}`,
  String.raw`://(?:[^\s/@]{1,200}@)?${HOST}(?::${PORT})?`,
  String.raw`(?:tcp[46]?|ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|to|at|refused:?|known|connect|seconds for) [("']?(?!\S{1,200}\.(?:go|rs|py|js|rb|java|php):)${HOST}:${PORT}`,
  String.raw`(?:\]|::1):${PORT}`,
  String.raw`(?<![\w.-])${HOST}:${PORT}: (?:\[Errno|conn)`,
].map((source) => new RegExp(source, "i"));

export function addressIn(line: string): Address {
  for (const place of PLACES) {
    const { host, port } = place.exec(line)?.groups ?? {};
    if (host || port) return { host: host?.replace(/\.$/, ""), port };
  }
  return {};
}

/** An IP address differs from cluster to cluster, and a StatefulSet's member from try to try. */
export function stableName({ host = "", port }: Address): string | undefined {
  const name = /^127\./.test(host)
    ? "localhost"
    : /^[\d.]+$/.test(host)
      ? ""
      : host.replace(/^[a-z][\w-]*-\d{1,3}\.(?=[a-z])/, (member) =>
          /\.svc\b|^[^.]+\.[^.]+$/.test(host) ? "" : member,
        );
  if (!name) return port && `port ${port}`;
  return port ? `${name}:${port}` : name;
}

export function listeningPortIn(line: string): string | undefined {
  const found = /\bport:? (\d{2,5})\b|(?:tcp[46]? |\d\.\d{1,3}|\]|::|\*|localhost):(\d{2,5})\b|', (\d{2,5})\)/i.exec(
    line,
  );
  return found?.slice(1).find(Boolean);
}
