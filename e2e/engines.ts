import { expect, test } from "./support/app";

test.skip(process.env.CHALKLINE_TEST_POSTGRES === undefined, "PostgreSQL was not started");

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

test("a dataset is made from SQL, its widget says so, and the SQL is changed", async ({ app, page }) => {
  await app.button("Connect a database").click();
  await page.getByLabel("Address").fill(process.env.CHALKLINE_TEST_POSTGRES ?? "");
  await app.button("Show tables").click();
  await page.getByRole("checkbox", { name: "public.orders" }).check();
  await app.button("Add tables").click();
  await expect(app.conversation).toContainText("3,000 rows, 4 columns");

  await app.button("Data").click();
  await app.button("New dataset from SQL").click();
  await app.dialog.getByLabel("Name").fill("tips");
  const sql = app.dialog.getByRole("textbox", { name: "SQL" });
  await sql.fill("SELECT region,\n  nope FROM orders");
  await app.button("Preview").click();
  await expect(app.dialog.getByRole("alert")).toContainText('line 2: column "nope" does not exist');
  await sql.fill("SELECT '<b>' || region AS area, count(*) * 1.5 AS tip FROM orders GROUP BY 1; -- all");
  await app.button("Preview").click();
  await expect(app.dialog.getByRole("table")).toContainText("<b>North");
  await app.button("Add dataset").click();
  await expect(app.conversation).toContainText("3 rows, 2 columns");

  await app.button("Edit SQL").click();
  await sql.fill("SELECT region AS area, count(*) * 2.5 AS tip FROM orders GROUP BY 1");
  await app.button("Save").click();
  await expect(app.conversation).toContainText("Changed the SQL of “tips”");

  await app.act("total tip");
  await expect(app.figures.first()).toContainText("7,500");
  await expect(app.figures.first()).toContainText("The SQL itself was not checked.");
  await expect(app.figures.first()).toContainText("Partly checked");
});
