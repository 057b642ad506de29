import fc from "fast-check";
import { analyse } from "scslre";
import { expect, test } from "vitest";
import { SHAPES } from "../../../lib/core/text/credentials/shapes.ts";
import { maskCredentials, maskedData } from "../../../lib/core/text/mask.ts";
import { examples } from "../../support/causes.ts";

const RANDOM = ["Dummy4Tests", "x7Kv2mPd9wLt"].join("");

/** `§` stands for a credential that may be any word. */
const ANY_VALUE = [
  '{"name":"DB_PASSWORD","value":"§"}',
  '{"name": "API_TOKEN", "value": "§"}, {"name": "MODE", "value": "fast"}',
  '{"value":"§","name":"DB_PASSWORD"}',
  "{'name': 'SMTP_PASS', 'value': '§'}",
  "env:\n- name: DB_PASSWORD\n  value: §\n- name: MODE\n  value: fast",
  'v1.EnvVar{Name:"DB_PASSWORD", Value:"§", ValueFrom:(*v1.EnvVarSource)(nil)}',
  "EnvVar{Name:DB_PASSWORD,Value:§,ValueFrom:nil,}",
  "[{DB_PASSWORD § nil} {MODE fast nil}]",
  "map[name:DB_PASSWORD value:§]",
  "Environment:\n      DB_PASSWORD:  §\n      MODE:  fast",
  "map[password:§ user:app]",
  "map[token:§]",
  'map[string]string{"password":"§"}',
  "{Host:db User:app Password:§ Port:5432}",
  "{'password': '§'}",
  "{'secret_key': b'§'}",
  '{:password=>"§", :user=>"app"}',
  '{"api_key" => "§"}',
  "[password] => §",
  "('password', '§')",
  "Config(user=app, password=§)",
  '{\\"password\\":\\"§\\"}',
  '{\\\\\\"name\\\\\\":\\\\\\"DB_PASS\\\\\\",\\\\\\"value\\\\\\":\\\\\\"§\\\\\\"}',
  "password: §",
  "spring.datasource.password = §",
  "DB_PASS=§",
  "PGPASSWORD=§ psql",
  "MYSQL_PWD=§",
  "SECRET_KEY_BASE=§",
  "JWT_SECRET=§",
  "aws_secret_access_key = §",
  "DB_PASSWORD_PROD=§",
  "-Djavax.net.ssl.keyStorePassword=§ -jar",
  "//registry.example.com/:_authToken=§",
  "host=db user=app password=§ sslmode=disable",
  "Server=db;Uid=sa;Pwd=§;",
  "Server=db;Password=§;User Id=sa",
  "AccountName=a;AccountKey=§;EndpointSuffix=core.windows.net",
  "jdbc:postgresql://db/shop?user=app&password=§&ssl=true",
  "jdbc:oracle:thin:app/§@db:1521/shop",
  "app:§@tcp(db:3306)/shop",
  "app:§@db:5432/shop",
  "amqp://app:§@mq",
  "https://me@example.com:§@git.example.com/a.git",
  "mongodb://app:§@a:27017,b:27017/shop",
  "mysqladmin -p§ ping",
  "mysql -u root -p'§' shop",
  '["mysqladmin","ping","-p§"]',
  "mongosh -u app -p § --eval 1",
  "docker login -u app -p § r.example.com",
  "sshpass -p § ssh a",
  "sqlcmd -S db -U sa -P § -Q x",
  "tool --password § --verbose",
  "bad line db.shop:5432:orders:app:§ in the file",
  "htpasswd -b /etc/auth app § && nginx",
  "htpasswd -c -B -b /etc/auth app §",
  "htpasswd -nbBC 10 app § > out",
  '["htpasswd","-bc","/etc/auth","app","§"]',
  "mosquitto_passwd -b users app §",
  "rabbitmqctl -n rabbit add_user app '§'",
  "mysqladmin -u root password §",
  "redis-cli -h cache AUTH §",
  "mc alias set store http://minio:9000 admin §",
  "aws configure set aws_secret_access_key §",
  "openssl rsa -passin pass:§ -in a.pem",
  "echo 'app:§' | chpasswd",
  "echo § | docker login -u app --password-stdin",
  "lftp -u app,§ files",
  "echo db:5432:shop:app:§ > ~/.pgpass",
  "unzip -P § a.zip",
  "cannot reach app:§@db",
  "dsn=app:§@orders-db/orders",
  'spec.containers[0].env[0].value: Invalid value: "§": must be text',
  'env[12].value: Invalid value: \\"§\\"',
  'spec.auth.rootPassword: Invalid value: "§": should be at least 16 chars long',
  'Invalid value: "§": spec.auth.password in body should be at least 16 chars long',
  'Invalid value: \\"§\\": spec.users[0].token in body should match',
  'spec.apiKey: Invalid value: \\"§\\"',
  "tool --db-password=§",
  'tool --token "§"',
  '["--client-secret", "§"]',
  "curl -fsS -u app:§ http://a",
  "curl --user=app:§ http://a",
  "redis-server --requirepass §",
  "CREATE USER app IDENTIFIED BY '§'",
  "machine git.example.com login app password §",
  "Proxy-Authorization: Basic §",
  "map[Authorization:[Bearer §] X-Api-Key:[§]]",
  '"Authorization":["Token §"]',
  "X-Vault-Token: §",
  "Cookie: sid=§",
  "https://a.example.com/?access_token=§&x=1",
  "https://a.example.com/?X-Goog-Signature=§",
  "<password>§</password>",
  '<add key="ClearTextPassword" value="§" />',
  '{"kind":"Secret","data":{"anything":"§","other":"§"}}',
  "kind: Secret\ndata:\n  anything: §\ntype: Opaque",
  '{".dockerconfigjson":"§"}',
];

