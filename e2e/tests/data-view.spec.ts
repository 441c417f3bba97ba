import { expect, test } from "../support/app";
import { csv } from "../support/orders";

test("rows are paged and sorted", async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await expect(app.stage.getByRole("row", { name: /^Sales/ })).toContainText("10 to 4,200");
  await app.button("Rows").click();
  await app.button("Next").click();
  await expect(app.stage).toContainText("Rows 26 to 50 of 420");
  await expect(app.cells(app.stage, 1).first()).toHaveText("A-26");
  await app.button("Sales").click();
  await app.button("Sales ↑").click();
  await expect(app.cells(app.stage, 1).first()).toHaveText("A-420");
});

test("a pasted table is read, and its date order can be overruled", async ({ app, page }) => {
  await page.getByRole("textbox", { name: "Message" }).evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "Day\tVisits\r\n03/04/2024\t7\r\n05/02/2024\t9\r\n");
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(app.stage.getByRole("list", { name: "Notes" })).toContainText("03/04/2024");
  const days = app.stage.getByRole("row", { name: /^Day/ });
  await app.submit("Reading options", { "Date order": "Day, month, year" }, "Read again");
  await expect(days).toContainText("5 Feb 2024 to 3 Apr 2024");
  await app.submit("Reading options", { "Date order": "Month, day, year" }, "Read again");
  await expect(days).toContainText("4 Mar 2024 to 2 May 2024");
});

test("corrections reach the planner and the widgets, and outlast a restart", async ({ app, page }) => {
  await app.add({ "plants.csv": "Site,Zone,Out\nHull,1,2.5\nYork,2,4\nHull,2,1\n" });
  await app.submit("Edit Zone", { Type: "Text" });
  await expect(app.stage.getByRole("row", { name: /^Zone/ })).toContainText("text");
  await app.submit("Edit Out", { Name: "Output", Format: "With a unit", Unit: "kg", Scale: "In thousands", "Also called": "harvest" });
  await app.act("total harvest");
  await expect(app.figures).toContainText("7,500 kg");

  await app.server.stop();
  await app.server.start();
  await page.reload();
  await expect(app.figures).toContainText("7,500 kg");
});

test("a formula's error points at its place, and a measure is followed everywhere", async ({ app }) => {
  await app.add({ "lines.csv": "Item,Price,Quantity\nPen,2,10\nInk,5,3\nPen,3,1\n" });
  await app.button("Formulas").click();
  await app.button("New column").click();
  await app.fill(app.dialog, { Name: "Worth", Formula: "[Price] * [Quantty]" });
  await expect(app.dialog.locator("mark")).toHaveText("[Quantty]");
  await expect(app.dialog).toContainText("Did you mean [Quantity]?");
  await app.fill(app.dialog, { Formula: "[Price] * " });
  await app.dialog.getByRole("button", { name: "Quantity" }).click();
  await expect(app.dialog).toContainText("First rows: 20 · 15 · 3");
  await app.button("Save").click();
  await app.submit("New measure", { Name: "Takings", Formula: "SUM([Worth])" });

  await app.act("takings by item");
  await expect(app.mark(/takings/i, "Pen")).toHaveAccessibleName("Pen: 23");
  await app.button("Data").click();
  await app.button("Formulas").click();
  await app.submit("Edit Takings", { Formula: "SUM([Worth]) * 2" });
  await app.button("Dashboard").click();
  await expect(app.mark(/takings/i, "Pen")).toHaveAccessibleName("Pen: 46");
});

test("a reshaping is previewed as it is written", async ({ app }) => {
  await app.add({ "visits.csv": "Town,Visits\nSt Ives,1\nst. ives,2\nBath,4\nBath,4\nRye,0\nSt Ives,8\n" });
  await app.button("Reshape").click();
  const step = async (name: string) => {
    await app.dialog.getByRole("button", { name }).click();
    return app.dialog.getByRole("listitem", { name });
  };
  await step("Remove duplicates");
  await app.fill(await step("Filter rows"), { "Keep the rows where": "[Visits] > 0" });
  await app.fill(await step("Merge spellings"), { Column: "Town" });
  const aggregate = await step("Aggregate");
  await aggregate.getByRole("checkbox", { name: "Town" }).check();
  await aggregate.getByRole("checkbox", { name: "Total Visits" }).check();
  const preview = app.dialog.getByRole("region", { name: "Preview" });
  await expect(preview.locator("tbody tr")).toHaveText(["Bath4", "St Ives11"]);
  await app.button("Save").click();
  await expect(app.stage.getByRole("region", { name: "visits reshaped" })).toContainText("2 rows, 2 columns");
});

test("a wide sheet is reshaped in the plan, with a preview, before its charts", async ({ app, page }) => {
  await app.add({ "spending.csv": "Team,2021,2022,2023,2024\nRed,1,2,3,4\nBlue,10,20,30,40\n" });
  await app.say("spending by year");
  await expect(app.conversation.locator(".step-title").first()).toContainText("into rows");
  await expect(page.getByRole("region", { name: /^New dataset/ })).toContainText("8 rows, 3 columns");
  await app.button("Approve & Execute").click();
  await expect(app.figures).toContainText("Checked");
  await expect(app.mark(/by year/, "2023")).toHaveAccessibleName("2023: 33");
});

test("relationships are shown with their unmatched rows, and filters follow them", async ({ app }) => {
  await app.add({
    "sales.csv": "Sale ID,Shop ID,Amount\n1,S1,10\n2,S1,20\n3,S2,40\n4,S3,80\n5,S9,160\n6,S2,320\n7,S4,640\n",
    "shops.csv": "Shop ID,Country,Staff\nS1,Wales,3\nS2,Wales,5\nS3,France,9\nS4,France,17\n",
  });
  await app.button("Relationships").click();
  await expect(app.stage.getByRole("row", { name: /Shop ID/ })).toContainText("1 row unmatched, with keys such as S9");
  await app.act("total amount; total staff by country");
  await app.mark(/staff by/i, "Wales").click();
  await expect(app.figure("Total amount")).toContainText("390");
});

test("a relationship is made on a key of two columns", async ({ app }) => {
  await app.add({ "takings.csv": "shop,desk,takings\na,x,1\na,y,2\nb,x,4\nb,y,8\n" });
  await app.add({ "rents.csv": "store,till,rent\na,x,10\na,y,20\nb,x,40\n" });
  await app.button("Data").click();
  await app.button("takings").click();
  await app.button("Relationships").click();
  await app.button("New relationship").click();
  await app.button("Add a column to the key").click();
  await app.fill(app.dialog, { "Other dataset": "rents", "Key here": "shop", "Key there": "store", "And here": "desk" });
  await app.button("Save").click();
  await expect(app.dialog.getByRole("alert")).toContainText("a key column in each");
  await app.fill(app.dialog, { "And there": "till" });
  await app.button("Save").click();
  await expect(app.stage.getByRole("row", { name: "shop + desk" })).toContainText("1 row unmatched, with keys such as b + y");
});
