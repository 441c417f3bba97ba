import { expect, test } from "./support/app";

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
