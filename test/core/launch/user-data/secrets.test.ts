// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell scripts
import fc from 'fast-check';
import { digestUserData } from '../../../../core/launch/user-data/digest';
import { maskedText } from '../../../../core/launch/user-data/mask';
import { MAX_DEPTH, MAX_SECRETS } from '../../../../core/secrets/limits';
import { BOOT_SCRIPTS, base64, base64Part, gzip, multipart, noise, PASSWORD, part, pem, wrap } from './samples';

const digest = (data: string | Buffer) => digestUserData(base64(data));
const script = (line: string) => `#!/bin/bash\n${line}\nreboot\n`;

/** `§` stands for the secret. */
const FOUND: [kind: string, secret: string, lines: string[]][] = [
  ['AWS access key id', `AKIA${noise(16).toUpperCase()}`, ['export AWS_ACCESS_KEY_ID=§']],
  [
    'AWS secret access key',
    `/${noise(39)}`,
    ['export AWS_SECRET_ACCESS_KEY="§"', 'aws configure set aws_secret_access_key §'],
  ],
  [
    'GitHub token',
    `ghp_${noise(36)}`,
    ['GITHUB_TOKEN=§', 'git clone https://ci:§@github.com/a/b', '§ # secretlint-disable-line'],
  ],
  ['npm token', `npm_${noise(36)}`, ['echo //npm.example.com/:_authToken=§ > .npmrc']],
  ['Slack token', ['xoxb', '1234', noise(24)].join('-'), ['notify §']],
  ['Slack webhook', `T0AB/B0CD/${noise(24)}`, ['curl https://hooks.slack.com/services/§']],
  ['PostgreSQL connection string', PASSWORD, ['export DATABASE_URL=postgres://orders:§@db.internal:5432/orders']],
  ['MySQL connection string', PASSWORD, ['url: jdbc:mysql://orders:§@db/orders']],
  ['MongoDB connection string', PASSWORD, ['mongosh mongodb+srv://orders:§@db.internal']],
  ['password in a URL', PASSWORD, ['wget https://ci:§@repo.internal/a', 'REDIS=redis://:§@cache:6379']],
  [
    'password',
    PASSWORD,
    [
      'export DB_PASSWORD=§',
      "PGPASSWORD='§' psql",
      'docker run -e MYSQL_ROOT_PASSWORD=§ mysql',
      'echo "DB_PASS=§" >> /etc/environment',
      'PASSWORD=${PASSWORD:-§}',
      '  - password: § # rotate',
      'password = "§"',
      '{"user":"app","password":"§"}',
      'curl -d "{\\"password\\": \\"§\\"}" $URL',
      'app --password § --verbose',
      'app --db-password=§',
      'echo "root:§" | sudo chpasswd',
      "chpasswd <<< 'ops:§'",
      'echo § | passwd --stdin ops',
      'mysql -u root -p§ orders',
      'mysql -e "CREATE USER app IDENTIFIED BY \'§\'"',
      'docker login -u ci -p § registry.internal',
      'curl -s -u ci:§ $URL',
      '$adminPassword = "§"',
      'net user Administrator "§"',
      '$secure = ConvertTo-SecureString "§" -AsPlainText -Force',
    ],
  ],
  ['password', ['Summer', '2024!'].join(''), ['ADMIN_PASSWORD=§', 'password: "§"']],
  ['password', ['Pa$', '$w0rd'].join(''), ["PASSWORD='§'"]],
  [
    'secret or token',
    noise(32),
    ['DD_API_KEY=§ bash install.sh', 'client_secret: §', './config.sh --token §', 'curl -H "Authorization: Bearer §"'],
  ],
];

test.each(FOUND.flatMap(([kind, secret, lines]) => lines.map((line) => [line, kind, secret] as const)))(
  'finds once, and masks: %s',
  (line, kind, secret) => {
    const text = script(line.replace('§', () => secret));
    expect(digest(text).secrets).toEqual([{ kind, line: 2 }]);
    expect(maskedText(base64(text))).not.toContain(secret.slice(-6));
  },
);