/** `§` stands for a credential that only its look tells from a word or a name. */
const RANDOM_VALUE = [
  "token: §",
  "the password is §",
  "Incorrect API key provided: §",
  'password "§" was rejected',
  'data[password]: Invalid value: "§"',
  '<property name="password">§</property>',
  "tool --secret §",
  "vault login §",
  "?next=postgres%3A%2F%2Fapp%3A§%40db",
  "invalid token: § was refused",
  "secret: §",
  "STRIPE_KEY=§",
  "Authorization: §",
  '{"auths":{"r.example.com":{"auth":"§"}}}',
  "client-key-data: §",
  "https://§@git.example.com/acme/repo.git",
  "https://§:@git.example.com/acme/repo.git",
  "https://hooks.slack.com/workflows/§",
  "https://discord.com/api/webhooks/§",
];

test.each([
  ...[...ANY_VALUE, ...RANDOM_VALUE].map((form) => [form, RANDOM]),
  ...ANY_VALUE.map((form) => [form, "swordfish"]),
])("masks %j with %s", (form, credential) => {
  const masked = form.replaceAll("§", "***");
  expect(maskCredentials(form.replaceAll("§", credential))).toBe(masked);
  expect(maskCredentials(masked)).toBe(masked);
});

test.each([...ANY_VALUE, ...RANDOM_VALUE])("masks %j inside an error, and inside JSON that stays valid", (form) => {
  const message = `Readiness probe failed: error: ${form.replaceAll("§", RANDOM)}`;
  expect(maskCredentials(message)).not.toContain(RANDOM);
  expect(JSON.parse(maskCredentials(JSON.stringify({ message, count: 2 }))).count).toBe(2);
});

test.each([
  ["postgres://app:ab/c@d#e@db:5432/orders", "postgres://app:***@db:5432/orders"],
  ["postgres://app:12/cd@db:5432/orders", "postgres://app:***@db:5432/orders"],
  ["password=a&b,c;d next", "password=*** next"],
  ['{"password":"a\\"b c","user":"app"}', '{"password":"***","user":"app"}'],
  ['{"password":123456}', '{"password":"***"}'],
  ["Server=db;Pwd={a;b c};Uid=sa", "Server=db;Pwd=***;Uid=sa"],
  ["db:\n  password: correct horse battery\n  user: app", "db:\n  password: ***\n  user: app"],
  ["Cookie: a=1; sid=two; c=3\nHost: x", "Cookie: a=***\nHost: x"],
  ["ZHVtbXk=\nZHVtbXk=\n-----END EC PRIVATE KEY-----", "***-----END EC PRIVATE KEY-----"],
])("masks all of %j", (text, masked) => expect(maskCredentials(text)).toBe(masked));

