import { expect, test } from "./support/app";

test("a table is picked in a database, and a dashboard on it is built and filtered", async ({ app, page }) => {
  const url = new URL(process.env.CHALKLINE_TEST_POSTGRES ?? "");
  await app.button("Connect a database").click();
  await page.getByLabel("Address").fill(`postgres://${url.host}${url.pathname}`);
  await page.getByLabel("User").fill(url.username);
  await page.getByLabel("Password").fill("a guess");
  await app.button("Show tables").click();
  await expect(page.getByRole("alert")).toContainText("did not accept the user and password");

  await page.getByLabel("Password").fill(decodeURIComponent(url.password));
  await app.button("Show tables").click();
  await page.getByRole("checkbox", { name: "public.orders" }).check();
  await app.button("Add tables").click();
  await expect(app.conversation).toContainText("3,000 rows, 4 columns");

  await app.act("number of rows; sales by region");
  await app.mark("Sales by region", "North").click();
  await expect(app.figures.first()).toContainText("1,000");

  await app.button("Data").click();
  await app.button("Refresh").click();
  await expect(app.conversation).toContainText("Refreshed “orders”");
});
