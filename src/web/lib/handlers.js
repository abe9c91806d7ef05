// The functions that wait to hear of something.

/** @template {unknown[]} [Args=[]] */
export class Handlers {
  /** @type {Set<(...args: Args) => void>} */
  #handlers = new Set();

  /**
   * @param {(...args: Args) => void} handler
   * @returns {() => void} Removes it again.
   */
  add(handler) {
    this.#handlers.add(handler);
    return () => void this.#handlers.delete(handler);
  }

  /**
   * Calls each in the order of adding. One that is added meanwhile hears only the next call.
   * @param {Args} args
   */
  call(...args) {
    for (const handler of [...this.#handlers]) handler(...args);
  }
}
