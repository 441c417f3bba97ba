import type { App } from "../support/app";
import { expect, test } from "../support/app";
import { csv, orders, sales } from "../support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
});

/** The titles in each row, and whether it is full. */
const rows = (app: App) =>
  app.figures.evaluateAll((all) => {
    const found = new Map<string, { titles: string[]; columns: number }>();
    for (const { style, ariaLabel } of all) {
      const row = found.get(style.gridRowStart) ?? { titles: [], columns: 0 };
      found.set(style.gridRowStart, { titles: [...row.titles, ariaLabel ?? ""], columns: row.columns + Number(style.gridColumnEnd.slice(5)) });
    }
    return [...found.values()].map(({ titles, columns }) => titles.join(" | ") + (columns === 12 ? "" : " | hole"));
  });

test("a new line runs along the date, and a figure gets its own filter and comparison", async ({ app, page }) => {
  await app.act("total profit");
  const panel = page.getByRole("complementary");
  await app.button("Add widget").click();
  await app.fill(panel, { Kind: "Line chart" });
  await app.button("Save").click();
  await expect(app.mark("Total sales by month", "March 2024")).toBeVisible();

  await app.button("Add widget").click();
  await app.fill(panel, { Kind: "Headline figure", Compare: "Last quarter, with the one before", Title: "Latest" });
  await panel.getByRole("button", { name: "Add a filter" }).click();
  await expect(panel.getByRole("button", { name: "Add a filter" })).toBeInViewport();
  await app.fill(panel, { "Only where": "Channel", Test: "is none of" });
  await panel.getByRole("checkbox", { name: "Web" }).check();
  await app.button("Save").click();
  const quarter = (from: string, to: string) => orders.filter((it) => it.channel !== "Web" && it.date >= from && it.date < to).reduce((sum, it) => sum + it.sales, 0);
  const [third, second] = [quarter("2024-07", "2024-10"), quarter("2024-04", "2024-07")];
  await expect(app.figure("Latest")).toContainText(third.toLocaleString("en-US"));
  await expect(app.figure("Latest")).toContainText(`${((third / second - 1) * 100).toFixed(1)}%`);
  await expect(app.figure("Latest")).toContainText("Q2 2024");
  await expect(app.button("Add widget")).toBeFocused();

  await app.mark("Total sales by month", "March 2024").click();
  await expect(app.figure("Latest")).toContainText(quarter("2024-03", "2024-04").toLocaleString("en-US"));
});

test("an Aggregate step gives each group's earliest date", async ({ app }) => {
  await app.button("Reshape").click();
  await app.button("Aggregate").click();
  await app.dialog.getByRole("checkbox", { name: "Channel", exact: true }).check();
  await app.dialog.getByRole("checkbox", { name: "Earliest Date" }).check();
  await expect(app.cells(app.dialog, 2)).toHaveText(["3 Mar 2024", "1 Jan 2024", "2 Feb 2024"]);
});

test("a widget dragged beside another leaves no hole, and the rest keep their rows", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 1400 });
  await app.act("sales by region; sales by channel; sales by month; profit by region; profit by channel");
  await expect.poll(() => rows(app)).toEqual(["Sales by region | Sales by channel", "Sales by month | Profit by region", "Profit by channel"]);
  await app.drag(app.button("Move Profit by channel"), app.button("Move Sales by month"));
  await expect.poll(() => rows(app)).toEqual(["Sales by region | Sales by channel", "Sales by month | Profit by channel | Profit by region"]);
  await expect(app.conversation).toContainText("Move “Profit by channel”");
  await app.drag(app.button("Move Profit by region"), app.button("Move Sales by channel"));
  await expect.poll(() => rows(app)).toEqual(["Sales by region | Sales by channel | Profit by region", "Sales by month | Profit by channel"]);
  await app.button("History").click();
  await expect(app.dialog.getByRole("listitem").first()).toContainText("Move “Profit by region”");
});

test("a chart of many marks is one stop, and the focus outlasts Drill, Rename and Save", async ({ app, page }) => {
  await app.act("total sales; sales by week; table of sales by city");
  const chart = app.figure("Sales by week");
  await chart.getByRole("button", { name: "Widget menu" }).focus();
  for (const key of ["Tab", "PageDown", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.date >= "2024-03-04" && order.date <= "2024-03-10"));
  await page.keyboard.press("Tab");
  await expect(app.button("Resize Sales by week")).toBeFocused();
  await expect(app.figure("Sales by city").locator(".row-key[tabindex='0']")).toHaveCount(1);

  await app.button("Drill to days").press("Enter");
  await expect(app.figure(/^Sales by day/).locator(".hit:focus")).toBeVisible();
  await app.button("Drill up").press("Enter");
  await expect(chart.locator(".hit:focus")).toBeVisible();

  await app.button("Rename the dashboard").press("Enter");
  await page.keyboard.type("Board\n");
  await expect(app.button("Rename the dashboard")).toBeFocused();
  const menu = app.figure(/^(Total sales|Takings)$/).getByRole("button", { name: "Widget menu" });
  await menu.press("Enter");
  await app.button("Rename").press("Enter");
  await page.keyboard.type("Takings\n");
  await expect(app.button("Takings")).toBeFocused();
  await menu.press("Enter");
  await app.button("Edit").press("Enter");
  await page.getByLabel("Rounded").press("Space");
  await app.button("Save").press("Enter");
  await expect(menu).toBeFocused();

  const message = page.getByRole("textbox", { name: "Message" });
  await page.keyboard.press("/");
  await expect(message).toBeFocused();
  await page.reload();
  await expect(chart).toBeVisible();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(message).toBeFocused();
});

test("a chart of over 60 marks is picked by keyboard", async ({ app, page }) => {
  await app.act("total sales; sales by day");
  await app.figure("Sales by day").getByRole("button", { name: "Widget menu" }).focus();
  for (const key of ["Tab", "End", "Enter"]) await page.keyboard.press(key);
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.date === "2024-12-28"));
});

test("formulas know today and IF, suggest only what is near, and say what needs them", async ({ app, page }) => {
  await app.button("Formulas").click();
  await app.button("New column").click();
  await app.fill(app.dialog, { Name: "Age", Formula: "XIRR([Sales])" });
  await expect(app.dialog).toContainText("There is no function XIRR. Choose");
  await app.fill(app.dialog, { Formula: "TODAY() - [Date]" });
  await app.button("Save").click();
  await app.submit("New measure", { Name: "Bonus", Formula: "IF(SUM([Sales]) > 221000, SUM([Sales]) / 10, 0)" });
  await app.act("bonus by region; highest age");
  await expect(app.mark("Bonus by region", "North")).toHaveAccessibleName("North: 22,260");
  await expect(app.mark("Bonus by region", "South")).toHaveAccessibleName("South: 0");
  const now = new Date();
  const days = (Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()) - Date.UTC(2024, 0, 1)) / 86_400_000;
  await expect(app.figure("Highest age")).toContainText(days.toLocaleString("en-US"));

  await app.button("Data").click();
  await app.button("Formulas").click();
  await app.button("Remove Age").click();
  await expect(page.getByRole("alert")).toContainText("“Highest age” needs the column “Age”");
  await app.button("Dashboard").click();
  await expect(page.getByRole("alert")).toHaveCount(0);

  for (const name of ["Data", "Formulas", "Remove Age"]) await app.button(name).click();
  await expect(page.getByRole("alert")).toContainText("needs the column");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByRole("banner").getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
