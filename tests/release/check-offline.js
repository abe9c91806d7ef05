// node check-offline.js CHECKER RECEIPT: the saved checker must call the receipt valid, with no network.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../browser/harness.js";

const [checker, receipt] = process.argv.slice(2);
const browser = await launchChromium();
try {
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(checker).href);
  await page.getByLabel("A receipt or an export").setInputFiles(receipt);
  assert.equal(await page.locator("html[data-verified]").getAttribute("data-verified"), "true");
} finally {
  await browser.close();
}