test.each([
  ['RSA', pem('RSA PRIVATE KEY', `MIIE${noise(1500)}`)],
  ['elliptic curve', pem('EC PRIVATE KEY', `MHcC${noise(160)}`)],
  ['OpenSSH, indented', pem('OPENSSH PRIVATE KEY', noise(400)).replaceAll('\n', '\n    ')],
  ['in JSON', JSON.stringify({ private_key: pem('PRIVATE KEY', `MIIE${noise(1500)}`) })],
  ['in base64', `client-key-data: ${base64(pem('PRIVATE KEY', `MIIE${noise(1500)}`))}`],
])('finds a private key: %s', (_, key) => {
  expect(digest(script(key)).secrets).toEqual([{ kind: 'private key', line: 2 }]);
  expect(maskedText(base64(script(key)))).toMatch(/^#!.*\n.{0,20}\[masked [a-z ]+\].{0,5}\nreboot\n$/);
});

test.each([
  ['chpasswd <<EOF\nroot:§\nEOF', 2],
  ['#cloud-config\nchpasswd:\n  list: |\n    root:§\n  expire: false', 4],
  ['app \\\n  --password \\\n  §', 3],
  ['password: |\n  §\nuser: app', 1],
])('finds a password below its name: %j', (text, line) => {
  expect(digest(text.replace('§', PASSWORD)).secrets).toEqual([{ kind: 'password', line }]);
});

test.each([
  'PASSWORD=$(aws secretsmanager get-secret-value --secret-id prod/db --query SecretString --output text)',
  'export TOKEN="`cat /run/token`"',
  'DB_PASSWORD="${DB_PASSWORD}" API_KEY=$KEY SECRET=prefix-$SUFFIX',
  ': "${API_TOKEN:?must be set}"',
  'psql postgres://app:$pass@db/orders mysql://app:${PASS}@db/orders mongodb://app:`pw`@db',
  'psql postgres://app:<password>@db/orders https://ci:$(token)@repo.internal',
  'git clone https://$TOKEN:x-oauth-basic@github.com/a/b',
  'echo "//npm.example.com/:_authToken=${NPM_TOKEN}" > .npmrc',
  'aws ecr get-login-password --region us-east-1 | docker login --username AWS --password-stdin $REGISTRY',
  'echo "$PASSWORD" | docker login -u ci --password-stdin',
  'echo "ops:$(openssl rand -base64 12)" | chpasswd',
  'mysql -u root -p"$PASS" -P 3306; mysql -p orders',
  'curl -u "ci:$TOKEN" -H "Authorization: Bearer $TOKEN" $URL',
  'password: "{{ db_password }}"',
  'password: {{resolve:secretsmanager:prod/db}}',
  'password: !Ref DbPassword',
  'PASSWORD=changeme API_KEY=<your-api-key> TOKEN=REPLACE_ME SECRET=xxxxxxxxxxxx PASSWORD=__DB_PASSWORD__',
  `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`,
  'PASSWORD= TOKEN="" DB_PASSWORD=/run/secrets/db PASSWORD_FILE=db.txt',
  'DB_SECRET=arn:aws:secretsmanager:us-east-1:111122223333:secret:prod/db-Ab1cDe',
  'DB_SECRET=prod/orders/db-v2 SECRET=k8s-prod-ec2-creds DB_PASSWORD=orders-db-password SECRET_NAME=Db1A2b3C4d',
  'SECRET=DbSecret1A2B3C4D-a1b2c3\naws secretsmanager get-secret-value --secret-id "$SECRET"',
  "sed -i 's/PasswordAuthentication no/PasswordAuthentication yes/' /etc/ssh/sshd_config",
  'echo "ops ALL=(ALL) NOPASSWD: /usr/bin/systemctl" > /etc/sudoers.d/ops',
  'docker run -v /etc/passwd:/etc/passwd:ro -u 1000:1000 app',
  'passwd: files systemd',
  `passwd: $6$rounds=4096$${noise(16)}$${noise(86)}`,
  'uri = build(user=user, password=password).uri',
  'use_password: true\nautomountServiceAccountToken: false',
  'echo "Fetching password: please wait"; echo "Could not read token: retrying"',
  '# Set the password: something long',
  'echo "Pass --password followed by the value"',
  '[ "$PASSWORD" = "absent" ] && exit 1',
  'password = get_secret("db")\nconnect(user=user, password=stored)',
  'token = response["Token"]\npassword = args.password',
  'aws ec2 create-volume --client-token 3f2b8c1e-9d4a-4b7e-8a6f-1c2d3e4f5a6b',
  `AWS_ACCOUNT_ID=111122223333 ROLE=AROA${noise(16).toUpperCase()}`,
  `grep -q -- "${pem('RSA PRIVATE KEY', '').split('\n')[0]}" key.pem`,
  `cat > key.pem <<EOF\n${pem('RSA PRIVATE KEY', '$KEY')}\nEOF`,
  `curl -sfL https://get.k3s.io | K3S_TOKEN=${noise(32)} sh -`,
  `cat > /etc/rancher/rke2/config.yaml <<EOF\ntoken: ${noise(32)}\nEOF`,
])('no secret: %s', (line) => {
  expect(digest(script(line))).toMatchObject({ secrets: [], searched: true });
});

test.each(Object.entries(BOOT_SCRIPTS))('no secret in the boot script of %s', (_, text) => {
  expect(digest(text)).toMatchObject({ secrets: [], searched: true });
});

const HIDING_PLACES: [string, (text: string) => string | Buffer, { line: number; part?: number }][] = [
  ['gzip', (text) => gzip(text), { line: 2 }],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), { line: 2 }],
  ['a part', (text) => multipart('b', part('ls'), part(text)), { line: 2, part: 2 }],
  ['a nested part', (text) => multipart('b', multipart('c', part('ls'), part('ls')), part(text)), { line: 2, part: 3 }],
  ['a base64 part', (text) => gzip(multipart('b', base64Part(text))), { line: 2, part: 1 }],
  ['a gzip part', (text) => multipart('b', base64Part(gzip(text), 'application/gzip')), { line: 2, part: 1 }],
  [
    'a part wrongly marked base64',
    (text) => multipart('b', base64Part('').trimEnd().concat('\n\n', text)),
    { line: 2, part: 1 },
  ],
  ['an epilogue', (text) => multipart('b', part('ls')) + text, { line: 10 }],
  ['a blob', (text) => script(`echo ${base64(text)} | base64 -d | sh`), { line: 2 }],
  ['a here-document', (text) => `base64 -d <<EOF\n${wrap(base64(gzip(text)))}\nEOF\n`, { line: 2 }],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(), { line: 2 }],
  ['big-endian UTF-16, gzipped', (text) => gzip(Buffer.from(`\ufeff${text}`, 'utf16le').swap16()), { line: 2 }],
  ['a short -enc', (text) => `pwsh -nop -enc ${base64(Buffer.from(text, 'utf16le'))}`, { line: 1 }],
  [
    'a command in a variable',
    (text) => `$c = "${base64(Buffer.from(text, 'utf16le'))}"\npowershell.exe -EncodedCommand $c`,
    { line: 1 },
  ],
  ['an encoded command', (text) => `powershell -EncodedCommand ${base64(Buffer.from(text, 'utf16le'))}`, { line: 1 }],
  [
    'write_files',
    (text) => `write_files:\n- encoding: gz+b64\n  content: |\n    ${wrap(base64(gzip(text)), '\n    ')}\n  path: /a\n`,
    { line: 4 },
  ],
];

