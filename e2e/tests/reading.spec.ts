import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "../support/app";
import { csv } from "../support/orders";

test("an offer builds in one click, and its word is remembered until it is removed", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("sales by zzyzx");
  await expect(app.figures).toHaveCount(0);
  const offers = page.getByRole("group", { name: "Try instead" }).getByRole("button");
  const offer = offers.filter({ hasText: /Region|Channel|City/i }).first();
  await expect(offer).toBeEnabled();
  expect(await offers.count()).toBeLessThanOrEqual(3);
  await offer.click();
  await expect(app.figures).toHaveCount(1);
  await expect(offers).toHaveCount(0);
  await expect(app.conversation).toContainText("From now on “zzyzx” means");

  await app.say("what is the profit by zzyzx?");
  await expect(page.getByRole("region", { name: "Answer" })).toContainText("is highest");

  await app.button("Data").click();
  const row = page.getByRole("row").filter({ hasText: "Also called “zzyzx”" });
  await row.getByRole("button", { name: /^Edit / }).click();
  await app.fill(app.dialog, { "Also called": "" });
  await app.dialog.getByRole("button", { name: "Save" }).click();
  await expect(app.dialog).toBeHidden();
  await expect(row).toHaveCount(0);
});

test("a phrase is mended from the keyboard, and what was built is replaced", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("sales by region");
  const readings = page.getByRole("group", { name: "Read as" });
  await readings.getByRole("button", { name: /by Region/i }).press("Enter");
  const other = readings.getByRole("button", { name: /Channel/i });
  await expect(other).toBeEnabled();
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { violations } = await new AxeBuilder({ page }).include(".read-as").withTags(["wcag2a", "wcag2aa"]).analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);

  await other.press("Enter");
  await expect(app.figure("Sales by channel")).toBeVisible();
  await expect(app.figures).toHaveCount(1);
  await expect(readings).toHaveCount(2);
  await expect(readings.first().getByRole("button")).toHaveCount(0);
});

test("a whole request is suggested while typing, and it can be planned", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  const box = page.getByRole("textbox", { name: "Message" });
  await box.pressSequentially("sales b");
  await page.getByRole("option", { name: /^sales by /i }).first().click();
  await expect(box).toHaveValue(/^sales by \w+/i);
  await box.press("Enter");
  await expect(app.panel).toBeVisible();
  await expect(app.figures).toHaveCount(1);
});
