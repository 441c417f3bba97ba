import { App, expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("sales by region; sales by channel");
});

const area = (row: number, column: number, height: number, width: number) => `${row} / ${column} / span ${height} / span ${width}`;
const edits = (app: App) => app.conversation.locator(".aside.plain").filter({ hasNotText: "Added orders.csv" });

test("widgets are dragged and resized, and that is undone and redone", async ({ app, page }) => {
  const [region, channel] = [app.figure("Sales by region"), app.figure("Sales by channel")];
  await app.drag(app.button("Move Sales by region"), app.button("Move Sales by channel"));
  await expect(app.figures.first()).toHaveAccessibleName("Sales by channel");
  await app.drag(app.button("Resize Sales by channel"), app.button("Resize Sales by channel"), [165, 124]);
  await expect(edits(app)).toHaveCount(2);
  await page.reload();
  await expect(channel).toHaveCSS("grid-area", area(1, 1, 7, 8));
  await expect(region).toHaveCSS("grid-area", area(1, 9, 5, 4));

  await app.button("Undo").click();
  await expect(channel).toHaveCSS("grid-area", area(1, 1, 5, 6));
  await page.keyboard.press("Control+z");
  await expect(region).toHaveCSS("grid-area", area(1, 1, 5, 6));
  await app.button("Redo").click();
  await expect(region).toHaveCSS("grid-area", area(1, 7, 5, 6));
});

test("a headline figure is resized like any other widget", async ({ app }) => {
  await app.act("add total sales");
  const [figure, corner] = [app.figure("Total sales"), app.button("Resize Total sales")];
  const before = await figure.boundingBox();
  await expect(app.button("Move Total sales")).toBeVisible();
  await app.drag(corner, corner, [0, 124]);
  await expect.poll(async () => (await figure.boundingBox())?.height).toBeGreaterThan((before?.height ?? 0) + 100);
});

test("the keyboard moves, resizes, renames, duplicates and deletes", async ({ app, page }) => {
  const grip = app.button("Move Sales by region");
  await grip.press("Shift+ArrowDown");
  await grip.press("Escape");
  await expect(app.figure("Sales by region")).toHaveCSS("grid-area", area(1, 1, 5, 6));
  await grip.press("Shift+ArrowDown");
  await grip.press("Enter");
  await expect(edits(app)).toHaveCount(1);
  await grip.press("ArrowDown");
  await expect(app.figure("Sales by region")).toHaveCSS("grid-area", area(6, 1, 6, 12));
  await grip.press("Escape");
  await expect(app.figure("Sales by region")).toHaveCSS("grid-area", area(1, 1, 6, 6));
  await expect(grip).toBeFocused();

  const choose = async (widget: string, item: string) => {
    await app.figure(widget).getByRole("button", { name: "Widget menu" }).press("Enter");
    await app.button(item).press("Enter");
  };
  await choose("Sales by region", "Rename");
  await expect(page.getByLabel("Widget title")).toBeFocused();
  await page.keyboard.type("Regions");
  await page.keyboard.press("Enter");
  await choose("Regions", "Duplicate");
  await expect(app.figure("Regions (copy)")).toBeVisible();
  await choose("Regions", "Delete");
  await expect(app.figures).toHaveCount(2);
});

test("the side panel adds and edits a widget, which the agent then follows up", async ({ app, page }) => {
  await app.button("Add widget").click();
  const panel = page.getByRole("complementary");
  await app.fill(panel, { "Group by": "City", Aggregate: "Highest", Format: "€1,234" });
  await panel.getByLabel("Limit").fill("2");
  await panel.getByLabel("Colour").fill("#aa3311");
  await app.fill(panel, { Title: "Best orders" });
  await app.button("Save").click();
  const marks = app.figure("Best orders").locator(".hit");
  await expect(marks).toHaveCount(2);
  await expect(marks.first()).toHaveAccessibleName(/: €4,200$/);
  await expect(app.figure("Best orders").locator("[fill='#aa3311']").first()).toBeVisible();
  await expect(app.figure("Best orders")).toContainText("Not checked");

  await app.menu("Sales by channel", "Edit");
  await app.fill(panel, { Kind: "Text box", Text: "**{Rows}** orders <b>so far</b>" });
  await app.button("Save").click();
  await expect(app.figure("Note")).toContainText("420 orders <b>so far</b>");

  await app.button("Best orders").click();
  await app.act("make this a table");
  await expect(app.cells(app.figure("Best orders"), 2)).toHaveText(["€4,200", "€4,190"]);
});

test("two tabs stay in step, neither overwrites the other, and history restores", async ({ app, page, browser }) => {
  const other = new App(await browser.newPage(), app.server);
  await other.page.goto(page.url());
  await app.menu("Sales by region", "Edit");
  await other.menu("Sales by region", "Edit");
  await other.fill(other.page.getByRole("complementary"), { Kind: "Table" });
  await other.button("Save").click();
  await expect(app.figure("Sales by region").getByRole("row", { name: "East" })).toContainText(sales((order) => order.region === "East"));
  await app.fill(page.getByRole("complementary"), { Kind: "Pie chart" });
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("was changed elsewhere");
  await app.button("Save mine over it").click();
  await expect(other.figure("Sales by region").getByRole("row")).toHaveCount(0);

  await app.button("History").click();
  await expect(app.dialog.getByRole("listitem")).toContainText(["By hand", "By hand", "By the agent"]);
  await app.button("Restore version 2").click();
  await expect(other.mark("Sales by region", "East")).toBeVisible();
  await other.page.close();
});

test("a palette, a brand colour, presenting and the home page", async ({ app, page }) => {
  const bar = app.mark("Sales by region", "East").locator("[fill^='var(--chart-1']");
  await app.button("Style").click();
  await app.button("Lagoon").click();
  await expect(bar).toHaveCSS("fill", "rgb(15, 148, 136)");
  await page.getByLabel("Brand colour").fill("#aa3311");
  await expect(bar).toHaveCSS("fill", "rgb(170, 51, 17)");

  await app.button("Present").click();
  await page.reload();
  await expect(bar).toBeVisible();
  await expect(app.conversation).toBeHidden();
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Chalkline" }).click();
  await app.button("New dashboard").click();
  await expect(app.button("Try the sample")).toBeVisible();
  await page.getByRole("link", { name: "Chalkline" }).click();
  await page.getByRole("link", { name: "2 widgets" }).click();
  await expect(app.figures).toHaveCount(2);
});