test.each(
  "ghp_ glrt- xoxb- xapp-1- npm_ pypi-AgE sk-ant- sk-proj- rk_live_ SG. hf_ dop_v1_ shpat_ glsa_ hvb.".split(" "),
)("masks a token that begins with %s", (prefix) =>
  expect(maskCredentials(`got ${prefix}${RANDOM}${RANDOM}.`)).toBe("got ***."),
);

test.each([
  `123456789:AA${"b".repeat(33)}`,
  `abc8Q~${"b".repeat(32)}`,
  `SK${"0f".repeat(16)}`,
  `$2b$10$${RANDOM}`,
  `s.${RANDOM}1`,
])("masks the token %s", (token) => expect(maskCredentials(`got ${token} back`)).toBe("got *** back"));

test.each([
  "couldn't find key password in Secret shop/db",
  "DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
  '{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"name":"db","key":"password"}}}',
  '{"secret":{"secretName":"cart-tls"}}',
  "secretName: cart-tls-2",
  "couldn't find key OAuth2ClientSecret in Secret shop/db2-x7k2p9q4w8z",
  "error getting secret: cart-tls-2",
  'secret="shop/cart-tls"',
  "PASSWORD_FILE=/run/secrets/db PWD=/app TOKEN_URL=https://a.example.com/t",
  "Access denied for user 'app'@'10.0.0.1' (using password: YES)",
  'password authentication failed for user "app"',
  "DB_PASSWORD: field required",
  'MountVolume.SetUp failed for volume "api-token" : failed to fetch token: the server could not find it',
  'Post "https://iam.example.com/identity/token": context deadline exceeded',
  "failed to read password: EOF",
  "failed to fetch oauth token: unexpected status: 401 Unauthorized",
  "failed to get token: Unauthorized",
  "dial tcp auth:8080: connection refused",
  "r.example.com/acme/token:3f9a8b7c6d and ghcr.io/external-secrets/external-secrets:v0.9.1",
  "default-token-x7k2p: k8s-volume1",
  "arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod-Db1AbCdEf",
  "pod sk-payments-7d9f8b6c5d-x2x9z on vol-0a1b2c3d4e5f60718 and pvc-0b1c2d3e-4f50-4a61-8b72-9c8d7e6f5a40",
  "ssh://git@git.example.com:22/a.git and git@git.example.com:acme/a.git",
  "https://r.example.com:443/npm/@acme/ui",
  "serviceAccount:app@acme.iam.gserviceaccount.com",
  "topologyKey=topology.kubernetes.io/zone",
  "mysql -p$MYSQL_PASSWORD -P3306; mkdir -p /data; docker run -u 1000:1000",
  "--token is required",
  "vault login failed: permission denied",
  "htpasswd -c /etc/auth app failed",
  "mysqladmin: connect to server failed: password expired",
  "image nginx:stable@sha256:0a1b and revision apps:main@sha1:0a1b",
  'spec.passwordSecret.name: Invalid value: "1st": a valid name is needed',
  'Invalid value: "1st": spec.passwordSecret.name in body should match',
  'env[0].name: Invalid value: "1st": a valid name is needed',
])("leaves alone: %s", (text) => expect(maskCredentials(text)).toBe(text));

test("the catalogue's examples keep every name", () => {
  const changed = examples.map(({ clue }) => clue.message).filter((message) => maskCredentials(message) !== message);
  expect(changed).toEqual([]);
});

test("no shape's pattern is super-linear", () => {
  const patterns = SHAPES.flatMap((shape) => [shape.sign, ...shape.patterns]);
  expect(patterns.filter((pattern) => analyse(pattern).reports.length > 0)).toEqual([]);
}, 60_000);

test("no credential is left where forms follow one another", () => {
  const forms = fc.array(fc.constantFrom(...ANY_VALUE, ...RANDOM_VALUE), { maxLength: 5 });
  const property = fc.property(forms, fc.constantFrom("\n", " ", "; "), (some, between) => {
    expect(maskCredentials(some.join(between).replaceAll("§", RANDOM))).not.toContain(RANDOM);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("data is masked at any depth", () => {
  expect(maskedData({ a: [{ b: "password=x" }], n: 1 })).toEqual({ a: [{ b: "password=***" }], n: 1 });
});
