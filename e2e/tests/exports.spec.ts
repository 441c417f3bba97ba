import { expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

const PNG = "\x89PNG";
const ZIP = "PK\x03\x04";
const web = sales((order) => order.channel === "Web" && order.region === "East");

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("sales by region; sales by channel");
  await app.mark("Sales by channel", "Web").click();
});

test("the dashboard is saved in each format, as it is filtered", async ({ app, browser }) => {
  const save = (name: RegExp) =>
    app.download(async () => {
      await app.button("Export").click();
      await app.button(name).click();
    });
  for (const [name, extension, start] of [[/^PDF A4/, "pdf", "%PDF"], [/^PNG/, "png", PNG], [/^Excel/, "xlsx", ZIP]] as const) {
    const file = await save(name);
    expect([file.name.split(".")[1], file.bytes.toString("latin1", 0, 4)]).toEqual([extension, start]);
  }
  expect((await save(/^SVG/)).bytes.toString()).toContain(`East: ${web}`);

  const html = (await save(/^Web page/)).bytes.toString();
  expect(html).not.toContain("A-17<");
  const offline = await browser.newPage({ offline: true });
  await offline.setContent(html);
  await expect(offline.getByText("Filters: Channel is Web")).toBeVisible();
  await expect(offline.locator(".wide g > title", { hasText: "East" })).toHaveText(`East: ${web}`);
  await offline.close();
});

test("a widget is saved as a picture, as data and as source rows", async ({ app }) => {
  const save = async (name: string) => (await app.download(() => app.menu("Sales by region", `Download ${name}`))).bytes;
  expect((await save("PNG")).toString("latin1", 0, 4)).toBe(PNG);
  expect((await save("Excel")).toString("latin1", 0, 4)).toBe(ZIP);
  expect((await save("SVG")).toString()).not.toContain("Sales by channel");
  expect((await save("CSV")).toString()).toContain(`East,${web.replace(",", "")}\n`);

  await app.mark("Sales by region", "East").click();
  await app.figure("Sales by region").getByRole("button", { name: "Source rows" }).click();
  const rows = await app.download(() => app.button("Download CSV").click());
  // One order in twelve is both on the web and in the East.
  expect([rows.name, rows.bytes.toString().trim().split("\n").length]).toEqual(["sales-by-region-rows.csv", 1 + 35]);
});
