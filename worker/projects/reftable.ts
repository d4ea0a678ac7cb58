// Git's other way to store refs: https://git-scm.com/docs/reftable. No process is started, since hooks wait for this.

/** What a table says of a ref: the ref that it points to, `true` for a commit, or `false` if it was deleted. */
type RefValue = string | boolean;

const REF_BLOCK = 'r'.charCodeAt(0);
const VALUE = { deleted: 0, symbolic: 3 };

/** Undefined if this table does not mention the ref. */
export function refInTable(table: Buffer, wanted: string): RefValue | undefined {
  const sought = Buffer.from(wanted);
  for (const [name, value] of recordsOf(table)) {
    const order = name.compare(sought);
    if (order >= 0) return order === 0 ? value : undefined;
  }
  return undefined;
}

/** In the order of their names. Each name is stored as what differs from the one before. */
function* recordsOf(table: Buffer): Generator<[Buffer, RefValue]> {
  const longHeader = table[4] === 2;
  const idLength = longHeader && table.toString('latin1', 24, 28) === 's256' ? 32 : 20;
  let at = longHeader ? 28 : 24;
  const take = (length: number): Buffer => table.subarray(at, (at += length));
  const varint = (): number => {
    let value = -1;
    let byte;
    do value = (value + 1) * 128 + ((byte = table[at++] ?? 0) & 0x7f);
    while (byte & 0x80);
    return value;
  };

  // The first block's length counts the file's header too.
  for (let block = 0; table[at] === REF_BLOCK && at + 4 <= table.length; block = at) {
    const end = block + table.readUIntBE(at + 1, 3);
    if (end < at + 6 || end > table.length) return;
    const recordsEnd = end - 2 - 3 * table.readUInt16BE(end - 2);
    let name = Buffer.alloc(0);
    for (at += 4; at < recordsEnd;) {
      const shared = varint();
      const lengthAndType = varint();
      const type = lengthAndType % 8;
      name = Buffer.concat([name.subarray(0, shared), take((lengthAndType - type) / 8)]);
      // The number of the update that wrote it.
      varint();
      // The other types say how many object ids follow.
      const value = take(type === VALUE.symbolic ? varint() : type * idLength);
      yield [name, type === VALUE.symbolic ? value.toString() : type !== VALUE.deleted];
    }
    for (at = end; table[at] === 0;) at++;
  }
}
