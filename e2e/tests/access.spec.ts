import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { expect, test } from "../support/app";
import { csv } from "../support/orders";

async function audit(page: Page): Promise<void> {
  await expect(page.locator("[aria-busy='true']")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)}`))).toEqual([]);
}

async function tabTo(page: Page, target: Locator, key = "Tab"): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60 && !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
    await page.keyboard.press(key);
  }
  await expect(target).toBeFocused();
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing on any view in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expect(app.button("Try the sample")).toBeVisible();
    await audit(page);
    await app.add({ "orders.csv": csv() });
    await audit(page);
    await app.say("Make me a dashboard");
    await expect(app.figures.first()).toBeVisible();
    await audit(page);
    const visit = async (opener: Locator, shows: Locator, leave = true) => {
      await opener.click();
      await expect(shows.first()).toBeVisible();
      await audit(page);
      if (leave) await page.keyboard.press("Escape");
    };
    await visit(app.button("View full plan"), app.dialog);
    await app.button("Approve & Execute").click();
    await expect(app.conversation.locator(".report")).toBeVisible();
    const chart = app.figure("Sales and profit by month");
    await app.mark("Sales and profit by month", "March 2024").click();
    for (const name of ["Style", "Export", /^Date: [^.]+$/, /: All$/]) await visit(app.button(name).last(), page.locator(".popover-panel"));
    await visit(app.button("Source rows"), app.cells(app.dialog, 1));
    await visit(app.button("Why did it change?"), app.dialog.locator(".findings, .problem"));
    await visit(chart.getByRole("button", { name: "How was this computed?" }), app.dialog.getByText("Formula"));
    await visit(chart.getByRole("button", { name: /^Checked/ }), app.dialog);
    await visit(app.button("Add widget"), page.locator(".preview .card"));
    await visit(app.button("Present"), app.button("Stop presenting"));
    await visit(app.button("History"), app.dialog.getByRole("listitem"));
    await visit(app.button("Settings"), app.button("Save"));
    await visit(app.button("Share"), app.button("Make a link"));
    await visit(app.button("Data"), app.button("Reshape"), false);
    for (const name of ["Rows", "Formulas"]) await visit(app.button(name), app.button("Reshape"), false);
    for (const name of ["New column", "New measure", "Reshape"]) await visit(app.button(name), app.dialog);
    await visit(app.button("Plans"), page.getByText("None yet"), false);
    await visit(page.getByRole("link", { name: "Chalkline" }), page.getByText("Changed"), false);

    await app.server.restartForTeam();
    await page.reload();
    await expect(app.button("Log in")).toBeVisible();
    await audit(page);
    await app.logIn("Ada");
    for (const name of ["People", "API tokens", "Change password"]) {
      await app.button("Ada").click();
      await visit(app.button(name), app.dialog.locator("input"));
    }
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
