export { LaunchTemplateAudit } from './launch-template-audit';
export type { AuditConfig, AuditMute, LaunchTemplateAuditProps } from './props';
