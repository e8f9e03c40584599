import { writeFileSync } from 'node:fs';
import { configJsonSchema } from './config-schema.ts';
import { SHIPPED_SCHEMA } from './editors.ts';

// A step of `npm run build`.

writeFileSync(SHIPPED_SCHEMA, `${JSON.stringify(configJsonSchema())}\n`);
