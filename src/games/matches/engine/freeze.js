// Freezes every object that a runtime has before any game runs in it, so that no call can leave a mark for the next.

const parentOf = Object.getPrototypeOf;

// No global name leads to the prototypes of these. The list follows QuickJS's own table of classes.
const iterators = /** @type {any} */ (globalThis).Iterator;
const unnamed = [
  [].values(),
  ""[Symbol.iterator](),
  new Map().keys(),
  new Set().keys(),
  "".matchAll(/(?:)/g),
  iterators.from([]).map(String),
  iterators.from({ next() {} }),
  iterators.concat(),
  function* () {},
  async function* () {},
  async () => {},
];

/** @type {Set<any>} */
const found = new Set([globalThis, ...unnamed.map(parentOf)]);
for (const object of found) {
  found.add(parentOf(Object.freeze(object)) ?? object);
  for (const key of Reflect.ownKeys(object)) {
    // Two keys in three are these, which lead to no object.
    if ((key === "length" || key === "name") && typeof object === "function") continue;
    const { value, get, set } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(object, key));
    if (get) found.add(get);
    if (set) found.add(set);
    if (Object(value) === value) found.add(value);
  }
}
