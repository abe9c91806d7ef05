/**
 * Takes `astragal.wasm` from somewhere other than this package's folder. Few programs need this.
 * @param {ModuleSource} source Its address, its bytes, or the compiled module.
 */
export function useModule(source: ModuleSource): void;
/**
 * Runs one operation, and resolves to its result.
 * @param {string} operation
 * @param {object} args
 * @param {Iterable<Uint8Array>[]} [inputs] The files that `args` names, by their numbers from 1.
 * @param {(item: any) => void} [onItem]
 * @returns {Promise<any>}
 */
export function call(operation: string, args: object, inputs?: Iterable<Uint8Array>[], onItem?: (item: any) => void): Promise<any>;
/**
 * Text as one of the inputs of `call`.
 * @param {string} text
 */
export function textInput(text: string): Uint8Array<ArrayBuffer>[];
/** @param {unknown} value */
export function toJson(value: unknown): string;
/** @param {unknown} error */
export function messageOf(error: unknown): string;
/**
 * The module has no randomness of its own.
 * @param {number} bytes
 */
export function randomHex(bytes: number): string;
/**
 * Node's `fs`, imported so that bundlers for the browser pass over it.
 * @returns {Promise<any>}
 */
export function fileSystem(): Promise<any>;
export type ModuleSource = URL | string | BufferSource | WebAssembly.Module;
