// Loads the WebAssembly core, and calls it. Its interface is in clients/wasm/README.md.

import { CouldNotCheckError, DiceError, InvalidError, ReadDifferentlyError, RefusedError, UsageError } from "./errors.js";

/** An instance's memory never shrinks, so one that has grown past this is not used again. */
const MOST_IDLE_BYTES = 32 << 20;

/** @type {Record<string, (failure: any) => Error>} */
const ERRORS = {
  invalid: (failure) => new InvalidError(failure.message, failure),
  unreadable: (failure) => new CouldNotCheckError(failure.message),
  dice: (failure) => new DiceError(failure.message, failure),
  usage: (failure) => new UsageError(failure.message),
  refused: (failure) => new RefusedError(failure.problem),
  read_differently: (failure) => new ReadDifferentlyError(failure.message, failure),
};

/** @typedef {URL | string | BufferSource | WebAssembly.Module} ModuleSource */

/** @type {ModuleSource | undefined} */
let moduleSource;
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Instance | undefined} */
let idle;

/**
 * Takes `astragal.wasm` from somewhere other than this package's folder. Few programs need this.
 * @param {ModuleSource} source Its address, its bytes, or the compiled module.
 */
export function useModule(source) {
  [moduleSource, compiled, idle] = [source, undefined, undefined];
}

/**
 * Runs one operation, and resolves to its result.
 * @param {string} operation
 * @param {object} args
 * @param {Iterable<Uint8Array>[]} [inputs] The files that `args` names, by their numbers from 1.
 * @param {(item: any) => void} [onItem]
 * @returns {Promise<any>}
 */
export async function call(operation, args, inputs = [], onItem = () => {}) {
  const request = textInput(toJson({ [operation]: args }));
  const instance = idle ?? (await Instance.create());
  // A callback that calls again gets another instance, and one that throws leaves this one unfit for use.
  idle = undefined;
  const answer = instance.run([request, ...inputs], onItem);
  if (instance.bytes <= MOST_IDLE_BYTES) idle = instance;
  if (answer.error) throw ERRORS[answer.error.kind](answer.error);
  return answer.ok;
}

/**
 * Text as one of the inputs of `call`.
 * @param {string} text
 */
export function textInput(text) {
  return [new TextEncoder().encode(text)];
}

/** @param {unknown} value */
export function toJson(value) {
  try {
    return JSON.stringify(value);
  } catch (cause) {
    throw new UsageError(`an argument cannot be written as JSON: ${messageOf(cause)}`, { cause });
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The module has no randomness of its own.
 * @param {number} bytes
 */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Node's `fs`, imported so that bundlers for the browser pass over it.
 * @returns {Promise<any>}
 */
export function fileSystem() {
  const name = "node:fs";
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

/** @param {ModuleSource} source */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source);
  if (String(source).startsWith("file:")) {
    return WebAssembly.compile(await (await fileSystem()).promises.readFile(new URL(source)));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} answers with status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

class Instance {
  /** @type {any} */
  #exports;
  /** @type {{chunks: Iterator<Uint8Array>, unread: Uint8Array}[]} */
  #inputs = [];
  /** @type {(message: any) => void} */
  #onMessage = () => {};

  static async create() {
    const instance = new Instance();
    const host = { read: instance.#read.bind(instance), write: instance.#write.bind(instance) };
    try {
      compiled ??= compile(moduleSource ?? new URL("../astragal.wasm", import.meta.url));
      const module = await compiled;
      instance.#exports = (await WebAssembly.instantiate(module, { host })).exports;
      return instance;
    } catch (cause) {
      compiled = undefined;
      throw new CouldNotCheckError(`the WebAssembly core cannot be loaded: ${messageOf(cause)}`, { cause });
    }
  }

  /** @returns {number} */
  get bytes() {
    return this.#exports.memory.buffer.byteLength;
  }

  /**
   * @param {Iterable<Uint8Array>[]} inputs
   * @param {(item: any) => void} onItem
   * @returns {any} The last message.
   */
  run(inputs, onItem) {
    let answer;
    this.#inputs = inputs.map((input) => ({ chunks: input[Symbol.iterator](), unread: new Uint8Array() }));
    this.#onMessage = (message) => ("item" in message ? onItem(message.item) : (answer = message));
    try {
      this.#exports.run();
      return answer;
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      throw new CouldNotCheckError("the WebAssembly core stopped, most likely for lack of memory", { cause });
    } finally {
      this.#onMessage = () => {};
      for (const { chunks } of this.#inputs.splice(0)) chunks.return?.();
    }
  }

  /**
   * @param {number} number
   * @param {number} pointer
   * @param {number} capacity
   */
  #read(number, pointer, capacity) {
    const input = this.#inputs[number];
    while (input.unread.length === 0) {
      const next = input.chunks.next();
      if (next.done) return 0;
      input.unread = next.value;
    }
    const part = input.unread.subarray(0, capacity >>> 0);
    this.#memory(pointer, part.length).set(part);
    input.unread = input.unread.subarray(part.length);
    return part.length;
  }

  /**
   * @param {number} pointer
   * @param {number} length
   */
  #write(pointer, length) {
    this.#onMessage(JSON.parse(new TextDecoder().decode(this.#memory(pointer, length))));
  }

  /**
   * WebAssembly hands over its numbers as signed, so those past 2 GiB arrive negative.
   * @param {number} pointer
   * @param {number} length
   */
  #memory(pointer, length) {
    return new Uint8Array(this.#exports.memory.buffer, pointer >>> 0, length >>> 0);
  }
}
