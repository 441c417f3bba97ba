import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { expect, test } from "../support/app";
import { csv, orders, sales } from "../support/orders";

const LOSSES = "Team,Profit\nRed,30\nBlue,-10\nGreen,5\nRed,2\n";

async function expectAccessible(page: Page): Promise<void> {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

test("a repair that changes meaning waits as an amendment, with a before and after", async ({ app, page }) => {
  await app.add({ "teams.csv": LOSSES });
  await app.act("a pie chart of profit by team");
  await expect(app.panel).toContainText("Amendment");
  await app.panel.getByRole("button", { name: "Before and after" }).click();
  await expect(app.dialog.getByRole("region", { name: "After" }).getByRole("button", { name: /^Blue: −10/ })).toBeVisible();
  await page.keyboard.press("Escape");

  await app.button("Approve & Execute").click();
  await app.figure("Profit by team").getByRole("button", { name: "Checked" }).click();
  await expect(app.dialog.getByRole("img", { name: "Passed" })).toHaveCount(6);
});

test("a loop that cannot mend says unresolved, and a kept choice is remembered", async ({ app, page }) => {
  await app.add({ "teams.csv": LOSSES });
  await app.act("a pie chart of profit by team");
  await app.button("Abandon").click();
  await expect(app.conversation.locator(".report")).toContainText("Unresolved");
  await expect(app.conversation).not.toContainText("Done");
  await expect(app.figures).toContainText("Check failed");

  await app.button("Keep it as it is").click();
  await expect(app.figures).toContainText("Kept as chosen");
  await page.reload();
  await expect(app.conversation.locator(".report")).toHaveCount(2);
  await app.act("total profit");
  await expect(app.conversation.locator(".report").last()).toContainText("apart from what you chose to keep");
});

test("a stale plan says what changed, and is not ready until it is revised", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.say("total sales");
  await expect(app.figure("Total sales")).toBeVisible();
  await app.button("Data").click();
  await app.choose("Replace", { "june.csv": csv(orders.slice(0, 10)) });
  await expect(page.getByRole("region", { name: "Plan blocked" })).toContainText("The data in “orders” was changed");
  await expect(app.button("Approve & Execute")).toBeDisabled();
  await expect(app.conversation.getByRole("heading", { name: /ready/ })).toHaveCount(0);

  await app.button("Revise").click();
  await app.button("Approve & Execute").click();
  await expect(app.figure("Total sales")).toContainText("550");
});

test("deleting in Act mode asks first, until Settings allow it", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region");
  const prompt = page.getByRole("region", { name: "Permission needed" });
  await app.say("remove sales by region");
  await prompt.getByRole("button", { name: "Deny" }).click();
  await expect(app.figures).toHaveCount(2);

  await app.say("remove sales by region");
  await prompt.getByRole("button", { name: "Always allow" }).click();
  await expect(app.conversation.locator(".report")).toHaveCount(2);
  await expect(app.figures).toHaveCount(1);
  await app.button("Settings").click();
  await expect(app.dialog.getByRole("group", { name: "Deleting" }).getByRole("button", { pressed: true })).toHaveText("Allow");
  await expectAccessible(page);
});

test("unticking and editing steps make versions, which compare and copy as Markdown", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.add({ "orders.csv": csv() });
  await app.button("Act").click();
  await app.say("/plan total sales; sales by month");
  await expect(app.button("Leave Plan mode")).toBeVisible();
  await page.getByRole("checkbox", { name: "Include step 1" }).click();
  await expect(app.panel).toContainText("Version 2 · 1 step");
  await app.button("Edit step 1").click();
  await page.keyboard.type("make it quarterly\n");
  await expect(app.figure("Sales by quarter")).toBeVisible();

  await app.button("View full plan").click();
  await expect(app.dialog.getByRole("region")).toHaveCount(7);
  await expectAccessible(page);
  await app.button("Copy as Markdown").click();
  await expect(app.dialog.getByRole("status")).toHaveText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("## 7. Execution and acceptance");
  await page.keyboard.press("Escape");

  await app.button("Run with fresh context").click();
  await expect(app.conversation).toContainText("Plan approved · version 3");
  await expect(app.conversation).not.toContainText("make it quarterly");
  await app.button("Plans").click();
  await expect(page.getByRole("region", { name: "Plans" }).locator("li > .badge")).toHaveText(["approved", "archived", "archived"]);
  for (const version of [1, 3]) await page.getByRole("checkbox", { name: `Compare version ${version}` }).check();
  await expect(page.getByRole("region", { name: "Comparison" }).locator(".badge")).toHaveText(["changed", "removed", "added", "added"]);
  await expectAccessible(page);
});

test("a recipe runs in another dashboard, once its slot is bound", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.say("sales by region");
  await app.button("Approve & Execute").click();
  await expect(app.figures).toContainText("Checked");
  await app.button("Plans").click();
  await app.submit("Save as recipe", { Name: "Regions" });
  await expect(page.getByRole("region", { name: "Recipes" })).toContainText("Regions");

  await app.button("Untitled dashboard").click();
  await app.button("New dashboard").click();
  await expect(page.getByText("Drop files here")).toBeVisible();
  await app.add({ "teams.csv": LOSSES });
  await app.button("Plans").click();
  await app.button("Run").click();
  await expect(app.panel).toContainText("“orders” has no data");
  const web = (order: { channel: string }) => order.channel === "Web";
  await app.choose("Bind a file", { "web.csv": csv(orders.filter(web)) });
  await expect(page.getByRole("region", { name: "Plan Ready" })).toContainText("Reads web.csv");
  await app.button("Approve & Execute").click();
  await expect(app.mark("Sales by region", "West")).toHaveAccessibleName(`West: ${sales((order) => web(order) && order.region === "West")}`);
});
