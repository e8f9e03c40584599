import { sqlServer } from './support/databases.ts';
import { served } from './support/project.ts';

const counter = (types) => `CREATE PROCEDURE dbo.Tally ${types} AS SELECT @Total AS total, @Level AS grade`;
const procedure = (types) => `CREATE PROCEDURE dbo.Keep ${types} AS SELECT @Note AS note, @Price AS price`;

describe(`a parameter that is narrowed after the scan, on ${sqlServer.label}`, () => {
  const files = {
    'procgate.yaml':
      'version: 1\nname: n\ntools:\n  keep: { procedure: dbo.Keep, enabled: true }\n  tally: { procedure: dbo.Tally, enabled: true }\n',
    'sql/001.sql': `${procedure('@Note nvarchar(200), @Price decimal(9, 4)')}\nGO\n${counter('@Total bigint, @Level int, @Code varchar(9) = NULL')}`,
  };
  const t = served(sqlServer, 'narrowing', { files });

  test('takes what still fits, and cuts or rounds nothing', async () => {
    t.project.write(
      'sql/002.sql',
      `DROP PROCEDURE dbo.Keep\nGO\n${procedure('@Note varchar(10), @Price decimal(9, 2)')}`,
    );
    await t.project.ok('migrate');
    expect(await t.row('keep', { Note: 'Paid', Price: 1.25 })).toEqual({ note: 'Paid', price: 1.25 });
    for (const lossy of [{ Note: 'Do not ship until paid' }, { Note: 'Ж' }, { Price: 1.255 }])
      expect(await t.error('keep', { Note: '', Price: 1, ...lossy })).toMatch(/did not run.*narrowed/);
  });

  test('nor changes a whole number, or makes one of a text', async () => {
    t.project.write(
      'sql/003.sql',
      `DROP PROCEDURE dbo.Tally\nGO\n${counter('@Total real, @Level bit, @Code int = NULL')}`,
    );
    await t.project.ok('migrate');
    expect(await t.row('tally', { Total: 12, Level: 1 })).toEqual({ total: 12, grade: true });
    for (const lossy of [{ Total: 16_777_217 }, { Level: 7 }, { Code: '007' }])
      expect(await t.error('tally', { Total: 1, Level: 1, ...lossy })).toMatch(/did not run.*narrowed/);
  });
});
