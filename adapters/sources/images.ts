import { paginateDescribeImages } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { Image } from '../../core/model/inventory';
import { collect } from '../aws/client';
import { newestCopy } from './common/distinct';
import { lookedUp } from './common/reading';
import { savedList } from './common/saved-list';
import { text } from './common/values';
import type { SourceAdapter } from './source';

const isUsable = ({ state }: Image): boolean => state === 'available';

const record = z
  .object({ ImageId: text, State: text })
  .transform(({ ImageId, State }) => ({ id: ImageId, state: State }));

export const images: SourceAdapter<Image> = {
  read: lookedUp(record, {
    filters: { id: 'image-id' },
    describe(Filters, { ec2 }) {
      // A deprecated image still launches, and a disabled one is better reported as that than as gone.
      const input = { Filters, IncludeDeprecated: true, IncludeDisabled: true, MaxResults: 1000 };
      return collect(paginateDescribeImages({ client: ec2 }, input), (page) => page.Images);
    },
    isUsable,
  }),
  ...savedList('images', record, ({ id, state }) => ({ ImageId: id, State: state })),
  // Where two files disagree, nothing says that the image is unusable now.
  merge: newestCopy((image) => Number(isUsable(image))),
};
