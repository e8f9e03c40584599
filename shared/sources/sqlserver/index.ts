import type { Login, Source } from '../../registry/source.ts';
import { databaseSource } from '../database.ts';
import { call } from './call.ts';
import { definitionOf } from './definition.ts';
import { grants } from './grants.ts';
import { appliedMigrations, applyMigration } from './migrate.ts';
import { driverOf } from './pool.ts';
import * as provisioning from './provision.ts';
import { scan } from './scan.ts';
import { sqlServerSettings } from './settings.ts';
import { transactions } from './transaction.ts';

export function open(url: string, login?: Login): Source {
  const driver = driverOf(sqlServerSettings(url, login));
  return databaseSource(driver, {
    engine: 'sqlserver',
    call,
    transactions,
    administration: { scan, definitionOf, grants, appliedMigrations, applyMigration, ...provisioning },
  });
}
