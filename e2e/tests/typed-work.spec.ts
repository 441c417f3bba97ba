import { App, expect, test } from "../support/app";
import { csv } from "../support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region");
});

async function colleague(app: App): Promise<App> {
  const page = await app.page.context().newPage();
  await page.goto(app.page.url());
  return new App(page, app.server);
}

test("a widget form outlasts Escape, another widget's Edit and a colleague's plan", async ({ app, page }) => {
  const editor = page.getByRole("complementary", { name: "Edit the widget" });
  const title = editor.getByLabel("Title");
  await app.menu("Sales by region", "Edit");
  await title.fill("For the board");
  await app.fill(editor, { Format: "€1,234", Aggregate: "Average" });
  await page.keyboard.press("Tab");
  await title.press("Escape");
  await app.button("Keep editing").click();
  await app.menu("Total sales", "Edit");
  await app.button("Keep editing").click();

  const other = await colleague(app);
  await other.say("/plan number of rows");
  await expect(editor).toContainText("A plan is waiting");
  await expect(title).toHaveValue("For the board");
  await app.button("Save").click();
  await expect(app.figure("For the board")).toContainText("€");
  await expect(app.panel).toBeVisible();
});

test("a message outlasts a reload, and is planned first if Act comes on while it is typed", async ({ app, page }) => {
  const box = page.getByRole("textbox", { name: "Message" });
  await app.button("Plan").click();
  await expect(page.getByText("Changes are locked")).toBeVisible();
  await box.fill("number of rows");
  await page.reload();
  await expect(box).toHaveValue("number of rows");

  await (await colleague(app)).button("Act").click();
  await expect(page.getByText("Act was switched on while you typed")).toBeVisible();
  await box.press("Enter");
  await expect(app.panel).toBeVisible();
  await expect(app.button("Share")).toBeVisible();
});

test("a stale form keeps a colleague's save, and what was typed in it", async ({ app, page }) => {
  const other = await colleague(app);
  await app.button("Rename the dashboard").click();
  await page.getByLabel("Dashboard title").fill("Mine");
  await other.page.request.post(`${app.server.url}/api/v1/dashboards/${new URL(page.url()).searchParams.get("d") ?? ""}/edits`, {
    data: { operations: [{ op: "set_title", title: "Theirs" }] },
  });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("“Theirs” was changed elsewhere");
  await expect(page.getByLabel("Dashboard title")).toHaveValue("Mine");
  await page.keyboard.press("Escape");

  for (const each of [app, other]) await each.button("Data").click();
  await app.button("Edit Sales").click();
  await app.fill(app.dialog, { "Also called": "takings" });
  await page.keyboard.press("Escape");
  await app.button("Keep editing").click();
  await other.submit("Edit Sales", { Scale: "In thousands" });
  await other.act("number of rows");
  await app.dialog.getByRole("button", { name: "Save" }).click();
  await expect(app.stage).toContainText("Each value of “Sales” is multiplied by 1,000");
  await app.button("Edit Sales").click();
  await expect(app.dialog.getByLabel("Also called")).toHaveValue("takings");
  await expect(app.dialog.getByRole("combobox", { name: "Scale" }).locator(":checked")).toHaveText("In thousands");
});

test("a double click unticks one step, which stays in view and can be ticked again", async ({ app, page }) => {
  await app.say("/plan number of rows; sales by month");
  await page.getByRole("checkbox", { name: "Include step 2" }).dblclick({ delay: 150 });
  await expect(app.panel).toContainText("Version 2");
  const unticked = page.getByRole("checkbox", { name: /^Include “/ });
  await expect(unticked).not.toBeChecked();
  await unticked.click();
  await expect(app.panel).toContainText("Version 3");
  await app.button("Approve & Execute").click();
  await expect(app.conversation.locator(".report")).toHaveCount(2);
  await expect(app.figures).toHaveCount(4);
});
