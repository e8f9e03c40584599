// Stands in for libraries that a dependency loads and that procgate never reaches. It has what they touch as they load.

/** From js-joda, for tedious's own encoding of dates. procgate encodes every value itself. */
export const LocalDate = { ofYearDay: (): undefined => undefined };

/** Ajv, for the MCP SDK. procgate gives each server a validator of its own. */
export const DefaultJsonSchemaValidator = undefined;
