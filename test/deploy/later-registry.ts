// A registry on loopback, as it might be one day: every package has a later release, and none of those can be installed.
import { createServer } from "node:http";
import { serve } from "../../lib/runtime/local/loopback.ts";
import lock from "../../package-lock.json";

const LOCKED = Object.entries(lock.packages)
  .filter(([path]) => path !== "")
  .map(([path, entry]) => ({ name: path.split("node_modules/").at(-1), ...entry }));

/** The locked releases are at `origin`, though npm finds them in its cache. */
export async function startLaterRegistry(origin: string) {
  function releasesOf({ integrity, ...locked }) {
    const tarball = `${origin.replace(/\/$/, "")}/${locked.name}/-/${locked.name.split("/").at(-1)}-${locked.version}.tgz`;
    const later = locked.version.replace(/^(\d+\.\d+)\..*/, "$1.9999");
    return [
      { ...locked, dist: { integrity, tarball } },
      // It still claims this Node, as npm would otherwise pass it over.
      { ...locked, version: later, dist: { tarball: `${service.endpoint}/later/${locked.name}.tgz` } },
    ];
  }

  const service = await serve(
    createServer((request, response) => {
      const name = decodeURIComponent(String(request.url).slice(1));
      const releases = LOCKED.filter((locked) => locked.name === name).flatMap(releasesOf);
      const versions = Object.fromEntries(releases.map((release) => [release.version, release]));
      response.writeHead(releases.length > 0 ? 200 : 404, { "cache-control": "no-store" });
      response.end(JSON.stringify({ name, versions, "dist-tags": { latest: releases.at(-1)?.version } }));
    }),
  );
  return service;
}
