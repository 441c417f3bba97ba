import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { expect, test } from "../support/app";
import { csv } from "../support/orders";

async function audit(page: Page): Promise<void> {
  await expect(page.locator("[aria-busy='true']")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)}`))).toEqual([]);
}

async function tabTo(page: Page, target: Locator, key = "Tab"): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60 && !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
    await page.keyboard.press(key);
  }
  await expect(target).toBeFocused();
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expect(app.button("Try the sample")).toBeVisible();
    await audit(page);
    await app.add({ "orders.csv": csv() });
    await audit(page);
    await app.say("Make me a dashboard");
    await expect(app.figures.first()).toBeVisible();
    await audit(page);
    await app.button("Approve & Execute").click();
    await expect(app.conversation.locator(".report")).toBeVisible();
    await app.mark("Sales and profit by month", "March 2024").click();
    await app.button("Style").click();
    await audit(page);
    await app.menu("Sales and profit by month", "Edit");
    await audit(page);
    await app.figure("Sales and profit by month").getByRole("button", { name: "How was this computed?" }).click();
    await expect(app.dialog).toContainText("Formula");
    await audit(page);
    await page.goto(`${app.server.url}/?home`);
    await expect(app.button("New dashboard")).toBeVisible();
    await audit(page);
  });
}

test("a plan is asked for, read, revised and approved by keyboard alone", async ({ app, page }) => {
  const use = async (target: Locator, text = "", key = "Tab") => {
    await tabTo(page, target, key);
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  };
  await use(app.button("Try the sample"));
  await expect(app.conversation).toContainText("(synthetic)");
  await use(page.getByRole("textbox", { name: "Message" }), "sales by region", "Shift+Tab");
  await use(app.button("View full plan"), "", "Shift+Tab");
  await expect(app.dialog).toBeVisible();
  await page.keyboard.press("Escape");
  await tabTo(page, app.panel.getByLabel("What should change?"));
  await page.keyboard.type("make it a table");
  await use(app.button("Revise"));
  await expect(app.panel).toContainText("Version 2");
  await use(app.button("Approve & Execute"));
  await expect(app.figure("Sales by region")).toContainText("Checked");
});

test("a phone shows one column, and nothing runs off its side", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region; sales by channel");
  const lefts = await app.figures.evaluateAll((all) => all.map((figure) => figure.getBoundingClientRect().left));
  expect(lefts).toEqual([12, 12, 12]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
