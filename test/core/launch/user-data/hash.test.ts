import fc from 'fast-check';
import { userDataHash } from '../../../../core/launch/compare';
import { digestUserData } from '../../../../core/launch/user-data/digest';
import { MAX_DEPTH, MAX_PARTS, MAX_UNPACKED_BYTES } from '../../../../core/secrets/limits';
import { BOOT_SCRIPTS, base64, base64Part, gzip, multipart, part } from './samples';

type Data = string | Buffer;
const digest = (data: Data) => digestUserData(base64(data));
const hash = (data: Data) => userDataHash(digest(data));

const SCRIPT = '#!/bin/bash\n/etc/eks/bootstrap.sh prod\n';
const A = part(SCRIPT);
const B = part('#cloud-config\npackages: [jq]\n', 'text/cloud-config');
const MIME = multipart('one', A, B);
const gzipPart = (data: Buffer, type = 'application/x-gzip') => multipart('one', base64Part(data, type));
const crlf = (text: string) => text.replaceAll('\n', '\r\n');

test.each<[string, Data, Data]>([
  ['gzip time stamp', gzip(SCRIPT), gzip(SCRIPT, { time: 1 })],
  ['gzip level', gzip(SCRIPT, { level: 0 }), gzip(SCRIPT)],
  ['boundary', MIME, multipart('===============123==', A, B)],
  ['quotes around the boundary', MIME, MIME.replace('"one"', 'one')],
  ['boundary, with CRLF', crlf(MIME), crlf(multipart('two', A, B))],
  ['boundary, in a folded header', MIME.replace('; ', ';\n '), multipart('two', A, B).replace('; ', ';\n ')],
  ['boundary, never closed', MIME.replace('--one--\n', ''), multipart('two', A, B).replace('--two--\n', '')],
  ['nested boundaries', multipart('a', multipart('ab', A), B), multipart('x', multipart('y', A), B)],
  ['packing of a gzip part', gzipPart(gzip(SCRIPT)), gzipPart(gzip(SCRIPT, { level: 0, time: 9 }))],
  ...Object.entries(BOOT_SCRIPTS).map(([name, text]): [string, Data, Data] => [
    `packing of ${name}`,
    gzip(text, { level: 1, time: 5 }),
    gzip(text),
  ]),
])('equivalent: %s', (_, a, b) => {
  const [first, second] = [digest(a), digest(b)];
  expect(userDataHash(first)).toBe(userDataHash(second));
  expect(first.exact).not.toBe(second.exact);
});

/** The same document under two boundaries, where the boundary's text is also somewhere it counts. */
const renamed = (make: (boundary: string) => string): [string, string] => [make('one'), make('two')];

test.each<[string, Data, Data]>([
  ['packed against plain', SCRIPT, gzip(SCRIPT)],
  ['a packed multipart against a plain one', MIME, gzip(MIME)],
  ['a packed part against a plain one', multipart('one', A), gzipPart(gzip(SCRIPT))],
  ['packed whole against packed by part', gzip(multipart('one', A)), gzipPart(gzip(SCRIPT))],
  ['a packed part, in a packed whole or a plain one', gzipPart(gzip(SCRIPT)), gzip(gzipPart(gzip(SCRIPT)))],
  ['line endings', SCRIPT, crlf(SCRIPT)],
  ['a comment', SCRIPT, `${SCRIPT}# note\n`],
  ['invalid UTF-8', Buffer.from([35, 0xfe]), Buffer.from([35, 0xff])],
  ['a second layer of gzip', gzip(SCRIPT), gzip(gzip(SCRIPT))],
  ['zeros after the gzip stream', gzip(SCRIPT), Buffer.concat([gzip(SCRIPT), Buffer.alloc(4)])],
  ['text after the gzip stream', gzip(SCRIPT), Buffer.concat([gzip(SCRIPT), Buffer.from('reboot')])],
  ['a second gzip stream', gzip(SCRIPT), Buffer.concat([gzip(SCRIPT), gzip('')])],
  ['part order', MIME, multipart('one', B, A)],
  ['nesting', multipart('a', multipart('b', A), B), multipart('a', multipart('b', A, B))],
  ['a file name', MIME, multipart('one', `Content-Disposition: attachment; filename="a"\n${A}`, B)],
  ['a preamble', MIME, MIME.replace('--one', 'note\n--one')],
  ['an epilogue', MIME, `${MIME}\n`],
  ['a space after a delimiter', MIME, MIME.replace('--one\n', '--one \n')],
  ['a part without headers', multipart('one', 'reboot', A), multipart('one', 'halt', A)],
  ['a part in base64', multipart('one', A), multipart('one', base64Part(SCRIPT))],
  ['the boundary in a script', ...renamed((b) => multipart(b, part(`echo --${b}\n`)))],
  ['the boundary at the start of a line', ...renamed((b) => multipart(b, part(`--${b}x\n`)))],
  ['a delimiter after a bare CR', multipart('one', part('a\r--one\n\nb')), multipart('two', part('a\r--one\n\nb'))],
  ['a delimiter after the last', `${MIME}--one\n${A}`, `${multipart('two', A, B)}--one\n${A}`],
  ['a boundary declared twice', ...renamed((b) => multipart(b, A).replace('; ', '; boundary=x; '))],
  ['a boundary that is not used', MIME, MIME.replace('"one"', '"two"')],
  ['MIME that cloud-init takes for a script', ...renamed((b) => multipart(b, A).replace('MIME-Version: 1.0\n', ''))],
  ['MIME inside a script', ...renamed((b) => `#!/bin/sh\ncat <<EOF\n${multipart(b, A)}EOF\n`)],
  [
    'gzip in a part that cloud-init does not unpack',
    gzipPart(gzip(SCRIPT), 'application/octet-stream'),
    gzipPart(gzip(SCRIPT, { time: 1 }), 'application/octet-stream'),
  ],
  ['a gzip part that is not packed', gzipPart(gzip(SCRIPT)), gzipPart(Buffer.from(SCRIPT))],
  ['bytes after a gzip part', gzipPart(gzip(SCRIPT)), gzipPart(Buffer.concat([gzip(SCRIPT), Buffer.alloc(1)]))],
])('changed: %s', (_, a, b) => {
  expect(hash(a)).not.toBe(hash(b));
});

