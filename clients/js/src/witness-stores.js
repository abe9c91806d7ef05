// Where a witness keeps its key and its memory. They are one text, so that neither can outlast the other.

import { fileSystem, randomHex } from "./core.js";

/**
 * @typedef {object} WitnessStore
 * @property {() => Promise<string | undefined>} read
 * @property {(old: string | undefined, next: string) => Promise<boolean>} replace Stores `next` if the text is still
 *   `old`, as one step, and says whether it did. What it stored must outlast a power cut.
 */

const DATABASE = "astragal-witnesses";
const RECORDS = "witnesses";

/**
 * One record in IndexedDB, which all of a site's tabs share. It needs no secure context.
 * @implements {WitnessStore}
 */
export class BrowserStore {
  #name;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  read() {
    return this.#transact("readonly", () => {});
  }

  /** @type {WitnessStore["replace"]} */
  async replace(old, next) {
    return (await this.#transact("readwrite", (found, records) => found === old && records.put(next, this.#name))) === old;
  }

  /**
   * Resolves to the text that it found, once the transaction is on disk. It keeps no connection open, since one would
   * break when the player clears the site's data.
   * @param {"readonly" | "readwrite"} mode
   * @param {(found: string | undefined, records: IDBObjectStore) => unknown} act
   * @returns {Promise<string | undefined>}
   */
  #transact(mode, act) {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open(DATABASE);
      opening.onupgradeneeded = () => opening.result.createObjectStore(RECORDS);
      opening.onerror = () => reject(opening.error);
      opening.onsuccess = () => {
        const transaction = opening.result.transaction(RECORDS, mode, { durability: "strict" });
        const records = transaction.objectStore(RECORDS);
        const reading = records.get(this.#name);
        reading.onsuccess = () => act(reading.result, records);
        transaction.oncomplete = () => resolve(reading.result);
        transaction.onabort = () => reject(transaction.error);
        // It closes once the transaction has ended.
        opening.result.close();
      };
    });
  }
}

/**
 * A folder, in Node, which has no file locks. Each text is a new file with the next number, and the highest counts.
 * Only one process can link a name, so several may share the folder, and a crash leaves no lock behind.
 * @implements {WitnessStore}
 */
export class FolderStore {
  #folder;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  async read() {
    return (await this.#latest()).text;
  }

  /** @type {WitnessStore["replace"]} */
  async replace(old, next) {
    const [{ promises: fs }, { number, text }] = await Promise.all([fileSystem(), this.#latest()]);
    if (text !== old) return false;
    const draft = `${this.#folder}/${randomHex(8)}.draft`;
    try {
      await withSync(draft, "wx", (file) => file.writeFile(next));
      await fs.link(draft, this.#path(number + 1));
    } catch (error) {
      if (/** @type {any} */ (error).code === "EEXIST") return false;
      throw error;
    } finally {
      await fs.rm(draft, { force: true });
    }
    // Windows cannot sync a folder.
    if (/** @type {any} */ (globalThis).process.platform !== "win32") await withSync(this.#folder, "r", () => {});
    // The name was also free if others have got so far ahead that they removed it.
    const [highest, ...older] = await this.#numbers();
    if (highest !== number + 1) return false;
    await Promise.all(older.map((outdated) => fs.rm(this.#path(outdated), { force: true })));
    return true;
  }

  /** @returns {Promise<{number: number, text?: string}>} */
  async #latest() {
    const { promises: fs } = await fileSystem();
    await fs.mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const [number] = await this.#numbers();
    if (number === undefined) return { number: 0 };
    try {
      return { number, text: await fs.readFile(this.#path(number), "utf8") };
    } catch (error) {
      if ((await this.#numbers())[0] === number) throw error;
      return this.#latest();
    }
  }

  /** The highest first. */
  async #numbers() {
    /** @type {string[]} */
    const names = await (await fileSystem()).promises.readdir(this.#folder);
    return names.flatMap((name) => /^witness-(\d+)\.json$/.exec(name)?.[1] ?? []).map(Number).sort((a, b) => b - a);
  }

  /** @param {number} number */
  #path(number) {
    return `${this.#folder}/witness-${number}.json`;
  }
}

/**
 * @param {string} path
 * @param {string} flags
 * @param {(file: any) => unknown} use
 */
async function withSync(path, flags, use) {
  const file = await (await fileSystem()).promises.open(path, flags, 0o600);
  try {
    await use(file);
    await file.sync();
  } finally {
    await file.close();
  }
}
