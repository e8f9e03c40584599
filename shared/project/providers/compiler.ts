import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Project, ts } from 'ts-morph';
import { SourceError } from '../../registry/errors.ts';
import { PROVIDER_API } from './bundle.ts';
import { record, type Input } from './inputs.ts';

export { ts };

const MAX_ERRORS = 10;
const BUILT_IN = /\/typescript\/lib\/|\/@types\/node\//;
const API_TYPES = fileURLToPath(PROVIDER_API).replace(/\.js$/, '.d.ts');
const NODE_TYPES = path.dirname(createRequire(import.meta.url).resolve('@types/node/package.json'));

/** These hold whatever the project's tsconfig.json says. Without `strict`, null would vanish from every signature. */
const OPTIONS: ts.CompilerOptions = {
  strict: true,
  strictNullChecks: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  lib: ['lib.es2024.d.ts'],
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  types: [],
};

/** A project's providers and all that they import, type-checked. */
export class Compiled {
  readonly checker: ts.TypeChecker;
  /** The project's own files among them. */
  readonly sources: ts.SourceFile[];
  readonly inputs: Input[] = [];
  readonly #folder: string;
  readonly #program: ts.Program;

  /** `declarations` is the path and the text of the procedures' types. */
  constructor(folder: string, files: string[], declarations: [string, string]) {
    const config = path.join(folder, 'tsconfig.json');
    const fileSystem = new Project().getFileSystem();
    record(fileSystem, this.inputs);
    const project = new Project({
      fileSystem,
      ...(fileSystem.fileExistsSync(config) && { tsConfigFilePath: config }),
      skipAddingFilesFromTsConfig: true,
      compilerOptions: OPTIONS,
    });
    // So that a provider compiles against this procgate, whether or not one is installed beside it.
    project.compilerOptions.set({ paths: { ...project.getCompilerOptions().paths, 'procgate/provider': [API_TYPES] } });
    for (const file of [...files, path.join(NODE_TYPES, 'index.d.ts')]) project.addSourceFileAtPath(file);
    project.createSourceFile(...declarations, { overwrite: true });
    this.#folder = folder;
    this.#program = project.getProgram().compilerObject;
    this.checker = this.#program.getTypeChecker();
    this.sources = this.#program
      .getSourceFiles()
      .filter((file) => !file.isDeclarationFile && !file.fileName.includes('/node_modules/'));
    const errors = this.sources.flatMap((file) => [
      ...this.#program.getSyntacticDiagnostics(file),
      ...this.#program.getSemanticDiagnostics(file),
    ]);
    const lines = errors.map(
      ({ file, start, messageText }) =>
        `${this.#place(file!, start!)}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
    );
    if (lines.length > 0) throw this.#error(lines.slice(0, MAX_ERRORS).join('\n'));
  }

  #error(message: string): SourceError {
    return new SourceError(message, this.files);
  }

  get files(): string[] {
    return this.sources.map(({ fileName }) => fileName);
  }

  #place(file: ts.SourceFile, position: number): string {
    return `${path.relative(this.#folder, file.fileName)}:${file.getLineAndCharacterOfPosition(position).line + 1}`;
  }

  refuse(node: ts.Node, message: string): never {
    throw this.#error(`${this.#place(node.getSourceFile(), node.getStart())}: ${message}`);
  }

  /** What a symbol names, past any import or re-export. */
  target(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  exportsOf(file: string): ts.Symbol[] {
    const module = this.checker.getSymbolAtLocation(this.#program.getSourceFile(file)!);
    return module ? this.checker.getExportsOfModule(module) : [];
  }

  isFromApi(node: ts.Node | undefined): boolean {
    return node !== undefined && path.resolve(node.getSourceFile().fileName) === API_TYPES;
  }

  /** Whether a type is an interface of `procgate/provider`. */
  isApi({ symbol }: ts.Type, name: string): boolean {
    return symbol?.name === name && this.isFromApi(symbol.declarations?.[0]);
  }

  /** Any type that is made from CallContext counts, or an agent could send its own claims as an argument. */
  isContext(given: ts.Type): boolean {
    const type = this.checker.getApparentType(this.checker.getNonNullableType(given));
    const parts = type.isUnionOrIntersection() ? type.types : (type.getBaseTypes() ?? []);
    const isMember = ({ declarations = [] }: ts.Symbol): boolean =>
      declarations.some(
        (node) =>
          this.isFromApi(node) && ts.isInterfaceDeclaration(node.parent) && node.parent.name.text === 'CallContext',
      );
    return type.getProperties().some(isMember) || parts.some((part) => this.isContext(part));
  }

  /** By its members, so that a readonly or branded one counts. */
  isDate(type: ts.Type): boolean {
    const declaration = type.getProperty('toISOString')?.declarations?.[0];
    return declaration !== undefined && BUILT_IN.test(declaration.getSourceFile().fileName);
  }

  /** Whether a type is a class of JavaScript's or Node's own, such as Map or URL. */
  isBuiltIn({ symbol }: ts.Type): boolean {
    if (!symbol || !(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return false;
    return BUILT_IN.test(symbol.declarations![0]!.getSourceFile().fileName);
  }

  descriptionOf(symbol: ts.Symbol): string | undefined {
    const text = ts.displayPartsToString(symbol.getDocumentationComment(this.checker));
    return text.replaceAll('\r\n', '\n').replace(/^- /, '').trim() || undefined;
  }
}

export function isPublic({ name, valueDeclaration }: ts.Symbol): boolean {
  const flags = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
  // The compiler gives such names to #private members, and to those that a symbol names.
  return !(flags & ts.ModifierFlags.NonPublicAccessibilityModifier) && !/^(?:#|__[@#])/.test(name);
}
