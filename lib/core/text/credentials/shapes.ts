// Credentials that are known by their own form, or by where they stand in a URL, a header or a command.

export interface Shape {
  /** Most text lacks this, which spares it the patterns. It takes no flags. */
  sign: RegExp;
  /** Each one's first group is kept, and the rest of its match is the credential. */
  patterns: RegExp[];
}

const raw = String.raw;
const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;
/** The start of a word, also after a line break that is written as `\n`. */
const START = raw`(?<![\w-](?<!\\[nrt]))`;

const privateKeys: Shape = {
  sign: /PRIVATE KEY|LS0tLS1CRUdJTi|Private-Lines/,
  patterns: [
    /(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(?:[^-"]{1,4096}|-(?!----)){1,256}/g,
    // The end of a log may begin inside a key.
    /(^|["'])(?:[A-Za-z0-9+/=]{1,80}(?:\s{1,20}|\\n)){1,200}(?=-----END [A-Z0-9 ]{0,30}PRIVATE KEY)/g,
    // Any PEM file in base64, as a Secret or a kubeconfig holds it.
    /()LS0tLS1CRUdJTi[A-Za-z0-9+/=]{20,}/g,
    /(Private-Lines: \d{1,3}\s)(?:[A-Za-z0-9+/=]{16,80}\s){1,99}/g,
  ],
};

/** What vendors put before a token's random part. */
const PREFIX = anyOf(raw`
  gh[pousr]_ github_pat_ gl(?:pat|ptt|rt|dt|cbt|ft|ffct|imt|agent|oas|soat)- GR1348941 ATATT3 ATBB
  xox[abcdeoprs][-.] xapp-\d- dckr_(?:pat|oat)_ npm_ pypi-AgE rubygems_ CLOJARS_ AKCp cmVmdGtu
  AIza ya29\. GOCSPX- LTAI ABSK do[opr]_v1_ HRKU- fo1_ fm[12][ar]?_ pul- dp\.(?:pt|st|ct|sa)\.
  hv[sbr]\. sha256~ AGE-SECRET-KEY-1 ops_eyJ tskey- K10(?=[0-9a-f]{64}::)
  [sr]k_(?:live|test|prod)_ whsec_ sq0(?:atp|csp)- shp(?:at|ca|pa|ss)_ SG\. xkeysib- EAA[ACM]
  sk- hf_ gsk_ pplx- dapi(?=[0-9a-f]{32}) pscale_(?:tkn|pw|oauth)_ sbp_ sgp_ pnu_ PMAK- lin_api_ ntn_
  gl(?:c|sa)_ sntry[su]_ NR(?:AK|II|JS)- dt0c01\. sq[apu]_
`);
/** A name such as `sk-payments-7d9f8b6c5d-x2x9z` has no capital, and no long run of letters and digits. */
const IS_RANDOM = raw`(?=[\w.-]{0,80}(?:[A-Z]|[a-z0-9]{20}))`;

/** `forms` are separated by white space. */
const tokens = (sign: RegExp, forms: string): Shape => ({
  sign,
  patterns: [new RegExp(`()${START}${anyOf(forms)}`, "g")],
});

const prefixedTokens = tokens(
  new RegExp(raw`(?:\b|\\[nrt])${PREFIX}`),
  raw`${PREFIX}${IS_RANDOM}(?=[\w.+/-]{16})[\w+/=-]+(?:(?:\.|::server:)[\w+/=-]+){0,4}`,
);

const otherTokens = tokens(
  /eyJ|A[KSB]IA|ACCA|SK[0-9a-f]|key-|s\.[a-zA-Z0-9]{24}|Q~|atlasv1|:AA|\$[2a]/,
  raw`
    eyJ[\w-]{8,}(?:\.[\w-]*){2,4}
    eyJ[\w+/-]{16,}={0,2}
    (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b
    SK[0-9a-f]{32}\b
    key-[0-9a-f]{32}\b
    s\.(?=[a-z0-9]{0,23}[A-Z])(?=[a-zA-Z]{0,23}\d)[a-zA-Z0-9]{24}\b
    [\w~.]{3}\dQ~[\w~.-]{31,34}
    [a-zA-Z0-9]{14}\.atlasv1\.[\w=-]{60,}
    (?:bot)?\d{8,10}:AA[\w-]{33}
    \$(?:2[aby]|argon2id?|apr1)\$[\w$./=,+]{20,}
  `,
);

const clusterTokens: Shape = { sign: /triage1\./, patterns: [/(\btriage1\.[\w.:/@-]{1,140}?\.)[0-9a-f]{64}/g] };

const urls: Shape = {
  sign: /@/,
  patterns: [
    // A password may hold `@` and `/`. A port before a path is none, nor is a tag before a digest.
    /(:\\?\/\\?\/[^\s:/"'[]{0,256}:)(?!\d{1,5}[/?,]|\*{3}@)[^\s"]{1,512}(?=@(?!sha\d{3}:))/g,
    /(:\/\/[^\s:/"'[]{0,256}:)\d{1,5}\/[^\s"/@]{1,256}(?=@[\w.-]{1,253}:\d{2,5}\b)/g,
    // A token in the user's place is longer than a name, and has a digit or a capital.
    /(:\\?\/\\?\/)(?=[a-z_.-]{0,40}[A-Z0-9])[\w.~%+=-]{16,512}(?=(?::\*{3}|:)?@(?!sha\d{3}:|[\w-]{1,63}\.(?:dfs|blob)\.))/g,
    /((?:^|[\s"'=(])[\w.-]{1,64}:)(?!\\?\/\\?\/)[^\s"]{1,256}(?=@(?:tcp|unix|cloudsql|)[(/])/g,
    /((?:^|[\s"'=(])(?!mailto:|system:|serviceAccount:|[Uu]ser:[\w.-]{1,64}@[\w.-]{1,99}\.(?:com|org|io)(?![\w.:/]))[\w.-]{1,64}:)[^\s/"]{1,256}(?=@[\w-]{1,63}(?:\.\w|:\d{2,5}\b)(?<!@sha\d{3}:\d{2,5}))/g,
    // A bare host, as a Service's name is. An image's tag stands before a digest, and a revision before its hash.
    /((?:^|[\s"'=(])(?!mailto:|system:|serviceAccount:)[A-Za-z_][\w.-]{0,63}:)(?!v?\d{1,5}[.@]|\*{3}@)[^\s/":]{1,256}(?=@(?!sha\d{1,3}:)[A-Za-z][\w-]{0,62}(?![\w-]|\.\w))/g,
    /((?:jdbc:oracle:\w{3,4}:|\bsqlplus (?:-\w{1,9} )?)[\w$#]{1,64}\/)[^\s"@]{1,256}(?=@)/g,
  ],
};

const encodedUrls: Shape = {
  sign: /%40/,
  patterns: [/(%3A%2F%2F[\w.-]{0,64}%3A)[\w.~%*-]{1,256}?(?=%40)/gi],
};

const webhooks: Shape = {
  sign: /hook/,
  patterns: [
    /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|\.office\.com\/webhook(?:b2)?\/|hooks\.zapier\.com\/hooks\/)[\w/@-]+/g,
  ],
};

const queryStrings: Shape = {
  sign: /[?&]|\\u0026/,
  patterns: [
    /((?:[?&]|\\u0026|&amp;)(?:[\w-]{0,20}(?:signature|credential|assertion)|sig|key|code|verify|hmac|auth|jwt|ticket)=)[^\s&"'\\]+/gi,
  ],
};

const headers: Shape = {
  sign: /uthorization|UTHORIZATION|earer|Basic |ookie|OOKIE/,
  patterns: [
    /(authorization[\\"']{0,8} ?(?:=>|[:=,]) {0,9}(?:\[\]string\{|\[)?[\\"']{0,8}(?:bearer|basic|token|negotiate|ntlm|api-?key|geniekey|splunk|ssws|bot|key) )(?!token[= ])[\w.~+/=:|-]+/gi,
    /(authorization[\\"']{0,8} ?(?:=>|[:=]) {0,9}\[?[\\"']{0,8}(?:digest|oauth|aws4-hmac-sha256|aws|sharedkey) )(?:[^\n"'\\\]]|(?<==)\\?"[^"\n]{0,512}"){1,2048}/gi,
    // Without the header's name, only what does not read as a word: "bearer token is invalid" stays.
    /(\b(?:[Bb]earer|Basic) )(?!realm=|error=)(?=[\w.~+/-]{1,64}[A-Z0-9=])[\w.~+/=-]{12,}/g,
    /(\bcookie[\\"']{0,8} ?(?:=>|[:=]) {0,9}\[?[\\"']{0,8}[\w.-]{1,64}=)[^\s"'\\\]]+(?:(?<=;) [\w.-]{1,64}=[^\s"'\\\]]+){0,50}/gi,
  ],
};

/** Between two arguments, on a command line or in a list of them. */
const GAP = raw`(?:\\{0,3}["'], ?\\{0,3}["']| {1,4})`;
const ARGUMENT = raw`(?:(?<=["'])[^"'\\\n]{1,512}|(?![-$<])[^\s"'\\\]]+)`;
const OPEN = raw`(?:\\{0,3}["'](?![\s,$\]]))?`;
const flagOf = (programs: string, flag: string, between = GAP): RegExp =>
  new RegExp(raw`(\b${anyOf(programs)}\b[^\n|;&]{0,300}?[ "']${flag}${between}${OPEN})(?![-$])${ARGUMENT}`, "g");

const commands: Shape = {
  sign: /[ "']-[\w-]|^--|AUTH|IDENTIFIED|PASSWORD |password '|requirepass|masterauth|machine /,
  patterns: [
    new RegExp(
      raw`((?:^|[\s"'[])--?(?:[a-z]{1,20}[.-]){0,4}(?:pass(?:word|wd|phrase)?|pwd|(?:store|key|require)pass|masterauth|token|(?:client|app|cookie|shared)-secret|(?:api|access|secret|account|license)-?key|creds)${GAP}${OPEN})(?![-$]|(?:is|or|and|must|flag|option|was|to|requires)\b )${ARGUMENT}`,
      "g",
    ),
    flagOf(raw`mysql\w{0,9} mariadb[\w-]{0,9} sshpass 7z`, "-p", ""),
    flagOf(raw`mongo\w{0,9} sshpass login cqlsh`, "-p"),
    flagOf(raw`sqlcmd bcp mosquitto_[ps]ub ipmitool`, "-P"),
    flagOf("(?:redis|valkey|keydb)-cli", "-a"),
    flagOf(raw`ldap[a-z]{3,7}`, "-w"),
    flagOf("ldappasswd slappasswd", "-s"),
    flagOf("rabbitmqadmin couchbase-cli cypher-shell", "-p"),
    flagOf("zip unzip", "-P"),
    flagOf("ssh-keygen", "-[NP]"),
    flagOf("openssl", "-k"),
    new RegExp(
      raw`((?:^|[\s"'[])(?:-[a-zA-Z]{0,4}[uU]|--(?:proxy-)?user|--auth)(?:${GAP}|=)?${OPEN}(?!\d{1,10}:\d)[\w.@$-]{1,64}[:%])(?!//|\$)[^\s"'\\\]]+`,
      "g",
    ),
    /((?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:WITH|ENCRYPTED|LOGIN|with|encrypted) (?:PASSWORD|password)) \\?')[^'\\\n]{1,512}/g,
    /(\b(?:requirepass|masterauth) |\bmachine \S{1,253}\slogin \S{1,99}\spassword )[^\s"'\\]+/g,
  ],
};

const WORD = raw`(?!-)[^\s"'\\,|;&]{1,256}`;
/** The argument that follows `command` and so many others. */
const argumentOf = (command: string, skipped: number): RegExp =>
  new RegExp(raw`(\b${command}${`${GAP}${WORD}`.repeat(skipped)}${GAP}${OPEN})(?![-$])${ARGUMENT}`, "g");
const OPTIONS = raw`(?:${GAP}-[a-zA-Z]{1,6}(?:(?<=C)${GAP}\d{1,2})?){0,4}`;
const HTPASSWD = raw`htpasswd(?=[^\n|;&]{0,40}?[ "']-[a-zA-Z]{0,5}b)`;
const NO_FILE = raw`[^\n|;&]{0,40}?[ "']-[a-zA-Z]{0,5}n`;

/** Passwords that only their place in a command gives away. */
const positional: Shape = {
  sign: /htpasswd|rabbitmqctl|mysqladmin|mariadb-admin|-cli|\bmc\b|vault|bao |pass:|chpasswd|stdin|npm |aws |mosquitto_passwd|lftp|pgpass/,
  patterns: [
    argumentOf(`${HTPASSWD}(?=${NO_FILE})${OPTIONS}`, 1),
    argumentOf(`${HTPASSWD}(?!${NO_FILE})${OPTIONS}`, 2),
    argumentOf(`mosquitto_passwd(?:${GAP}-c)?${GAP}-b(?:${GAP}-c)?`, 2),
    argumentOf(raw`rabbitmqctl\b[^\n|;&]{0,100}?\b(?:add_user|change_password|authenticate_user)`, 1),
    argumentOf(raw`(?:mysqladmin|mariadb-admin)\b[^\n|;&:]{0,100}?[ "']password`, 0),
    argumentOf(raw`(?:redis|valkey|keydb)-cli\b[^\n|;&:]{0,100}?[ "'](?:AUTH|auth)(?:${GAP}default)?`, 0),
    argumentOf(`mc${GAP}(?:alias${GAP}set|config${GAP}host${GAP}add)`, 3),
    argumentOf(`mc${GAP}admin${GAP}user${GAP}add`, 2),
    argumentOf(`(?:vault|bao)${GAP}(?:login|operator${GAP}unseal)(?!${GAP}[a-z]{1,12}(?:[^\\w.]|$))`, 0),
    argumentOf(
      `(?:aws${GAP}configure|npm${GAP}config)${GAP}set${GAP}[\\w./:-]{0,200}(?:secret_access_key|session_token|_authToken|_password)`,
      0,
    ),
    /(\blftp [^\n|;&]{0,100}?-u ["']?[\w.@-]{1,64},)(?!\$)[^\s"'\\]+/g,
    /(\becho \\?["']?[\w.*-]{1,253}:(?:\d{2,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:)(?!\$)[^\s"'\\]{1,256}(?=\\?["']? ?>{1,2} ?[\w~$/]{0,99}\.pgpass)/g,
    /(-pass(?:in|out|word)? ["']?pass:)(?!\$)[^\s"'\\]+/g,
    /(\becho (?:-n )?\\?["']?[\w.-]{1,64}:)(?!\$)[^\s"'\\|]{1,256}(?=\\?["']? ?\| ?(?:sudo )?chpasswd)/g,
    /(\becho (?:-n )?\\?["']?)(?![-$])[^\s"'\\|]{1,256}(?=\\?["']? ?\|[^\n|;&]{1,200}--(?:password-)?stdin)/g,
  ],
};

/** A line of `.pgpass`, known by PostgreSQL's or PgBouncer's port. An IPv6 address goes on in hex. */
const passwordFiles: Shape = {
  sign: /:[56]43\d:/,
  patterns: [/(:[56]43\d:(?![0-9a-f]{0,4}:[0-9a-f]{0,4}:)[\w*-]{1,64}:[\w*-]{1,64}:)(?!\$)[^\s"'\\]+/g],
};

/** The API server quotes what it refuses, and names a variable only by its place in the list. */
const SECRET_FIELD = raw`(?:\benv\[\d{1,4}\]\.value|passw(?:or)?d|passphrase|token|(?:api|access)_?key|client_?secret)`;
const REFUSED = `${SECRET_FIELD}: Invalid value: `;
/** A custom resource's schema names the field again, after the value. */
const NAMED_AFTER = raw`\\{0,3}": [\w.[\]-]{0,200}${SECRET_FIELD}[ :]`;
const refusedValues: Shape = {
  sign: /Invalid value/,
  patterns: [
    new RegExp(raw`(${REFUSED}")(?:[^"\\\n]|\\.){1,4096}`, "gi"),
    new RegExp(raw`(${REFUSED}\\{1,3}")(?:[^"\\\n]|\\{1,8}[^"\\\n]){1,4096}`, "gi"),
    new RegExp(raw`(Invalid value: \\{0,3}")(?:[^"\\\n]|\\.){1,4096}?(?=${NAMED_AFTER})`, "gi"),
  ],
};

export const SHAPES: readonly Shape[] = [
  privateKeys,
  prefixedTokens,
  otherTokens,
  clusterTokens,
  urls,
  encodedUrls,
  webhooks,
  queryStrings,
  headers,
  commands,
  positional,
  passwordFiles,
  refusedValues,
];
