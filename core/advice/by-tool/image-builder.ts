import type { Fixes } from '../problem';

/**
 * Image Builder adds a version that changes only the image, so other settings are never its doing.
 *
 * Source: the API's `LaunchTemplateConfiguration`.
 */
export const imageBuilder: Fixes = {
  flapping:
    "Image Builder adds a version for each new image, and the template's own tool puts its image back. Remove the template from the distribution's `launchTemplateConfigurations`, and have that tool look up the newest image.",
  churn:
    "Image Builder adds a version for each image that it builds. Run the pipeline less often, or remove the template from the distribution's `launchTemplateConfigurations`.",
  pause: 'Disable the Image Builder pipeline that distributes to this template.',
  'default-never-moves':
    'Set `setDefaultVersion` to `true` in the `launchTemplateConfigurations` of the Image Builder distribution.',
  'instances-never-replaced':
    'Image Builder only writes the version. Have something start an instance refresh when an image becomes available.',
};