test('base64 that does not round-trip is compared as text', () => {
  const texts = ['YQ==', 'YQ', 'YR==', 'YQ==\n', 'Y!Q==', 'YQ==YQ==', '\ud800', '\ud801'];
  const digests = texts.map((text) => digestUserData(text));
  expect(new Set(digests.map((item) => item.hash)).size).toBe(texts.length);
});

describe('caps', () => {
  const nest = (depth: number, name: string): string => (depth ? multipart(name + depth, nest(depth - 1, name)) : A);

  test.each<[string, number, (size: number, variant: number) => Data]>([
    ['bytes', MAX_UNPACKED_BYTES, (size, time) => gzip(' '.repeat(size), { time })],
    ['parts', MAX_PARTS, (size, variant) => multipart(`b${variant}`, ...Array(size).fill(A))],
    ['nesting', MAX_DEPTH, (size, variant) => nest(size, `b${variant}-`)],
  ])('past the cap on %s, bytes are compared and nothing is searched', (_, cap, make) => {
    expect(digest(make(cap, 1))).toMatchObject({ hash: digest(make(cap, 2)).hash, searched: true });
    expect(digest(make(cap + 1, 1))).toMatchObject({ searched: false });
    expect(hash(make(cap + 1, 1))).not.toBe(hash(make(cap + 1, 2)));
  });

  test('parts and blobs share the cap on bytes', () => {
    const half = gzip(' '.repeat(MAX_UNPACKED_BYTES / 2 + 1));
    const packed = base64Part(half, 'application/gzip');
    expect(digest(multipart('b', packed)).searched).toBe(true);
    expect(digest(multipart('b', packed, packed)).searched).toBe(false);
    expect(digest(multipart('b', packed, part(`echo ${base64(half)}`))).searched).toBe(false);
  });
});

describe('properties', () => {
  const RUNS = { seed: 7, numRuns: 200 };
  const boundaries = fc.uniqueArray(fc.stringMatching(/^[A-Z=][A-Z0-9=/_]{0,30}$/), { minLength: 4, maxLength: 4 });
  const body = fc.string({ unit: fc.constantFrom(...'ab-: #\r\n\té'), size: 'medium' });
  const packing = fc.record({ level: fc.integer({ min: 0, max: 9 }), time: fc.nat() });

  test('repacking and new boundaries never change the hash', () =>
    fc.assert(
      fc.property(body, body, boundaries, packing, (first, second, [a = '', b = '', c = '', d = ''], how) => {
        const make = (outer: string, inner: string, packed: Buffer) =>
          multipart(outer, part(first), multipart(inner, base64Part(packed, 'application/gzip')));
        expect(hash(gzip(make(c, d, gzip(second, how)), how))).toBe(hash(gzip(make(a, b, gzip(second)))));
      }),
      RUNS,
    ));

  test('altering, adding or dropping any one byte always does', () =>
    fc.assert(
      fc.property(body, fc.nat(), fc.uint8Array({ maxLength: 1 }), fc.nat(1), (text, at, bytes, dropped) => {
        const before = Buffer.from(multipart('one', part(text), multipart('two', A, text), base64Part(text)));
        const index = at % before.length;
        const after = Buffer.concat([before.subarray(0, index), bytes, before.subarray(index + dropped)]);
        fc.pre(!after.equals(before));
        expect(hash(gzip(after))).not.toBe(hash(gzip(before)));
      }),
      { ...RUNS, numRuns: 1000 },
    ));
});
