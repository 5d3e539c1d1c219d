- id: ltaudit
  name: ltaudit check
  description: Finds launch templates and groups in manifests and CloudFormation templates that would loop or fail.
  entry: ltaudit check --skip-unrelated
  language: node
  files: \.(ya?ml|json|template)$
  # One run sees all the files, so that a group is judged with its template.
  require_serial: true
