// Loaded only where there is a proxy. These are CommonJS packages, which lose their names if `import()` takes them itself.
export { HttpsProxyAgent } from "https-proxy-agent";
export { SocksProxyAgent } from "socks-proxy-agent";