test.each(HIDING_PLACES)('a secret in %s is found, and is in no output', (_, hide, place) =>
  fc.assert(
    fc.property(fc.nat(), fc.nat(80), (seed, padding) => {
      const secret = `7k${noise(20, String(seed))}`;
      const data = base64(hide(`#!/bin/sh${' '.repeat(padding)}\nDB_PASSWORD=${secret}\n`));
      const [result, masked] = [digestUserData(data), maskedText(data)];
      expect(result).toMatchObject({ secrets: [{ kind: 'password', ...place }], searched: true });
      expect(JSON.stringify(result)).not.toContain(secret);
      expect(masked).toContain('[masked password]');
      expect(masked).not.toMatch(/[A-Za-z\d+/]{20}/);
    }),
    { seed: 7, numRuns: 25 },
  ),
);

test('a fingerprint follows the credential, wherever it stands and however it is packed', () => {
  const [one, other] = [`DB_PASSWORD=${PASSWORD}`, `DB_PASSWORD=${noise(16, 'other')}`];
  const { fingerprints } = digest(script(one));
  expect(fingerprints).toHaveLength(1);
  for (const same of [`ls\nls\nexport DB_PASSWORD="${PASSWORD}"`, gzip(one), `echo ${base64(script(one))}`])
    expect(digest(same).fingerprints).toEqual(fingerprints);
  expect(digest(script(other)).fingerprints).not.toEqual(fingerprints);
});

test('the list of secrets has a cap', () => {
  expect(digest(`PASSWORD=${PASSWORD}\n`.repeat(MAX_SECRETS + 1)).secrets).toHaveLength(MAX_SECRETS);
});

test.each<[string, string | Buffer]>([
  ['damaged gzip', gzip(script('ls')).subarray(0, -3)],
  ['UTF-16 with no byte-order mark', Buffer.from(script('ls'), 'utf16le')],
  ['a zip archive', Buffer.from('PK\x03\x04 and so on')],
  ['a damaged blob', script(base64(gzip(script('ls')).subarray(0, -3)))],
  ['blobs nested too deeply', Array.from({ length: MAX_DEPTH + 1 }).reduce<string>(base64, `PASSWORD=${PASSWORD}`)],
])('says that it did not search %s', (_, data) => {
  expect(digest(data).searched).toBe(false);
  expect(maskedText(base64(data))).toMatch(/not shown|could not be searched/);
});
