import type { Settings } from '../core/model/settings';

/** A variable that the stack sets on the function. */
export function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. The function gets it from the ltaudit stack.`);
  return value;
}

/** Settings that may be known only during the deploy come in environment variables, which win over the shipped config. */
export function withOverrides(settings: Settings): Settings {
  const { LTAUDIT_EVENT_BUS: eventBus = settings.eventBus } = process.env;
  const flag = (name: string) => (process.env[name] ? process.env[name] === 'true' : undefined);
  return {
    ...settings,
    regions: process.env.LTAUDIT_REGIONS?.split(',') ?? settings.regions,
    // The template's parameter is empty when there is no bus.
    eventBus: eventBus || undefined,
    securityHub: flag('LTAUDIT_SECURITY_HUB') ?? settings.securityHub,
    amazonQ: flag('LTAUDIT_AMAZON_Q') ?? settings.amazonQ,
  };
}
