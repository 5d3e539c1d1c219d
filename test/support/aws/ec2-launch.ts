/** EC2's fleets, and what launches need. An account without the key for one of those needs has whatever is asked for. */
import { ACCOUNT } from '../records';
import { AwsError } from './faults';
import { pager, sorter } from './paging';

const page = pager({ most: 1000, badSize: 'InvalidParameterValue', badToken: 'InvalidPaginationToken' });

function paged(key: string, idName: string) {
  const sort = sorter(
    (record) => record[idName],
    () => 0,
  );
  return (records, { MaxResults: size, NextToken: token }, options) => {
    const { items, next } = page(sort(records, options.order), { size, token, scope: key }, options);
    return { [key]: items, NextToken: next };
  };
}

/** The records that the request's one filter selects. `fields` has the field that each filter looks at. */
function filtered(records, { Filters = [] }, fields, imagine) {
  const [{ Name, Values } = {}] = Filters;
  if (Filters.length !== 1 || !fields[Name]) {
    throw new AwsError('InvalidParameterValue', `The loopback AWS needs one filter of: ${Object.keys(fields)}.`);
  }
  if (Values.length > 200 || Values.some((value) => value.length > 255)) {
    throw new AwsError('FilterLimitExceeded', 'The filter has too many values, or one that is too long.');
  }
  const wanted = new Set(Values.map((value) => value.replace(/\\(.)/g, '$1')));
  if (!records) return [...wanted].map((value) => ({ ...imagine(value), [fields[Name]]: value }));
  return records.filter((record) => wanted.has(record[fields[Name]]));
}

const [images, securityGroups] = [paged('Images', 'ImageId'), paged('SecurityGroups', 'GroupId')];
const [fleets, spotFleets] = [paged('Fleets', 'FleetId'), paged('SpotFleetRequestConfigs', 'SpotFleetRequestId')];

const tags = paged('Tags', 'ResourceId');
const TAG_FILTERS = { key: 'Key', 'resource-type': 'ResourceType' };

export const launchActions = {
  DescribeTags(params, { data, options }) {
    const isSelected = (tag) =>
      (params.Filters ?? []).every(({ Name, Values }) => Values.includes(tag[TAG_FILTERS[Name]]));
    return tags((data.Tags ?? []).filter(isSelected), params, options);
  },

  DescribeFleets: (params, { data, options }) => fleets(data.Fleets, params, options),

  DescribeSpotFleetRequests: (params, { data, options }) => spotFleets(data.SpotFleetRequestConfigs, params, options),

  DescribeImages(params, { data, options }) {
    const isShown = ({ State, DeprecationTime }) =>
      (State !== 'disabled' || params.IncludeDisabled) && (!DeprecationTime || params.IncludeDeprecated);
    const found = filtered(data.Images, params, { 'image-id': 'ImageId' }, () => ({ State: 'available' }));
    return images(found.filter(isShown), params, options);
  },

  DescribeKeyPairs: (params, { data }) => ({
    KeyPairs: filtered(data.KeyPairs, params, { 'key-name': 'KeyName' }, () => ({})),
  }),

  DescribeSecurityGroups(params, { data, options }) {
    const fields = { 'group-id': 'GroupId', 'group-name': 'GroupName' };
    const imagine = (value) => ({ GroupId: `sg-${value}`, GroupName: `name-of-${value}`, OwnerId: ACCOUNT });
    return securityGroups(filtered(data.SecurityGroups, params, fields, imagine), params, options);
  },
};
