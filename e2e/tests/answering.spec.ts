import { expect, test } from "../support/app";
import { csv } from "../support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
});

test("a crowded pie gets a repair, whose approval leaves nothing listed as not built", async ({ app }) => {
  await app.act("pie chart of the top 30 cities by sales");
  await expect(app.panel).toContainText("Amendment");
  await expect(app.stage).toContainText("The dashboard stays as built");
  await app.button("Approve & Execute").click();
  const report = app.conversation.locator(".report").nth(1);
  await expect(report).toContainText("every check passed");
  await expect(report).not.toContainText("Not built");
  await expect(app.figures.locator("text").filter({ hasText: /^[A-Z][a-z]+$/ })).toHaveCount(30);
});

test("a failure that is left as it is does not fail later requests", async ({ app }) => {
  await app.act("pie chart of the top 30 cities by sales");
  await app.button("Abandon").click();
  await app.act("add total sales");
  const report = app.conversation.locator(".report").last();
  await expect(report).toContainText("no new check failed");
  await expect(report).not.toContainText("Unresolved");
  await expect(app.figure(/^Top 30/)).toContainText("Check failed");
});

test("a question in the Revise box is answered, and the plan still waits", async ({ app }) => {
  await app.say("sales by region");
  await app.revise("what are total sales?");
  await expect(app.conversation.getByRole("region", { name: "Answer" })).toContainText("884,100");
  await app.revise("what does step 1 do?");
  await expect(app.conversation.locator(".reply").last()).toContainText("Step 1: Add a bar chart");
  await expect(app.panel).toContainText("Version 1");
  await app.revise("can you make it a table?");
  await expect(app.panel).toContainText("Version 2");
});

test("a recipe adds nothing twice, and from the home page closes up over a missing column", async ({ app, page }) => {
  await app.say("sales by region; sales by channel");
  await app.button("Approve & Execute").click();
  await expect(app.conversation.locator(".report")).toBeVisible();
  await app.button("Plans").click();
  await app.submit("Save as recipe", { Name: "Outlets" });
  await app.button("Run").click();
  await expect(app.conversation).toContainText("Already on the dashboard");
  await expect(app.figures).toHaveCount(2);

  await page.getByRole("link", { name: "Chalkline" }).click();
  await app.button("Run on new data").click();
  await app.choose("Bind a file", { "later.csv": "Channel,Sales\nWeb,5\nShop,7\nWeb,1" });
  await expect(app.conversation).toContainText("“Sales by region” cannot be built");
  await expect(app.figures).toHaveCSS("grid-area", "1 / 1 / span 5 / span 12");
});

test("the home page names, dates and searches dashboards, and reaches Settings", async ({ app, page }) => {
  await app.act("sales by region");
  await page.getByRole("link", { name: "Chalkline" }).click();
  await app.button("New dashboard").click();
  await app.add({ "gifts.csv": "Donor,Amount\nAnn,5\nBo,7" });
  await page.getByRole("link", { name: "Chalkline" }).click();
  const listed = app.stage.getByRole("link");
  await expect(listed.locator("strong")).toHaveText(["Gifts", "Orders: Sales by region"]);
  await expect(listed.last()).toContainText(/Changed \d+ \w+ \d{4}/);
  await page.getByRole("searchbox").fill("REGION");
  await expect(listed.locator("strong")).toHaveText(["Orders: Sales by region"]);
  await app.button("Settings").click();
  await app.dialog.getByRole("checkbox", { name: "Layout" }).uncheck();
  await app.button("Save").click();
  await expect(app.dialog).toBeHidden();
  await listed.click();
  await app.button("Settings").click();
  await expect(app.dialog.getByRole("checkbox", { name: "Layout" })).not.toBeChecked();
});

test("a refusal goes once the server is back", async ({ app, page }) => {
  await app.act("total sales");
  await app.server.stop();
  await app.button("Review").click();
  await expect(page.getByRole("alert").first()).toContainText("cannot be reached");
  await app.server.start();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
