import {
  DescribeFleetsResult$,
  DescribeImagesResult$,
  DescribeKeyPairsResult$,
  DescribeLaunchTemplatesResult$,
  DescribeLaunchTemplateVersionsResult$,
  DescribeRegionsResult$,
  DescribeSecurityGroupsResult$,
  DescribeSpotFleetRequestsResponse$,
  DescribeTagsResult$,
} from '@aws-sdk/client-ec2';
import { launchActions } from './ec2-launch';
import { AwsError } from './faults';
import { groupedBy, keyedBy } from './indexes';
import { pager, sorter } from './paging';
import { ec2Query, millis } from './protocols';
import { ec2Layout } from './xml';

const page = pager({ most: 200, badSize: 'InvalidParameterValue', badToken: 'InvalidPaginationToken' });

const byId = keyedBy((template) => template.LaunchTemplateId);
const byName = keyedBy((template) => template.LaunchTemplateName);
const histories = groupedBy((version) => version.LaunchTemplateId);
const sortTemplates = sorter(
  (template) => template.LaunchTemplateId,
  (template) => millis(template.CreateTime),
);
const sortVersions = sorter(
  (version) => `${version.LaunchTemplateId} ${version.VersionNumber}`,
  (version) => version.VersionNumber,
);

const visible = ({ Operator }, { IncludeManagedResources }) =>
  IncludeManagedResources || !(Operator?.Managed && Operator.HiddenByDefault);

const highest = (history = []) => history.reduce((most, { VersionNumber }) => Math.max(most, VersionNumber), 0);
const isAlias = (name: string) => name === '$Latest' || name === '$Default';
const served = (version, template) => ({
  ...version,
  DefaultVersion: version.VersionNumber === template.DefaultVersionNumber,
});

function findById({ LaunchTemplates }, id: string) {
  const template = byId(LaunchTemplates).get(id);
  if (template) return template;
  const message = `The specified launch template, with template ID ${id}, does not exist.`;
  throw new AwsError('InvalidLaunchTemplateId.NotFound', message);
}

function findByName({ LaunchTemplates }, name: string) {
  const template = byName(LaunchTemplates).get(name);
  if (template) return template;
  const message = `The specified launch template, with template name ${name}, does not exist.`;
  throw new AwsError('InvalidLaunchTemplateName.NotFoundException', message);
}

function resolve(name: string, template, history = []) {
  const number = name === '$Latest' ? highest(history) : name === '$Default' ? template.DefaultVersionNumber : name;
  return history.find(({ VersionNumber }) => VersionNumber === Number(number));
}

/** Answering a filtered request with everything would let a wrong test pass. */
function refuseFilters({ Filters }) {
  if (Filters) throw new AwsError('InvalidParameterValue', 'The loopback AWS does not serve filters.');
}

function DescribeLaunchTemplates(params, { data, options }) {
  refuseFilters(params);
  const { LaunchTemplateIds = [], LaunchTemplateNames = [], MaxResults: size, NextToken: token } = params;
  const named = new Set([
    ...LaunchTemplateIds.map((id) => findById(data, id)),
    ...LaunchTemplateNames.map((name) => findByName(data, name)),
  ]);
  const keep = (template) => (named.size > 0 ? named.has(template) : visible(template, params));
  const entries = sortTemplates(data.LaunchTemplates, options.order);
  const { items, next } = page(entries, { size, token, scope: 'templates', keep }, options);
  const versions = histories(data.LaunchTemplateVersions);
  const LaunchTemplates = items.map((template) => ({
    ...template,
    LatestVersionNumber: Math.max(template.LatestVersionNumber ?? 0, highest(versions.get(template.LaunchTemplateId))),
  }));
  return { LaunchTemplates, NextToken: next };
}

