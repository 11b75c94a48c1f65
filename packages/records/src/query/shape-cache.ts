/** How many names a cache holds in all its lists before it starts afresh. Queries may come from strangers. */
const MAX_NAMES = 4096;

class Branch<V> {
  value: V | undefined = undefined;
  readonly next = new Map<string, Branch<V>>();

  grow(name: string): Branch<V> {
    const branch = new Branch<V>();
    this.next.set(name, branch);
    return branch;
  }
}

/**
 * Values by a list of names. It follows the names one at a time: a key joined from them would be a new
 * string to copy and hash at every query.
 */
export class ShapeCache<V> {
  private root = new Branch<V>();
  private nameCount = 0;

  get(names: readonly string[], make: () => V): V {
    if (this.nameCount > MAX_NAMES) {
      this.root = new Branch();
      this.nameCount = 0;
    }
    let branch = this.root;
    for (const name of names) branch = branch.next.get(name) ?? branch.grow(name);
    if (branch.value === undefined) {
      this.nameCount += names.length;
      branch.value = make();
    }
    return branch.value;
  }
}
