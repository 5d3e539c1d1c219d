export * from '../../cli/print-report';
