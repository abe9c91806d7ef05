/**
 * One record in IndexedDB, which all of a site's tabs share. It needs no secure context.
 * @implements {WitnessStore}
 */
export class BrowserStore implements WitnessStore {
    /** @param {string} name */
    constructor(name: string);
    read(): Promise<string | undefined>;
    replace(old: string | undefined, next: string): Promise<boolean>;
    #private;
}
/**
 * A folder, in Node, which has no file locks. Each text is a new file with the next number, and the highest counts.
 * Only one process can link a name, so several may share the folder, and a crash leaves no lock behind.
 * @implements {WitnessStore}
 */
export class FolderStore implements WitnessStore {
    /** @param {string} folder */
    constructor(folder: string);
    read(): Promise<string | undefined>;
    replace(old: string | undefined, next: string): Promise<boolean>;
    #private;
}
export type WitnessStore = {
    read: () => Promise<string | undefined>;
    /**
     * Stores `next` if the text is still
     * `old`, as one step, and says whether it did. What it stored must outlast a power cut.
     */
    replace: (old: string | undefined, next: string) => Promise<boolean>;
};
