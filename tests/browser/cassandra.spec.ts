import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { seriousFindings, test } from "./playground";

const SHOP = `.lang cql
.ring 3
CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE shop;
CREATE TABLE stock (item text PRIMARY KEY, n int);
INSERT INTO stock (item, n) VALUES ('tea', 5);`;
const WRITE = "UPDATE stock SET n = 4 WHERE item = 'tea';";
const READ = "SELECT n FROM stock WHERE item = 'tea';";
const MEALS = `CREATE TABLE meals (animal text, day int, food set<text>, note text, PRIMARY KEY (animal, day));
INSERT INTO meals (animal, day, food, note) VALUES ('rex', 1, {'fish', 'kelp'}, '<b>keen</b>');
INSERT INTO meals (animal, day, note) VALUES ('rex', 2, 'slow') USING TTL 300;`;

test("a replica misses a write, answers stale, and is repaired", async ({ app, page }) => {
  await app.open();
  await app.run(`${SHOP}\nnodetool disablehandoff`);
  await app.click("Ring");
  await app.click("Stop node 3");
  await app.run(WRITE);
  await app.click("Start node 3");
  const stale = page.getByRole("region", { name: "Replicas" }).locator(".stale");
  await expect(stale).toHaveCount(1);
  await app.click("Coordinate: node 3");
  expect(await app.run(READ)).toMatch(/-\n +5\n/);
  await app.click("Repair");
  await expect(stale).toHaveCount(0);
  await page.reload();
  await app.settle();
  expect(await app.run(`.lang cql\nUSE shop;\n${READ}`)).toMatch(/-\n +4\n/);
});

test("a write at a quorum waits for messages to be passed on", async ({ app, page }) => {
  await app.open();
  await app.run(`${SHOP}\nCONSISTENCY QUORUM\n.view ring`);
  await app.click("Pause");
  expect(await app.run(WRITE)).toContain("Waiting");
  await app.click(/^Drop 1 → 3 write/);
  await app.click(/^Deliver 1 → 2 write/);
  await app.click("Step");
  await expect(app.last).toContainText(`Done: ${WRITE}`);
  await expect(page.getByRole("region", { name: "Messages" }).locator(".lost")).toHaveCount(1);
});

test("a table is drawn beside its wide rows, where a cell expires", async ({ app, page }) => {
  await app.open();
  await app.run(`${SHOP}\n${MEALS}\n.view table`);
  const table = page.getByRole("region", { name: "CQL table" });
  const rows = page.getByRole("region", { name: "Wide rows" });
  await expect(table).toContainText("<b>keen</b>");
  await expect(rows).toContainText("1:food:kelp");
  await app.click("Clock +10 min");
  await expect(table).not.toContainText("slow");
  await expect(rows).toContainText("expired");
});

test("COPY saves a download, and reads a file that was opened", async ({ app, page }) => {
  await app.open();
  await app.run(SHOP);
  const downloading = page.waitForEvent("download");
  await app.run("COPY stock TO 'stock.csv' WITH HEADER = true;");
  expect(readFileSync(await (await downloading).path(), "utf8")).toBe("item,n\r\ntea,5\r\n");
  await app.choose("more.csv", "item,n\nrice,7\n");
  await app.run(".lang cql\nCOPY stock FROM 'more.csv' WITH HEADER = true;");
  expect(await app.run("SELECT sum(n) FROM stock;")).toMatch(/-\n +12\n/);
});

test("each file that a script makes is a download", async ({ app, page }) => {
  await app.open();
  const names: string[] = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await app.run(`${SHOP}\n.export sqlite stock\nCOPY stock TO 'a.csv';\n.export csv stock`);
  await expect.poll(() => names.toSorted()).toEqual(["a.csv", "shop_stock.sqlite", "shop_stock.zip"]);
});

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]] as const) {
  test(`Cassandra's views are accessible, and fit: ${colorScheme}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 844 });
    await app.open();
    await app.run(`${SHOP}\n${MEALS}\n.node 3 down\n${WRITE}`);
    for (const view of ["table meals", "storage meals", "ring stock"]) {
      await app.run(`.view ${view}`);
      expect.soft(await seriousFindings(page), view).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(width);
    }
  });
}
