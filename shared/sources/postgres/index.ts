import type { Login, Source } from '../../registry/source.ts';
import { databaseSource } from '../database.ts';
import { call } from './call.ts';
import { definitionOf } from './definition.ts';
import { grants } from './grants.ts';
import { appliedMigrations, applyMigration } from './migrate.ts';
import { driverOf, serverClients, type Clients } from './pool.ts';
import * as provisioning from './provision.ts';
import { query } from './query.ts';
import { scan } from './scan.ts';
import { postgresSettings } from './settings.ts';

export function postgresSource(clients: Clients): Source {
  return databaseSource(driverOf(clients), {
    engine: 'postgres',
    call,
    transactions: {
      begin: (client) => query(client, 'BEGIN'),
      end: (client, commit) => query(client, commit ? 'COMMIT' : 'ROLLBACK'),
    },
    administration: { scan, definitionOf, grants, appliedMigrations, applyMigration, ...provisioning },
  });
}

export function open(url: string, login?: Login): Source {
  return postgresSource(serverClients(postgresSettings(url, login)));
}
