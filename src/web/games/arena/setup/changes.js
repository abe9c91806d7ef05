// What an upload would do to the spellbook.

/** @import {Tagged} from "../../../lib/table.js" */
/** @typedef {{id?: number, name: string}} Entry */
/** @typedef {Record<"spells" | "monsters" | "classes", Entry[]>} Spellbook */

const PARTS = /** @type {const} */ ([["spells", "spell"], ["monsters", "monster"], ["classes", "class"]]);

/** @param {Entry} entry */
const keyOf = ({ id, name }) => id ?? name;

/**
 * JSON that is the same whatever the order of the fields, and whether or not the null ones are written.
 * @param {Entry} entry
 */
const textOf = (entry) =>
  JSON.stringify(entry, (_, value) => {
    const isRecord = value !== null && typeof value === "object" && !Array.isArray(value);
    if (!isRecord) return value ?? undefined;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });

/**
 * @param {Spellbook} present
 * @param {Tagged} command As it would be logged: with a whole book, or with only what changes.
 * @returns {{losses: string[], arriving: number[], kept: Set<unknown>}} Each entry that would go or be replaced, the
 *   ids of
 * the new or changed spells, and those of all spells afterwards.
 */
export function changesOf(present, { book, changes }) {
  /** @type {Spellbook} */
  const given = book ?? changes;
  const losses = PARTS.flatMap(([part, noun]) => {
    const successors = new Map(given[part].map((entry) => [keyOf(entry), entry]));
    return present[part].flatMap((old) => {
      const successor = successors.get(keyOf(old));
      if (!successor) return book ? `The ${noun} ${old.name} is removed` : [];
      if (textOf(successor) === textOf(old)) return [];
      return `The ${noun} ${old.name} is replaced by ${successor.name === old.name ? "the file's" : successor.name}`;
    });
  });
  const known = new Set(present.spells.map(textOf));
  const arriving = given.spells.filter((spell) => !known.has(textOf(spell))).map(({ id }) => Number(id));
  return { losses, arriving, kept: new Set([...given.spells, ...(book ? [] : present.spells)].map(keyOf)) };
}
