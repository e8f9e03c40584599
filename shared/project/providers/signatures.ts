import { existsSync } from 'node:fs';
import path from 'node:path';
import { ConfigError } from '../../registry/errors.ts';
import type { Lock, Parameter, Procedure } from '../../registry/lock.ts';
import { snakeCase } from '../../registry/names.ts';
import { qualifiedName } from '../../registry/qualified-name.ts';
import { proceduresCalled } from './calls.ts';
import { Compiled, isPublic, ts } from './compiler.ts';
import { DECLARATIONS_FILE, declarationsOf } from './declarations.ts';
import type { Input } from './inputs.ts';
import { mayBeAbsent, requireDistinct, TypeReader } from './types.ts';

export interface Signatures {
  methods: Procedure[];
  /** The project's files that they were read from. */
  files: string[];
  inputs: Input[];
}

/** Whether a class or an interface names DataProvider, itself or through what it extends. */
function isProvider(compiled: Compiled, type: ts.Type): boolean {
  const clauses = (type.symbol?.declarations ?? []).flatMap((node) =>
    ts.isClassLike(node) || ts.isInterfaceDeclaration(node) ? (node.heritageClauses ?? []) : [],
  );
  return (
    compiled.isApi(type, 'DataProvider') ||
    clauses.some(({ types }) => types.some((base) => isProvider(compiled, compiled.checker.getTypeAtLocation(base))))
  );
}

function defaultOf({ checker }: Compiled, node: ts.ParameterDeclaration, type: ts.Type): Parameter['default'] {
  if (!node.initializer) return node.questionToken || mayBeAbsent(type) ? {} : undefined;
  const given = checker.getTypeAtLocation(node.initializer);
  if (given.isStringLiteral() || given.isNumberLiteral()) return { value: given.value };
  return given.flags & ts.TypeFlags.BooleanLiteral ? { value: checker.typeToString(given) === 'true' } : {};
}

function readMethod(compiled: Compiled, symbol: ts.Symbol, owner: ts.Type): Omit<Procedure, 'schema'> {
  const { checker } = compiled;
  const node = symbol.valueDeclaration!;
  const [signature, ...others] = checker.getNonNullableType(checker.getTypeOfSymbol(symbol)).getCallSignatures();
  if (others.length > 0)
    compiled.refuse(node, `${symbol.name} is overloaded, and a tool has one signature. Split it, or make it private.`);
  const reader = new TypeReader(compiled);
  const contextAt = signature!.parameters.findIndex((parameter) =>
    compiled.isContext(checker.getTypeOfSymbol(parameter)),
  );
  const inputs = signature!.parameters.filter((_, index) => index !== contextAt);
  requireDistinct(compiled, inputs, node);
  const parameters = inputs.map((parameter): Parameter => {
    const [declared, type] = [
      parameter.valueDeclaration as ts.ParameterDeclaration,
      checker.getTypeOfSymbol(parameter),
    ];
    if (declared.dotDotDotToken || !ts.isIdentifier(declared.name))
      compiled.refuse(declared, 'A rest or destructured parameter has no name for an agent to use. Write a plain one.');
    return {
      name: snakeCase(parameter.name),
      type: reader.read(type, declared),
      default: defaultOf(compiled, declared, type),
      description: compiled.descriptionOf(parameter),
    };
  });
  const returned = checker.getAwaitedType(signature!.getReturnType())!;
  const isVoid = returned.flags & (ts.TypeFlags.Void | ts.TypeFlags.Undefined | ts.TypeFlags.Never);
  const returns = isVoid ? undefined : reader.read(returned, node);
  const calls = proceduresCalled(compiled, node, owner);
  return {
    name: symbol.name,
    kind: 'method',
    description: compiled.descriptionOf(symbol),
    parameters,
    // JSON has no undefined, so a method that returns it gives null.
    returns: returns && { ...returns, nullable: returns.nullable || mayBeAbsent(returned) },
    contextAt: contextAt < 0 ? undefined : contextAt,
    calls: calls.length > 0 ? calls : undefined,
    commits: true,
    note: reader.note,
  };
}

function readClass(compiled: Compiled, exported: ts.Symbol, file: string): Procedure[] | undefined {
  const { checker } = compiled;
  const symbol = compiled.target(exported);
  const node = symbol.valueDeclaration;
  if (!node || !ts.isClassDeclaration(node) || ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract)
    return undefined;
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  if (!isProvider(compiled, type)) return undefined;
  const schema = exported.name === 'default' ? node.name?.text : exported.name;
  if (!schema) compiled.refuse(node, 'A provider class needs a name.');
  const constructors = checker.getTypeOfSymbol(symbol).getConstructSignatures();
  const isOptional = ({ valueDeclaration }: ts.Symbol): boolean =>
    checker.isOptionalParameter(valueDeclaration as ts.ParameterDeclaration);
  if (!constructors.some(({ parameters }) => parameters.every(isOptional)))
    compiled.refuse(node, `${schema} is made anew for each call, so its constructor can need no arguments.`);
  const methods = type.getProperties().filter((member) => member.flags & ts.SymbolFlags.Method && isPublic(member));
  requireDistinct(compiled, methods, node);
  return methods.map((method) => ({ schema, ...readMethod(compiled, method, type), file }));
}

/** Reads the signatures of a project's providers, and runs none of their code. */
export function readSignatures(folder: string, providers: string[], lock: Lock): Signatures {
  const refuse = (index: number, message: string): never => {
    throw new ConfigError([{ path: ['providers', index], message }]);
  };
  const files = providers.map((file, index) => {
    const full = path.resolve(folder, file);
    return /\.[cm]?ts$/.test(full) && existsSync(full) ? full : refuse(index, `there is no TypeScript file ${file}`);
  });
  const compiled = new Compiled(folder, files, [path.join(folder, DECLARATIONS_FILE), declarationsOf(lock)]);
  const taken = new Set(lock.procedures.map(qualifiedName));
  const classNames = new Map<string, string>();
  const methods = files.flatMap((file, index) => {
    const classes = compiled
      .exportsOf(file)
      .map((symbol) => readClass(compiled, symbol, providers[index]!))
      .filter((found) => found !== undefined);
    if (classes.length === 0) refuse(index, 'it exports no class that implements DataProvider');
    return classes.flat().map((method) => {
      if (taken.has(qualifiedName(method)) || (classNames.get(method.schema) ?? file) !== file)
        refuse(index, `a procedure or another provider has the name of ${qualifiedName(method)}. Rename the class`);
      taken.add(qualifiedName(method));
      classNames.set(method.schema, file);
      return method;
    });
  });
  return { methods, files: compiled.files, inputs: compiled.inputs };
}
