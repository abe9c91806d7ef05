// Every frozen file and every forgery, through the checker's own form. ASTRAGAL_CORPUS is what tests/corpus/make.js wrote.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useSite } from "./harness.js";

const site = useSite();
const VERDICTS = { true: "valid", false: "invalid", unavailable: "unchecked" };

/** Runs in the page: fills in the form, and reads what it then shows. */
async function checkInPage({ name, data, key, kept, allowRestores, witness }) {
  const [dataBox, keyBox, keptBox] = document.querySelectorAll("[type=file]");
  for (const [box, files] of [[dataBox, [data]], [keyBox, key], [keptBox, kept]]) {
    const transfer = new DataTransfer();
    for (const base64 of files) transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    box.files = transfer.files;
  }
  document.querySelector("[type=checkbox]").checked = allowRestores;
  document.querySelector("[name=witness]").value = witness ?? "";
  const root = document.documentElement;
  document.querySelector("form").requestSubmit();
  await new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(root, { attributeFilter: ["data-verified"] });
  });
  const facts = Object.fromEntries([...document.querySelectorAll("dt")].map((term) => [term.textContent, term.nextSibling.textContent]));
  const [headline, detail] = [...document.querySelectorAll("#verdict .titled > *")].map((part) => part.textContent);
  return { verified: root.dataset.verified, headline, detail, facts };
}

test("each verdict of the corpus is the native one", async (t) => {
  assert(process.env.ASTRAGAL_CORPUS, "run `node tests/corpus/make.js target/debug/astragal DIR`, and set ASTRAGAL_CORPUS to DIR");
  const cases = JSON.parse(readFileSync(join(process.env.ASTRAGAL_CORPUS, "cases.json"), "utf8"));
  const page = await site.newPage({ baseURL: site.plainUrl });
  await page.goto("/check");
  const base64 = (path) => readFileSync(path, "base64");
  // A command refuses the other command's file, where the page goes on to check it.
  const comparable = cases.filter(({ native }) => !/this is an? (export|receipt)\b/.test(JSON.stringify(native)));
  for (const { name, check, file, key, kept, allow_restores, witness, verdict, native } of comparable) {
    const { verified, headline, detail, facts } = await page.evaluate(checkInPage, {
      name: check === "verify" ? "receipt.json" : "export.jsonl",
      data: base64(file),
      key: key ? [base64(key)] : [],
      kept: kept.map(base64),
      allowRestores: allow_restores,
      witness,
    });
    assert.equal(VERDICTS[verified], verdict, `${name}: ${detail}`);
    if (verdict === "invalid") {
      assert(detail.toLowerCase().startsWith(native.reason.replaceAll("`", "").toLowerCase()), `${name}: ${detail}`);
      const seq = headline.match(/at event (\d+)/)?.[1];
      assert.deepEqual([seq && Number(seq), facts.Expected, facts.Found], [native.seq ?? undefined, native.expected || undefined, native.found || undefined], name);
    } else if (verdict === "valid") {
      assert.deepEqual([facts.Game, facts["State hash"]], [native.origin, native.state_hash], name);
    }
  }
  assert(comparable.length > 0.9 * cases.length);
  t.diagnostic(`${comparable.length} of ${cases.length} cases`);
});
