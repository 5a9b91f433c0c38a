// A user's program. `package.spec.ts` compiles and runs it against the installed tarball.

import assert from "node:assert/strict";
import { open, type Row } from "colfam";

const db = await open();
const keys = (rows: Row[]) => rows.map((row) => new TextDecoder().decode(row.key));
const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
// The first whole number that a JavaScript number cannot hold.
const odd = 2n ** 53n + 1n;

db.createTable("t", ["f", "g"]);
db.put("t", everyByte, "f", everyByte, everyByte, odd);
const cell = { family: "f", qualifier: everyByte, timestamp: odd, value: everyByte };
assert.deepEqual(db.get("t", everyByte), { key: everyByte, cells: [cell] });
assert.deepEqual(db.sql("SELECT timestamp, value, 0.5, NULL FROM t_cells").rows, [[odd, everyByte, 0.5, null]]);
db.delete("t", everyByte);
assert.equal(db.increment("t", "n", "g", "count", odd), odd);
assert.equal(db.increment("t", "n", "g", "count"), odd + 1n);

for (const key of ["a1", "a2", "b1", "a1"]) {
  db.put("t", key, "f", "q", key);
}
assert.deepEqual(keys(db.scan("t", { prefix: "a" }).rows), ["a1", "a2"]);
assert.deepEqual(keys(db.scan("t", { from: "a2", to: "n" }).rows), ["a2", "b1"]);
assert.deepEqual(keys(db.scan("t", { columns: [["f", "q"]], reversed: true, limit: 2 }).rows), ["b1", "a2"]);
assert.deepEqual(keys(db.scan("t", { filter: "ValueFilter(=, 'binary:b1')" }).rows), ["b1"]);
assert.equal(db.get("t", "a1", { versions: 3 })?.cells.length, 2);
assert.equal(db.get("t", "nobody"), undefined);

const files = { "pets.csv": "id,name\n1,Miso\n" };
const replies = db.execute(".load pets.csv\nscan 'nothing'\n.load sample:census:2000", { files });
assert.deepEqual(replies.map((reply) => reply.ok), [true, false, true]);
assert.deepEqual(db.discover("person").families.map((family) => family.kind), ["static", "static", "dynamic"]);
const [exported] = db.execute(".export hbase pets")[0]?.files ?? [];
assert.equal(exported?.name, "pets.hbase");
assert.match(new TextDecoder().decode(exported.bytes), /^put 'pets', '1', 'd:name', 'Miso', \d+$/m);

// The bytes are from the encodings' own tables.
const named = (name: number[]) => Uint8Array.from([...Buffer.from("id,name\n1,"), ...name]);
for (const [encoding, file, name] of [
  ["windows-1252", named([0x80, 0xe9]), "€é"],
  ["shift_jis", named([0x93, 0xfa, 0x96, 0x7b]), "日本"],
  ["utf-8", Buffer.from("\ufeffid,name\n1,é", "utf16le"), "é"],
] as const) {
  db.execute(`.load names.csv encoding=${encoding} replace`, { files: { "names.csv": file } });
  assert.deepEqual(db.sql("SELECT value FROM names_cells").rows, [[name]]);
}
const [halved] = db.execute(".load half.csv encoding=shift_jis", { files: { "half.csv": named([0x93]) } });
assert.equal(halved?.error?.message, "Line 2 is not SHIFT_JIS text.");

assert.throws(() => db.put("t", "r", "h", "q", "v"), /Column family h does not exist/);
assert.throws(() => db.put("t", "r", "f", "q", "v", 2n ** 64n), RangeError);
// @ts-expect-error A number is neither bytes nor text.
assert.throws(() => db.put("t", "r", "f", "q", 5), TypeError);
assert.equal(db.get("t", "r"), undefined);
assert.deepEqual((await open()).execute("list")[0]?.text, "TABLE\n0 row(s)\n=> []\n");
db.close();
assert.throws(() => db.sql("SELECT 1"), /closed/);
console.log("All as expected.");
