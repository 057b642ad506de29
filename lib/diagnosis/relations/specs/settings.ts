// Reduces a container's variables and arguments to the hosts and ports in them.
import { joined } from "../../../core/lists.ts";
import { kindOfName } from "../../../core/text/credentials/names.ts";
import type { AddressSetting, ContainerSpec } from "../../../intake/spec.ts";

export type NamedValue = [name: string, value: string];

const LONGEST_VALUE = 1000;
const MOST_KEPT = 40;
const NAMES_A_PEER = /(?:host(?:name)?|addr(?:ess)?(?:es)?|ur[il]|endpoint|server|broker|dsn|upstream|backend)s?$/i;
/** How others reach this program, or whom it trusts. It calls none of these. */
const NOT_A_PEER =
  /^host(?:name)?$|listen|bind|advertis|announce|public|external|allow|trusted|origin|cors|issuer|audience|redirect|callback|virtual|no_?proxy/i;
const NETWORK_SCHEME =
  /^(?:jdbc:)?(https?|wss?|grpcs?|tcp|udp|dns|rediss?|postgres(?:ql)?|mysql|mariadb|mongodb|amqps?|nats|mqtts?|kafka|ldaps?|smtps?|memcached)(?:\+(?!srv)\w+)?:\/\/\/?(?:[^/]*@)?([^/?#]*)/;
const HOST_AND_PORT =
  /^([a-z][a-z0-9_-]{0,62}(?:\.[a-z0-9-]{1,63}){0,6}|[1-9]\d{0,2}(?:\.\d{1,3}){3})\.?(?::(\d{1,5}))?$/;

const portIn = (value = ""): number | undefined => (/^\d{1,5}$/.test(value) && Number(value)) || undefined;

const mayBeAddress = ([setting, value]: NamedValue): boolean =>
  (NETWORK_SCHEME.test(value) || NAMES_A_PEER.test(setting)) && !NOT_A_PEER.test(setting);

function addressesIn([setting, value]: NamedValue, values: Map<string, string>): AddressSetting[] {
  const [, scheme = "", authority] = NETWORK_SCHEME.exec(value) ?? [];
  if (!scheme && kindOfName(setting)) return [];
  // An unescaped slash in a password would make the user and password look like a host and port.
  if (authority !== undefined && value.lastIndexOf("@") > value.lastIndexOf(authority)) return [];
  const parts = (authority ?? value).split(/[, ]+/);
  const portSetting = setting.replace(/HOST(?:NAME)?$/, "PORT").replace(/host(?:name)?$/, "port");
  return parts.flatMap((part): AddressSetting[] => {
    const [, host, port] = HOST_AND_PORT.exec(part) ?? [];
    // A word with an underscore is seldom meant as a host, unless a port follows it.
    if (!host || (host.includes("_") && !port)) return [];
    const isAlone = !scheme && parts.length === 1 && !setting.startsWith("-");
    const holds = port ? "host:port" : "host";
    // A scheme implies no port: many clients add their own, or look the name up in a registry.
    const anyPort = portIn(port) ?? portIn(values.get(portSetting));
    return [{ setting, host, port: anyPort, holds: isAlone ? holds : undefined }];
  });
}

/** `--flag=value`, and `--flag` with its value in the next argument. */
function flagsIn(args: string[]): NamedValue[] {
  return args.flatMap((arg, index): NamedValue[] => {
    const [, flag, value = args[index + 1]] = /^(--?[\w.-]{1,80})(?:=(.*))?$/.exec(arg) ?? [];
    return flag && value ? [[flag, value]] : [];
  });
}

const numbersIn = (text: string): number[] =>
  text
    .slice(0, LONGEST_VALUE)
    .match(/(?<![\w.])\d{2,5}(?![\w.])/g)
    ?.map(Number) ?? [];

export function readSettings(
  variables: NamedValue[],
  args: string[],
): Pick<ContainerSpec, "addresses" | "listensOn" | "mentions"> {
  // Of a variable that is set twice, the container gets the last.
  const settings = [...new Map(variables), ...flagsIn(args)].filter(([, value]) => value.length <= LONGEST_VALUE);
  const values = new Map(settings);
  const addresses = joined(settings.filter(mayBeAddress).map((one) => addressesIn(one, values))).slice(0, MOST_KEPT);
  // A program may listen on localhost or an IP address, as well as call one.
  const ofPeers = new Set(
    addresses.filter(({ host }) => !/^(?:localhost$|\d)/.test(host)).map(({ setting }) => setting),
  );
  const own = variables
    .filter(([name, value]) => /\d\d/.test(value) && !ofPeers.has(name) && !kindOfName(name))
    .map(([, value]) => value);
  return {
    addresses,
    listensOn: portIn(values.get("PORT")),
    mentions: [...new Set([...own, ...args].flatMap(numbersIn))].slice(0, MOST_KEPT),
  };
}
