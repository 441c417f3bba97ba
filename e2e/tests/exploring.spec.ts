import { expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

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
  await app.button("Remove Sales by region").click();
  await expect(app.figure("Total sales")).toContainText("884,100");

  await app.button("Rename the dashboard").click();
  await page.getByLabel("Dashboard title").fill("For the board");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("For the board · Chalkline");
});
