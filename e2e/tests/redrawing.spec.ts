import type { Page } from "@playwright/test";
import { expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv().replaceAll("Phone", "R&D <'s>") });
  await app.act("total sales; sales by region; sales by month; sales by channel as a pie; sales by month and channel");
});

/** Every chart's elements, with their attributes in order of name. */
async function drawings(page: Page): Promise<string[]> {
  await expect(page.locator("[aria-busy='true']")).toHaveCount(0);
  return page.locator(".marks *").evaluateAll((all) =>
    all.map((one) => {
      const attributes = [...one.attributes].map(({ name, value }) => `${name}=${value}`).sort();
      return [one.namespaceURI, one.tagName, one.childElementCount || one.textContent, ...attributes].join(" ");
    }),
  );
}

test("charts that are changed in place equal charts that are drawn anew", async ({ app, page, context }) => {
  const fresh = await context.newPage();
  const picks = [["Sales by region", "East"], ["Sales by channel", "R&D <'s>"], ["Sales by month", "March 2024"], ["Sales by region", "East"]] as const;
  for (const [chart, key] of picks) {
    const before = page.url();
    await app.mark(chart, key).click();
    await expect(page).not.toHaveURL(before);
    await fresh.goto(page.url());
    await expect(fresh.locator(".marks svg")).toHaveCount(4);
    await expect(async () => { expect(await drawings(page)).toEqual(await drawings(fresh)); }).toPass({ timeout: 30_000 });
  }
});

test("a click uses what was asked under the pointer, and no other mark's numbers", async ({ app, page }) => {
  const [east, total] = [app.mark("Sales by region", "East"), app.figure("Total sales")];
  // Nothing is asked ahead after a slow answer, so on a busy machine this may take a few tries.
  await expect(async () => {
    await app.mark("Sales by region", "West").click();
    const asked = page.waitForResponse((response) => response.request().postData()?.includes("East") === true, { timeout: 3_000 });
    await expect(page.locator("[aria-busy='true']")).toHaveCount(0);
    await east.hover();
    await (await asked).finished();
  }).toPass({ timeout: 60_000 });
  await page.route("**/results", (route) => route.abort());
  await east.click();
  await expect(total).toContainText(sales((order) => order.region === "East"));
  await page.unroute("**/results");

  await app.mark("Sales by region", "West").hover();
  await east.press("Enter");
  await expect(total).toContainText("884,100");
});
