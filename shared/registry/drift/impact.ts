import { isShown } from '../column-names.ts';
import { outputTypeSchema } from '../compile/output-type.ts';
import type { Engine, Parameter } from '../lock.ts';
import { isOutput, type Binding, type Tool } from '../tool.ts';
import type { ValueType } from '../value-type.ts';
import { same, type Difference } from './differences.ts';

/** Whether every value of one type is also a value of the other, unchanged. */
function fitsIn(narrow: ValueType, wide: ValueType): boolean {
  const within = (a = Infinity, b = Infinity): boolean => a <= b;
  if (narrow.kind === 'integer' && wide.kind === 'integer') return narrow.bits <= wide.bits;
  if (narrow.kind === 'binary' && wide.kind === 'binary') return within(narrow.length, wide.length);
  if (narrow.kind === 'enum' && wide.kind === 'enum')
    return narrow.values.every((label) => wide.values.includes(label));
  if (narrow.kind === 'array' && wide.kind === 'array') return fitsIn(narrow.items, wide.items);
  if (narrow.kind === 'text' && wide.kind === 'text') {
    return within(narrow.length, wide.length) && (narrow.encoding === wide.encoding || wide.encoding === 'utf-16');
  }
  if (narrow.kind === 'decimal' && wide.kind === 'decimal' && !wide.bits) {
    const wholeDigits = ({ precision, scale = 0 }: typeof narrow): number | undefined => precision && precision - scale;
    return within(narrow.scale, wide.scale) && within(wholeDigits(narrow), wholeDigits(wide));
  }
  if (narrow.kind === 'record' && wide.kind === 'record') {
    const outline = ({ fields, table }: typeof narrow): unknown => [
      table,
      fields.map(({ name, required, filled }) => [name, required, filled]),
    ];
    return (
      same(outline(narrow), outline(wide)) &&
      narrow.fields.every(({ type }, index) => fitsIn(type, wide.fields[index]!.type))
    );
  }
  return same({ ...narrow, sql: '' }, { ...wide, sql: '' });
}

function mayBeLeftOut(binding: Binding): boolean {
  return binding.from === 'default' || (binding.from === 'argument' && !binding.required);
}

function parameterBreaks(before: Parameter, after: Parameter, binding: Binding, engine: Engine): boolean {
  if (before.mode !== after.mode) return true;
  // An output is bound with the type, and starts from the default, that the lock gives.
  if (isOutput(before)) return !same([before.type, before.default], [after.type, after.default]);
  if (before.default && !after.default && mayBeLeftOut(binding)) return true;
  // PostgreSQL finds a function by the types that its arguments are cast to.
  const otherSignature = engine === 'postgres' && before.type.sql !== after.type.sql;
  return binding.from !== 'default' && (otherSignature || !fitsIn(before.type, after.type));
}

/** A new default counts, since leaving the argument out then does what it did not do before. */
function parameterWidens(before: Parameter, after: Parameter): boolean {
  const newDefault = after.default !== undefined && !same(before.default, after.default);
  return before.mode !== after.mode || newDefault || !fitsIn(after.type, before.type);
}

/** Whether a tool that was compiled from the lock would fail, or lose data, on the database as it is now. */
export function breaks(difference: Difference, tool: Tool, engine: Engine): boolean {
  const { procedure, bindings, output } = tool;
  switch (difference.kind) {
    case 'removed':
    case 'unusable':
    case 'calledDifferently':
      return true;
    case 'parameterAdded':
      return !difference.parameter.default;
    case 'parameterRemoved':
      return bindings[difference.index]!.from !== 'default' || isOutput(procedure.parameters[difference.index]!);
    case 'parameterChanged':
      return parameterBreaks(difference.before, difference.parameter, bindings[difference.index]!, engine);
    case 'columnRemoved':
      // One that is hidden by name may have been renamed.
      return isShown(difference.aliases, output) || !isShown(difference.aliases, { hidden: output.hidden });
    case 'columnChanged': {
      const [before, after] = [difference.before, difference.after].map((type) =>
        outputTypeSchema(type, engine, { hidden: [], asString: [] }),
      );
      return isShown(difference.aliases, output) && !same(before, after);
    }
    default:
      return false;
  }
}

/** Whether agents could send or see more, once the tool is compiled from a new scan. */
export function widens(difference: Difference, tool: Tool): boolean {
  switch (difference.kind) {
    case 'added':
    case 'usable':
    case 'calledDifferently':
      return true;
    case 'parameterAdded':
    case 'parameterChanged': {
      if (difference.kind === 'parameterChanged' && !parameterWidens(difference.before, difference.parameter))
        return false;
      const binding = tool.bindings[tool.procedure.parameters.indexOf(difference.parameter)];
      return binding?.from === 'argument' || isOutput(difference.parameter);
    }
    case 'columnAdded':
      return isShown(difference.aliases, tool.output);
    case 'columnChanged':
      return isShown(difference.aliases, tool.output) && !fitsIn(difference.after, difference.before);
    default:
      return false;
  }
}
