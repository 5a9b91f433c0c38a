import { expect } from "@playwright/test";
import { test } from "./playground";

test("opens on the census with a result showing", async ({ app, page }) => {
  await app.open();
  await expect(app.headline).toHaveText(/^Your families read .* Whole rows read /);
  await expect(app.last).toContainText("from demographic; no file of personal_data, cars_owned");
  await expect(page.getByRole("img", { name: /^personal_data: read 0 B/ })).toBeVisible();
});

test("the census of 100,000: locality, discovery, the pivot, and a reload", async ({ app, page }) => {
  await app.open();
  await app.click("Census of 100,000");
  const figure = (layout: string) => page.getByRole("region", { name: layout, exact: true }).locator(".figure");
  const megabytes = async (layout: string) => Number(/([\d.]+) MB/.exec(await figure(layout).innerText())?.[1]);
  expect(await megabytes("Your families")).toBeLessThan((await megabytes("Rows")) / 3);
  await expect(page.getByRole("region", { name: "Your families", exact: true }).getByRole("img", { name: /read 0 B/ })).toHaveCount(2);

  await app.click(/^Fetch one whole row/);
  const files = async (layout: string) => Number(/(\d+) file/.exec(await figure(layout).innerText())?.[1]);
  expect([await files("Rows"), await files("Your families"), await files("Columns")]).toEqual([1, 3, 8]);

  await app.click("Pivot");
  for (const [family, kind] of [["personal_data", "static"], ["demographic", "static"], ["cars_owned", "dynamic"]]) {
    await expect(page.getByLabel(`Kind of ${family}`)).toHaveValue(kind);
  }
  for (const [field, name] of [["Name", "make"], ["Value", "year"]]) {
    await page.getByLabel(`${field} column of cars_owned`).fill(name);
    await page.keyboard.press("Enter");
    await expect(app.last).toContainText(`.map person cars_owned ${field.toLowerCase()}=${name}`);
    await app.settle();
  }

  await page.reload();
  await app.settle();
  await expect(page.getByRole("region", { name: "person_cars_owned" }).getByRole("columnheader")).toHaveText(["id", "make", "year"]);
  expect(await app.rows("SELECT count(*) FROM person")).toEqual([["100000"]]);
});

test("a file that the code has never seen, dropped on the page", async ({ app, page }) => {
  const tools = ["awl", "adze", "chisel", "drill", "file", "gouge", "lathe", "plane", "rasp", "saw"];
  const makers = Array.from({ length: 500 }, (_, n) => ({
    town: `town${n % 7}`,
    owns: tools.map((_, tool) => ((n * n + 3 * n * tool + tool) % 11 < 2 ? 1 + ((n + tool) % 9) : 0)),
  }));
  const header = ["maker", "who:town", "who:joined", ...tools.map((tool) => `kit:${tool}`)];
  const lines = makers.map(({ town, owns }, n) => [`m${n}`, town, `2020-01-1${n % 10}`, ...owns.map((count) => count || "")]);
  await app.open();
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "My makers.csv"));
    return data;
  }, [header, ...lines].map((line) => line.join(";")).join("\r\n"));
  await page.dispatchEvent(".app", "drop", { dataTransfer });
  await app.settle();
  await expect(page.getByLabel("Table", { exact: true })).toHaveValue("My_makers");

  await app.click("Pivot");
  await expect(page.getByLabel("Kind of who")).toHaveValue("static");
  await expect(page.getByLabel("Kind of kit")).toHaveValue("dynamic");
  const expected = new Map<string, number>();
  makers.forEach(({ town, owns }) => expected.set(town, owns.reduce((a, b) => a + b, expected.get(town) ?? 0)));
  const rows = await app.rows("SELECT who_town, sum(value) FROM my_makers JOIN my_makers_kit USING (id) GROUP BY 1");
  expect(rows).toEqual([...expected].map(([town, total]) => [town, String(total)]));
});

test("a cell is linked to what it becomes, by pointer and by keyboard", async ({ app, page }) => {
  await app.open();
  await app.choose("pets.csv", "id,o:name,pets:Rex,pets:Tom,pets:Kit\n1,Ada,2011,,\n2,Raj,,2019,\n3,Mei,,,2020\n");
  await app.click("Pivot");
  await page.getByRole("button", { name: "Tom=2019" }).hover();
  await expect(page.getByRole("region", { name: "pets_pets" }).locator(".lit")).toHaveText(["2", "Tom", "2019"]);

  await page.mouse.move(0, 0);
  await page.getByRole("button", { name: "name=Ada" }).focus();
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("region", { name: "pets", exact: true }).locator(".lit")).toHaveText(["Raj"]);

  await page.getByLabel("Kind of pets").selectOption("static");
  await expect(app.headline).toHaveText("4 names become columns, and no cell is left over.");
});

test("a cell's versions and bytes are there on demand, and markup stays text", async ({ app, page }) => {
  await app.open();
  await app.run(`.lang hbase\ncreate 't', 'f'\nput 't', 'r', 'f:q', 'Hi', 1\nput 't', 'r', 'f:q', '<img src=x>', 2\n.view table t`);
  await page.getByRole("button", { name: "<img src=x>" }).click();
  await expect(page.locator(".tree")).toContainText(/2 <img src=x>.*1 Hi.*2 bytes48 69/);
  await expect(page.locator("main img, .console img")).toHaveCount(0);
});

test("an error under a long statement comes into view", async ({ app, page }) => {
  await app.open();
  await app.run(`SELECT ${"1,\n".repeat(40)} nope;`);
  await expect(page.getByRole("log").getByText("no such column: nope")).toBeInViewport();
});
