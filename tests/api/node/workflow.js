// DeepL's own client, unchanged. Arguments: the server's URL, and a key with a quota of 60.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as deepl from "deepl-node";

const [serverUrl, key] = process.argv.slice(2);
const client = new deepl.DeepLClient(key, { serverUrl });
const terms = (entries) => new deepl.GlossaryEntries({ entries });
const german = (entries) => ({ sourceLangCode: "en", targetLangCode: "de", entries: terms(entries) });

const old = await client.createGlossary("Old", "en", "de", terms({ cat: "Kater" }));
assert.deepEqual((await client.getGlossaryEntries(old)).entries(), { cat: "Kater" });
assert.match((await client.translateText("The cat", "en", "de", { glossary: old })).text, /Kater/);
await client.deleteGlossary(old);
await assert.rejects(client.getGlossary(old.glossaryId), deepl.GlossaryNotFoundError);

const glossary = await client.createMultilingualGlossary("Pets", [german({ cat: "Kater" })]);
await client.replaceMultilingualGlossaryDictionary(glossary, german({ cat: "Mieze" }));
await client.updateMultilingualGlossaryDictionary(glossary, german({ dog: "Köter" }));
await client.updateMultilingualGlossaryName(glossary, "Animals");
const { entries } = await client.getMultilingualGlossaryDictionaryEntries(glossary, "en", "de");
assert.deepEqual(entries.entries(), { cat: "Mieze", dog: "Köter" });
assert.deepEqual((await client.listMultilingualGlossaries()).map(({ name }) => name), ["Animals"]);

const folder = mkdtempSync(join(tmpdir(), "deepl-"));
const [input, output] = [join(folder, "in.html"), join(folder, "out.html")];
writeFileSync(input, "<p>The dog</p>");
const status = await client.translateDocument(input, output, "en", "de", { glossary });
assert.equal(status.billedCharacters, 7);
assert.match(readFileSync(output, "utf8"), /^<p>\S+ Köter<\/p>$/);
rmSync(folder, { recursive: true });

const { count, limit } = (await client.getUsage()).character;
assert.deepEqual([count, limit], [14, 60]);
await assert.rejects(client.translateText("cat ".repeat(20), "en", "de"), deepl.QuotaExceededError);
await client.deleteMultilingualGlossaryDictionary(glossary, "en", "de");
await client.deleteMultilingualGlossary(glossary);
