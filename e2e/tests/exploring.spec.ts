import { expect, test } from "../support/app";
import { csv, orders, sales } from "../support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region; sales by month; add a channel filter; add a date filter");
});

test("filters start empty, combine, and clear", async ({ app, page }) => {
  const total = app.figure("Total sales");
  await app.button("Channel: All").click();
  await page.getByRole("checkbox", { name: "Web" }).check();
  await page.getByRole("searchbox").fill("pho");
  await expect(page.getByRole("checkbox")).toHaveCount(1);
  await page.getByRole("checkbox", { name: "Phone" }).check();
  await expect(total).toContainText(sales((order) => order.channel !== "Shop"));

  await app.button("Date: All").click();
  await page.getByLabel("From", { exact: true }).fill("2024-03-03");
  await page.getByLabel("To", { exact: true }).fill("2024-05-05");
  const kept = sales((order) => order.channel !== "Shop" && order.date >= "2024-03-03" && order.date <= "2024-05-05");
  await expect(total).toContainText(kept);
  await page.getByLabel("To", { exact: true }).fill("2024-01-01");
  await expect(page.getByRole("alert")).toContainText("not applied");
  await expect(total).toContainText(kept);
  await page.getByLabel("From", { exact: true }).fill("2023-01-01");
  await page.getByLabel("To", { exact: true }).fill("2023-06-01");
  await expect(app.figure("Sales by region")).toContainText("No rows to show");

  await page.keyboard.press("Escape");
  await app.button("Clear").click();
  await expect(total).toContainText("884,100");
});

test("marks have tooltips, and can be picked by pointer or keyboard", async ({ app, page }) => {
  await app.mark("Sales by month", "March 2024").hover();
  await expect(page.getByRole("tooltip")).toContainText(sales((order) => order.date.startsWith("2024-03")));

  await app.mark("Sales by region", "East").click();
  await app.mark("Sales by region", "West").click({ modifiers: ["Shift"] });
  await expect(app.figure("Total sales")).toContainText(sales((order) => ["East", "West"].includes(order.region)));

  await app.mark("Sales by region", "South").press("Enter");
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.region === "South"));
  await expect(app.mark("Sales by region", "South")).toBeFocused();
});

test("removing a chart lets go of what was picked in it", async ({ app, page }) => {
  await app.mark("Sales by region", "East").click();
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.region === "East"));
  await app.menu("Sales by region", "Delete");
  await expect(app.figure("Total sales")).toContainText("884,100");

  await app.button("Rename the dashboard").click();
  await page.getByLabel("Dashboard title").fill("For the board");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("For the board · Chalkline");
});

test("a brush filters the rest, and the address brings it back", async ({ app, page }) => {
  await app.mark("Sales by month", "March 2024").hover({ position: { x: 2, y: 60 } });
  await page.mouse.down();
  await app.mark("Sales by month", "June 2024").hover({ position: { x: 2, y: 60 } });
  await page.mouse.up();
  await app.mark("Sales by region", "East").click();
  const kept = sales((order) => order.region === "East" && order.date >= "2024-03" && order.date < "2024-06");
  await expect(app.figure("Total sales")).toContainText(kept);

  await expect(page).toHaveURL(/East/);
  await page.goto(page.url());
  await expect(app.figure("Total sales")).toContainText(kept);
  await app.button("Date: March 2024 to May 2024. Remove").click();
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.region === "East"));

  await expect(page).not.toHaveURL(/2024/);
  await page.goto(page.url().replace("Region", "Gone"));
  await expect(page.getByRole("alert")).toContainText("no longer fit");
});

test("a year opens into months, days and source rows", async ({ app, page }) => {
  await app.act("add a bar chart of sales by year");
  await app.mark("Sales by year", "2024").click();
  await app.button("Drill to months").click();
  await app.mark("Sales by month, 2024", "March 2024").click();
  await app.button("Drill to days").click();
  await expect(page).toHaveURL(/2024-01-01%22%2C%222024-03-01/);
  await page.reload();
  await app.mark("Sales by day, March 2024", "3 Mar 2024").first().click();
  await app.button("Source rows").click();
  await expect(app.cells(app.dialog, 3)).toHaveText(orders.filter((order) => order.date === "2024-03-03").map((order) => order.id));

  await page.keyboard.press("Escape");
  await app.button("Drill up").click();
  await app.button("Drill up").click();
  await expect(app.figure("Sales by year")).toBeVisible();
  await expect(app.figure("Total sales")).toContainText("884,100");
});

test("one click says how a number was computed", async ({ app }) => {
  await app.mark("Sales by region", "West").click();
  await app.figure("Total sales").getByRole("button", { name: "How was this computed?" }).click();
  for (const fact of ["Total sales = sum of Sales", "Region is West", "105 of 420 rows", "orders.csv", "made with nothing selected"]) {
    await expect(app.dialog).toContainText(fact);
  }
});

test("ranges of numbers and of recent days filter", async ({ app, page }) => {
  await app.button("Add a filter").click();
  await app.button("Sales number range").click();
  await app.button("Sales: All").click();
  await page.getByLabel("At least").fill("99.5");
  await page.getByLabel("At most").fill("200");
  await page.keyboard.press("Enter");
  await expect(app.figure("Total sales")).toContainText("1,650");
  await app.button("Show all").click();

  await app.button("Date: All").click();
  await app.button("Last 30 days").click();
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.date >= "2024-11-29"));
});

test("a table sorts and pages, and a chart has one too", async ({ app }) => {
  await app.act("add a table of sales by city");
  const table = app.figure("Sales by city");
  await table.getByRole("button", { name: "City", exact: true }).click();
  await table.getByRole("button", { name: "Next" }).click();
  const cities = [...new Set(orders.map((order) => order.city))].sort();
  await expect(app.cells(table, 1)).toHaveText(cities.slice(50, 100));

  await app.menu("Sales by region", "View as a table");
  await expect(app.dialog.getByRole("row", { name: "North" })).toContainText(sales((order) => order.region === "North"));
});
