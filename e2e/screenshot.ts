import { readFile } from "node:fs/promises";

import type { Locator, Page } from "@playwright/test";

import { App, expect, test } from "./support/app";
import { chalkline } from "./support/server";

test("the README's picture", async ({ app, page }) => {
  await app.button("Try the sample").click();
  await expect(app.conversation).toContainText("(synthetic)");
  await app.say("Make me a sales dashboard");
  await app.revise("Show profit margin by category, and add a product filter");
  await expect(app.panel).toContainText("Version 2");
  await expect(app.figure(/margin by category/i)).toHaveAttribute("aria-busy", "false");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: "../docs/screenshot.png", animations: "disabled" });
});

test.describe("the tutorial", () => {
  test.use({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1 });

  test("is followed to the letter, and gives its pictures and its figures", async ({ app, page, context }) => {
    const tutorial = (await readFile("../docs/tutorial.md", "utf8")).replace(/\s+/g, " ");
    /** Words that the tutorial must have too, so that it cannot drift from the product. */
    const quoted = (words: string) => {
      expect(tutorial.includes(words), `The tutorial says “${words}”`).toBe(true);
      return words;
    };
    const shows = async (place: Locator, ...texts: string[]) => {
      for (const text of texts) await expect(place).toContainText(quoted(text));
    };
    const press = (name: string) => app.button(quoted(name)).click();
    const picture = async (name: string, of: Page = page) => {
      await expect(of.locator("[aria-busy=true]")).toHaveCount(0);
      await of.mouse.move(0, 0);
      await of.screenshot({ path: `../docs/${quoted(`tutorial/${name}.png`)}`, animations: "disabled" });
    };
    const [sales, profit] = [app.figure("Total sales"), app.figure("Total profit")];
    const checked = page.getByText("Checked", { exact: true });

    await test.step("get a file in, and see how it was read", async () => {
      const column = (name: string) => app.stage.getByRole("row", { name: new RegExp(`^${name}`) });
      await app.add({ "orders.csv": chalkline(["sample"]) });
      await shows(app.conversation, "Added orders.csv: 6,275 rows, 11 columns");
      await shows(column("Order ID"), "identifier", "3,132");
      await shows(column("Order Date"), "time", "1 Jan 2024 to 16 Dec 2025");
      await shows(column("Discount"), "measure", "Averaged, never added");
      await picture("read");
    });

    await test.step("ask, and read the plan", async () => {
      await app.say(quoted("total sales; total profit; sales by month; sales by region"));
      await shows(app.conversation, "Add 2 headline figures: total sales and total profit");
      await shows(sales, "$1,204,815.43");
      await shows(profit, "$242,715.32");
      await shows(app.figure("Sales by month"), "partial");
      await picture("plan");
    });

    await test.step("revise it in words", async () => {
      await app.revise(quoted("make the trend quarterly, and add a pie chart of sales by product"));
      await shows(app.panel, "Version 2");
      await shows(app.conversation, "has 25 values, which may be too many slices to read");
      await expect(app.mark("Sales by product", "Laptop")).toBeVisible();
      await picture("revised");
    });

    await test.step("approve, and read the reviewers' marks", async () => {
      await press("Approve & Execute");
      await shows(page.getByRole("region", { name: "Review round 1" }), "25 slices are too many to tell apart");
      await shows(page.getByRole("region", { name: "Review round 2" }), "All checks passed");
      await shows(app.conversation, "top 7");
      await expect(checked).toHaveCount(5);
      await shows(app.figure("Sales by product"), "Other");
      await picture("reviewed");
      await sales.getByRole("button", { name: /^Checked/ }).click();
      await shows(app.dialog, "Readability");
      await page.keyboard.press("Escape");
    });

    await test.step("click to filter", async () => {
      await app.mark("Sales by region", "West").click();
      await shows(app.stage, "2,096 of 6,275 rows");
      await shows(sales, "$399,945.61", "Checked unfiltered");
      await shows(profit, "$77,387.20");
      // A mark that has the focus keeps its tooltip, which would cover the bar.
      await app.mark("Sales by region", "West").blur();
      await picture("filtered");
      await app.button("Region: West. Remove").click();
    });

    await test.step("change something", async () => {
      await app.say(quoted("replace the pie with profit margin by category"));
      await expect(app.mark("Profit margin by category", "Stationery")).toHaveAccessibleName(`Stationery: ${quoted("43.7%")}`);
      await expect(app.mark("Profit margin by category", "Furniture")).toHaveAccessibleName(`Furniture: ${quoted("−9.3%")}`);
      await expect(checked).toHaveCount(5);
      await app.button("Rename the dashboard").click();
      await page.getByLabel("Dashboard title").fill(quoted("Shop sales"));
      await page.keyboard.press("Enter");
      await expect(app.stage.getByRole("heading", { name: "Shop sales" })).toBeVisible();
    });

    await test.step("share or export", async () => {
      await press("Export");
      const file = await app.download(() => app.button(/^PDF A4/).click());
      expect(file.bytes.toString("latin1", 0, 4)).toBe("%PDF");
      await press("Share");
      await press("Make a link");
      const guest = new App(await context.newPage(), app.server);
      await guest.page.goto(await app.dialog.getByLabel("Link").inputValue());
      await shows(guest.figure("Total sales"), "$1,204,815.43");
      await picture("shared", guest.page);
      await guest.page.close();
    });
  });
});
