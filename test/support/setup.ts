import { configureGlobal } from 'fast-check';
import { offline } from './offline';

for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
Object.assign(process.env, offline());

configureGlobal({ seed: Number(process.env.SEED ?? 20261201) });
