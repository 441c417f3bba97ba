import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

test("a question is answered in the conversation, and can be added", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.say("which region has the most sales?");
  const answer = page.getByRole("region", { name: "Answer" });
  await expect(answer).toContainText(`North is highest, at ${sales((order) => order.region === "North")}`);
  await expect(answer).toContainText("Sum of Sales by Region");
  await expect(app.figures).toHaveCount(0);
  await app.button("Add to the dashboard").click();
  await expect(app.panel).toBeVisible();
  await expect(app.figures).toHaveCount(1);
});

test("a close choice is asked on a card, and one click changes it on the plan", async ({ app, page }) => {
  await app.add({ "prices.csv": "Item,Retail Price,Trade Price\nPen,10,8\nInk,30,10\n" });
  await app.say("average price");
  const card = page.getByRole("region", { name: "Questions" });
  await expect(card.getByRole("radio", { name: "Retail Price Recommended" })).toBeChecked();
  await expect(card.getByRole("timer")).toHaveText(/in \d+ s/);
  await card.getByRole("radio", { name: "Trade Price" }).check();
  await app.button("Continue").click();
  await expect(app.figures.locator(".figure")).toHaveText("9");
  await app.button("Use Retail Price").click();
  await expect(app.panel).toContainText("Version 2");
  await expect(app.figures.locator(".figure")).toHaveText("20");
});

test("names and values are suggested while typing", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  const box = page.getByRole("textbox", { name: "Message" });
  await box.pressSequentially("sales by cha");
  await expect(page.getByRole("option", { name: /^Channel/ })).toBeVisible();
  await box.press("Tab");
  await box.pressSequentially("for gilum");
  await page.getByRole("option", { name: /^Gilumere/ }).click();
  await expect(box).toHaveValue("sales by Channel for Gilumere ");
});

test("a selected widget is “this”, and the dark theme is legible", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region; sales by channel");
  await app.figure("Sales by region").getByRole("heading").click();
  await app.act("make this a table");
  await expect(app.figure("Sales by region").getByRole("table")).toBeVisible();
  await expect(app.mark("Sales by channel", "Web")).toBeVisible();

  await app.act("dark theme");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
});
