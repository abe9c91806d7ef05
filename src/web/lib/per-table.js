// What all the screens of one open session share.

/** @import {Table} from "./table.js" */

/**
 * @template Shared
 * @param {(table: Table) => Shared} make
 * @returns {(table: Table) => Shared} Gives that table's own, which is made when it is first asked for.
 */
export function perTable(make) {
  /** @type {WeakMap<Table, Shared>} */
  const known = new WeakMap();
  return (table) => {
    const shared = known.get(table) ?? make(table);
    known.set(table, shared);
    return shared;
  };
}
