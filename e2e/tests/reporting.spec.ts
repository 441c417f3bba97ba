import { expect, test } from "../support/app";

const day = (offset: number): string => new Date(Date.UTC(2022, 0, 1 + offset)).toISOString().slice(0, 10);

/** Each day of 2022 and 2023, France sells 10 and Japan 5. In December 2023 Japan sells 25. */
const rows = Array.from({ length: 730 }, (_, n) => [
  `A${2 * n},${day(n)},France,10`,
  `A${2 * n + 1},${day(n)},Japan,${n >= 699 ? 25 : 5}`,
]);

test.beforeEach(async ({ app }) => {
  await app.add({ "sales.csv": ["Order ID,Date,Country,Sales", ...rows.flat()].join("\n") });
});

test("a draft's figures and summary follow the period that the viewer chooses", async ({ app, page }) => {
  await app.act("make me a dashboard");
  await expect(app.figure("Total sales")).toContainText("6,095");
  await expect(app.figure("Summary")).toContainText("up 11.3% from 5,475 in 2022");

  await app.button("Date: 2023 vs 2022").click();
  await app.button("Last month").click();
  await app.button("Period before").click();
  await expect(app.figure("Summary")).toContainText("1,085, up 141.1% from 450 in November 2023");
  await expect(page).toHaveURL(/previous/);
  await page.reload();
  await expect(app.figure("Total sales")).toContainText("1,085");

  await app.button(/^Date: /).click();
  await app.button("Open with this period").click();
  await expect(page).not.toHaveURL(/previous/);
  await page.getByRole("banner").getByRole("button", { name: "Undo" }).click();
  await expect(app.figure("Total sales")).toContainText("6,095");
});

test("a click on a period finds where its change lies", async ({ app }) => {
  await app.act("sales by month");
  await app.mark("Sales by month", "December 2023").click();
  await app.button("Why did it change?").click();
  await expect(app.dialog).toContainText("Sales rose by 635");
  await expect(app.dialog).toContainText("Japan (+625) accounts for 98% of the rise");
});

test("a map loads its outlines only when it is shown, and filters the rest", async ({ app, page }) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await app.act("total sales");
  expect(loaded.filter((url) => url.includes("outlines"))).toEqual([]);
  await app.act("map of sales by country");
  await app.mark("Sales by country", "France").press("Enter");
  await expect(app.figure("Total sales")).toContainText("7,300");
});

test("a target is marked in words, and a page has a tab of its own", async ({ app, page }) => {
  await app.act("total sales; sales by country");
  await app.act("set the sales target to 12000");
  await expect(app.figure("Total sales")).toContainText("Near target");
  await app.act("move sales by country to a new page called Detail");
  const tabs = page.getByRole("navigation", { name: "Pages" }).getByRole("button");
  await tabs.first().click();
  await expect(app.figure("Sales by country")).toBeHidden();
  await tabs.last().click();
  await expect(app.figure("Sales by country")).toBeVisible();
  await expect(app.figure("Total sales")).toBeHidden();
});
