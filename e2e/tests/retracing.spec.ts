import { expect, test } from "../support/app";
import { csv, orders, sales } from "../support/orders";

test.describe("with orders", () => {
  test.beforeEach(async ({ app }) => {
    await app.add({ "orders.csv": csv() });
    await app.act("total sales; sales by region; sales by month; add a region filter");
  });

  test("Back and Forward retrace picks, drills and Present", async ({ app, page }) => {
    const total = app.figure("Total sales");
    const eastInMarch = sales((order) => order.region === "East" && order.date.startsWith("2024-03"));
    await app.mark("Sales by region", "East").click();
    await app.mark("Sales by month", "March 2024").click();
    await app.button("Drill to days").click();
    await app.button("Present").click();
    await expect(app.conversation).toBeHidden();

    await page.goBack();
    await expect(app.conversation).toBeVisible();
    await expect(app.figure("Sales by day, March 2024")).toBeVisible();
    await page.goBack();
    await expect(app.figure("Sales by month")).toBeVisible();
    await expect(total).toContainText(eastInMarch);
    await page.goBack();
    await expect(total).toContainText(sales((order) => order.region === "East"));
    await page.goBack();
    await expect(total).toContainText("884,100");
    await page.goForward();
    await expect(total).toContainText(sales((order) => order.region === "East"));
  });

  test("a pick keeps its links after another pick and a reload", async ({ app, page }) => {
    await app.mark("Sales by month", "March 2024").click();
    await app.mark("Sales by region", "East").click();
    const links = app.figure("Sales by month").getByRole("button", { name: /^(Drill to days|Source rows)$/ });
    await expect(links).toHaveCount(2);
    await expect(page).toHaveURL(/East/);
    await page.reload();
    await links.first().click();
    await expect(app.dialog.getByLabel("Totals")).toContainText(sales((order) => order.region === "East" && order.date.startsWith("2024-03")));
  });

  test("a pick in a chart shows in its column's dropdown, and another tick adds to it", async ({ app, page }) => {
    await app.mark("Sales by region", "East").click();
    await app.button("Region: East").click();
    await expect(page.getByRole("checkbox", { name: "East" })).toBeChecked();
    await page.getByRole("checkbox", { name: "West" }).check();
    await expect(app.figure("Total sales")).toContainText(sales((order) => ["East", "West"].includes(order.region)));
    await app.button("Show all").click();
    await expect(app.figure("Total sales")).toContainText("884,100");
  });

  test("the source rows of a top three are those of the three", async ({ app }) => {
    await app.act("add the top 3 cities by sales");
    await app.menu(/^Top 3/, "View source rows");
    // Order n is in the same city as order n + 210, so the last three of each half lead.
    const leading = orders.filter((_, index) => index % 210 >= 207);
    await expect(app.cells(app.dialog, 1)).toHaveText(leading.map((order) => order.city));
    await expect(app.dialog.getByLabel("Totals")).toContainText("18,840");
  });
});

test("source rows open on the looked-up and worked-out columns, with their total", async ({ app }) => {
  const lines = Array.from({ length: 12 }, (_, n) => `L${n},x${n},y${n},P${(n % 3) + 1},${n + 1},${(n % 2) + 2}`);
  await app.add({
    "lines.csv": ["Line,Note,Remark,Product ID,Quantity,Unit price", ...lines].join("\n"),
    "products.csv": "Product ID,Range\nP1,Tools\nP2,Toys\nP3,Tools",
  });
  await app.act("revenue by range");
  await app.mark(/by range/, "Toys").click();
  await app.button("Source rows").click();
  await expect(app.dialog.getByRole("columnheader").first()).toHaveText("products.Range");
  await expect(app.dialog.getByRole("columnheader").nth(1)).toContainText("×");
  await expect(app.cells(app.dialog, 2)).toHaveText(["6", "10", "24", "22"]);
  await expect(app.dialog.getByLabel("Totals")).toContainText("62");
  await app.dialog.getByRole("button", { name: "×" }).click();
  await expect(app.cells(app.dialog, 2)).toHaveText(["6", "10", "22", "24"]);
});

test("a sum's line runs through zero where a period has no rows", async ({ app }) => {
  await app.add({ "gifts.csv": "Date,Amount\n2024-01-01,5\n2024-03-10,7\n2024-05-10,4\n2024-07-31,9" });
  await app.act("line chart of amount by month");
  await expect(app.mark("Amount by month", "April 2024")).toHaveAccessibleName("April 2024: No rows");
  await expect(app.figure("Amount by month").locator("polyline[stroke-width='2']")).toHaveAttribute("points", /^(\S+ ){6}\S+$/);
});
