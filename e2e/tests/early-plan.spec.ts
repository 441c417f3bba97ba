import type { Page } from "@playwright/test";

import { expect, test } from "../support/app";

// Over a megabyte. Only its last row is from Cork.
const TILLS = `Region,Sales,Remark\n${`Ayr,2,${"x".repeat(200)}\nBath,3,none\n`.repeat(6000)}Cork,7,none\n`;

/** Uploads wait until what this gives is called. */
async function holdUploads(page: Page): Promise<() => void> {
  let release: () => void = () => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/files?*", (route) => released.then(() => route.continue()));
  return release;
}

test("a request made during the upload is outlined at once, and planned when every row is in", async ({ app, page }) => {
  const release = await holdUploads(page);
  const [box, early] = [page.getByRole("textbox", { name: "Message" }), page.getByRole("region", { name: "Early plan" })];
  await app.choose("Choose files", { "tills.csv": TILLS });
  await box.fill("sales by region");
  await box.press("Enter");
  await expect(early.getByRole("list", { name: "Layout sketch" })).toContainText("Sales by region");
  await expect(app.panel).toBeHidden();

  await box.pressSequentially("total sal");
  await expect(box).toHaveValue("total sal");
  await expect(page.getByText("This has not been sent")).toBeVisible();
  await expect(early).toBeHidden();
  await expect(page.getByText("This is sent as soon as")).toBeHidden();
  await box.fill("total sales");
  await app.button("Send").click();
  await expect(early).toContainText("Total sales");

  release();
  await expect(app.panel).toBeVisible();
  await expect(early).toBeHidden();
  await expect(box).toHaveValue("");
  await expect(app.figures).toHaveCount(1);
  await expect(app.figure("Total sales")).toContainText("30,007");
});

test("a request that waits for a file which is refused stays in its box", async ({ app, page }) => {
  const release = await holdUploads(page);
  const box = page.getByRole("textbox", { name: "Message" });
  await app.choose("Choose files", { "tills.xlsx": "not a workbook" });
  await box.fill("total sales");
  await box.press("Enter");
  await expect(page.getByText("This is sent as soon as")).toBeVisible();

  release();
  await expect(page.getByRole("alert")).toContainText("tills.xlsx");
  await expect(page.getByText("This has not been sent")).toBeVisible();
  await expect(box).toHaveValue("total sales");
});
