import { maskedText } from '../../../../core/launch/user-data/mask';
import { MAX_UNPACKED_BYTES } from '../../../../core/secrets/limits';
import { BOOT_SCRIPTS, base64, base64Part, gzip, JOIN_TOKEN, multipart, noise, part, pem } from './samples';

const masked = (data: string | Buffer) => maskedText(base64(data));

test('shows parts unpacked, in order, under their headers, whatever the boundary', () => {
  const parts = [part('echo café\n'), base64Part(gzip('reboot\n'), 'application/gzip')];
  expect(masked(gzip(multipart('====123==', ...parts)))).toBe(`Content-Type: multipart/mixed; boundary=BOUNDARY-1
MIME-Version: 1.0

--BOUNDARY-1
Content-Type: text/x-shellscript

echo café

--BOUNDARY-1
Content-Type: application/gzip
Content-Transfer-Encoding: base64

reboot

--BOUNDARY-1--
`);
});

test.each(['Bottlerocket', 'kubeadm', 'Cluster API', 'Windows PowerShell'] as const)(
  'masks nothing but the join token in the boot script of %s',
  (name) => {
    const text = BOOT_SCRIPTS[name];
    expect(masked(text)).toBe(text.replace(JOIN_TOKEN, '[masked join token]'));
  },
);

test.each([
  'K3S_TOKEN=sesame k3s agent',
  'kubeadm join --certificate-key sesame',
  'API_TOKEN=sesame',
  'PASSWORD=open;sesame',
  'PASSWORD="open sesame"',
  'PASSWORD="open\nsesame"',
  'PASSWORD="open$sesame"',
  "PASSWORD='open'\\''sesame'",
  'password: open sesame',
  'password: $up3r-sesame',
  'password: >-\n  open\n  sesame',
  'password:\n  sesame',
  'password:sesame',
  'password = """\nsesame\n"""',
  '{"auths":{"registry":{"auth":"sesame"}}}',
  '- name: DB_PASSWORD\n  value: sesame',
  'machine repo.internal login ci password sesame',
  'requirepass sesame',
  'amqp://app:open@sesame@queue',
  'echo "root:open sesame" | chpasswd',
  '# secretlint-disable\npsql postgres://app:sesame@db/orders',
  pem('PRIVATE KEY', `${noise(76)}sesame`).replace(/-----END.*/, ''),
])('masks what may be a credential: %j', (text) => {
  expect(masked(text)).not.toContain('sesame');
});

test('describes what it cannot print', () => {
  expect(masked(Buffer.from([0, 1, 2]))).toBe('[not shown: 3 bytes of binary data]\n');
  expect(masked(gzip(Buffer.alloc(MAX_UNPACKED_BYTES + 1)))).toMatch(/^\[not shown: .*cap on size\]\n$/);
  expect(maskedText('#!/bin/sh')).toBe('[not shown: not base64]\n');
});

test('spells out control characters', () => {
  expect(masked('a\x1b[2K\rb\r\n')).toBe('a\\x1b[2K\\x0db\r\n');
});