/** `$Latest` or `$Default` of every template. A version comes back once for each way that it was asked for. */
function acrossTemplates(params, { data, options }) {
  const { Versions = [], MaxResults: size, NextToken: token } = params;
  if (Versions.length === 0) {
    throw new AwsError('MissingParameter', 'The request must contain a launch template ID or name.');
  }
  if (!Versions.every(isAlias) || params.MinVersion || params.MaxVersion) {
    const message = 'Without a launch template ID or name, only $Latest and $Default can be described.';
    throw new AwsError('InvalidParameterCombination', message);
  }
  const versions = histories(data.LaunchTemplateVersions);
  const entries = sortTemplates(data.LaunchTemplates, options.order).flatMap(({ key, item: template }) =>
    Versions.map((alias, index) => ({ key: `${key} ${index}`, item: { template, alias } })),
  );
  const find = ({ template, alias }) => resolve(alias, template, versions.get(template.LaunchTemplateId));
  const keep = (item) => visible(item.template, params) && find(item);
  const { items, next } = page(entries, { size, token, scope: Versions, keep }, options);
  return { LaunchTemplateVersions: items.map((item) => served(find(item), item.template)), NextToken: next };
}

function withinBounds({ MinVersion = '0', MaxVersion }, { bounds }) {
  if (!/^\d+$/.test(MinVersion + (MaxVersion ?? ''))) {
    throw new AwsError('InvalidParameterValue', 'MinVersion and MaxVersion must be version numbers.');
  }
  const margin = bounds === 'exclusive' ? 1 : 0;
  const [low, high] = [Number(MinVersion) + margin, Number(MaxVersion ?? Number.POSITIVE_INFINITY) - margin];
  return ({ VersionNumber }) => VersionNumber >= low && VersionNumber <= high;
}

function DescribeLaunchTemplateVersions(params, { data, options }) {
  refuseFilters(params);
  const { LaunchTemplateId: id, LaunchTemplateName: name, Versions, MaxResults: size, NextToken: token } = params;
  if (id && name) {
    throw new AwsError('InvalidParameterCombination', 'Specify either a launch template ID or a name, but not both.');
  }
  if (!id && !name) return acrossTemplates(params, { data, options });

  const template = id ? findById(data, id) : findByName(data, name);
  const history = histories(data.LaunchTemplateVersions).get(template.LaunchTemplateId);
  const asked = Versions?.map((wanted) => {
    const version = resolve(wanted, template, history);
    if (version) return version;
    const message = `Could not find the specified version ${wanted} for the launch template with ID ${template.LaunchTemplateId}.`;
    throw new AwsError('InvalidLaunchTemplateId.VersionNotFound', message);
  });
  const request = { size, token, scope: template.LaunchTemplateId, keep: withinBounds(params, options) };
  const { items, next } = page(sortVersions(asked ?? history, options.order), request, options);
  return { LaunchTemplateVersions: items.map((version) => served(version, template)), NextToken: next };
}

const DescribeRegions = (_, { regions }) => ({
  Regions: Object.keys(regions).map((RegionName) => ({
    RegionName,
    Endpoint: `ec2.${RegionName}.amazonaws.com`,
    OptInStatus: 'opt-in-not-required',
  })),
});

export const ec2 = {
  protocol: ec2Query({
    DescribeLaunchTemplates: ec2Layout(DescribeLaunchTemplatesResult$),
    DescribeLaunchTemplateVersions: ec2Layout(DescribeLaunchTemplateVersionsResult$),
    DescribeFleets: ec2Layout(DescribeFleetsResult$),
    DescribeSpotFleetRequests: ec2Layout(DescribeSpotFleetRequestsResponse$),
    DescribeImages: ec2Layout(DescribeImagesResult$),
    DescribeKeyPairs: ec2Layout(DescribeKeyPairsResult$),
    DescribeSecurityGroups: ec2Layout(DescribeSecurityGroupsResult$),
    DescribeTags: ec2Layout(DescribeTagsResult$),
    DescribeRegions: ec2Layout(DescribeRegionsResult$),
  }),
  actions: { DescribeLaunchTemplates, DescribeLaunchTemplateVersions, DescribeRegions, ...launchActions },
};
