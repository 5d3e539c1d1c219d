import fc from 'fast-check';
import { findBlobs } from '../../../core/secrets/blobs';

test('every run of 16 base64 characters or more is a blob, wherever it stands', () => {
  const piece = fc.oneof(
    fc.stringMatching(/^[A-Za-z0-9+/]{0,12}$/),
    fc.constantFrom(' ', '=', '-', 'é', '😀', 'a'.repeat(16)),
  );
  const property = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
    const text = pieces.join('');
    const expected = [...text.matchAll(/[A-Za-z\d+/]{16,}={0,2}/g)].map((run) => [
      run.index,
      run.index + run[0].length,
    ]);
    expect([...findBlobs(text)].map(({ start, end }) => [start, end])).toEqual(expected);
  });
  fc.assert(property, { seed: 11, numRuns: 1000 });
});
